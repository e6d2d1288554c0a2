"""A play in, simulated runs of it out. Nothing here knows a library or a game."""
