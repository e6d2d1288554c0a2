"""Scout: a report on a team, or on a game."""
