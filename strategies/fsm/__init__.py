"""The evolved state machine of Munsey et al., "Born to Trade" (2010)."""
