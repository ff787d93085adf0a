"""Cost-per-click models: for keywords in general, and for the queries of the game."""
