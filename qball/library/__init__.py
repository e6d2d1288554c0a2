"""The user's folder: stored games, their tables, and downloads. It knows no model."""
