"""The price model of the 16 queries."""
