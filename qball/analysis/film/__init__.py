"""Film: a playlist's entries, and the user's own video of a game."""
