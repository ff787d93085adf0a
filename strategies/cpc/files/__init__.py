"""Keyword files, as keyword tools export them and spreadsheets save them."""
