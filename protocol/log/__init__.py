"""Game logs in the official `.slg` format: `reader` and `writer`, and `tables` for totals and CSV."""
