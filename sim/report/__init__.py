"""Self-contained HTML pages on a game, a tournament or a training run."""
