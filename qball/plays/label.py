"""From one game's tracking and play-by-play to its plays."""

import numpy as np

from qball.game import Game, Plays
from qball.plays import LABELS_VERSION
from qball.plays.actions import find_actions
from qball.plays.ball import Ball
from qball.plays.clock import Clock
from qball.plays.direction import find_turns
from qball.plays.endings import logged_endings
from qball.plays.frames import label_frames
from qball.plays.handlers import find_holders
from qball.plays.matching import match_endings
from qball.plays.moments import Moments
from qball.plays.possessions import find_possessions, logged_until, seen_endings
from qball.plays.report import quality_report
from qball.plays.tables import action_table, possession_table
from qball.plays.touches import find_touches

__all__ = ["LABELS_VERSION", "label_game"]


def label_game(game: Game) -> Plays:
    """Find the handlers, passes, shots and possessions of a game, at any frame rate.

    Without a play-by-play, or past its end, shots are found from the ball alone and results are unknown.
    """
    ball, clock = Ball.of(game.tracking), Clock(game.tracking)
    holders = find_holders(ball)
    touches = find_touches(ball, holders)
    turns = find_turns(ball, touches)

    logged = logged_endings(game)
    lag = {}
    if logged:
        lag["play_by_play_lag_seconds"] = round(
            match_endings(ball, clock, Moments.of(ball, clock, holders, touches, turns), holders, logged), 2
        )
        touches = find_touches(ball, holders, np.array([ending.frame for ending in logged]))
    until = logged_until(logged)
    endings = logged + seen_endings(ball, clock, touches, turns, until)

    possessions = find_possessions(ball, clock, touches, turns, endings, until)
    actions = find_actions(ball, touches, possessions)
    frames = label_frames(ball, touches, turns, possessions, actions)
    return Plays(
        **frames,
        possessions=possession_table(game, ball, touches, turns, possessions, frames["possession"]),
        actions=action_table(game, ball, touches, turns, actions),
        report=quality_report(game, clock, logged, possessions, actions) | lag,
    )
