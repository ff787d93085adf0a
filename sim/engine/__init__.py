"""The compiled market: one day of one game at a time. `day.py` explains the method."""
