"""Cheap stand-ins for strong opponents, to train against."""
