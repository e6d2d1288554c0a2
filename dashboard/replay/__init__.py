"""The Replay page: its state, its court, and the panels beside it."""
