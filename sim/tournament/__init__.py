"""Tournaments, comparisons and series of live games: their schedules, tables and statistics."""
