"""Scouting reports on a team and on a game, as documents that `qball.figures.report` turns into HTML."""
