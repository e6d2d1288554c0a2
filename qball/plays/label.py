"""Label one game from its tracking and play-by-play."""

from operator import attrgetter

import numpy as np

from qball.game import Game, Plays
from qball.plays import LABELS_VERSION
from qball.plays.actions import find_actions
from qball.plays.ball import Ball
from qball.plays.clock import Clock
from qball.plays.direction import find_turns
from qball.plays.endings import logged_endings
from qball.plays.events.tables import recognise_game
from qball.plays.frames import label_frames
from qball.plays.handlers import find_holders
from qball.plays.matching import match_endings
from qball.plays.possessions import find_possessions
from qball.plays.release_candidates import ReleaseCandidates
from qball.plays.report import quality_report
from qball.plays.tables import action_table, possession_table
from qball.plays.throw_ins import ThrowIns
from qball.plays.touches import find_touches
from qball.plays.unlogged import seen_shots, unlogged_frames

__all__ = ["LABELS_VERSION", "label_game"]


def label_game(game: Game) -> Plays:
    """Find the handlers, passes, shots, possessions, matchups and events of a game, at any frame rate.

    Without a play-by-play, or past its end, shots are found from the ball alone and results are unknown.
    """
    ball, clock = Ball.of(game.tracking), Clock(game.tracking)
    holders = find_holders(ball)
    touches = find_touches(ball, holders)
    turns = find_turns(ball, touches)

    logged = logged_endings(game)
    lag = {}
    if logged:
        candidates = ReleaseCandidates.of(ball, clock, holders, touches, turns)
        lag["play_by_play_lag_seconds"] = round(match_endings(ball, clock, candidates, holders, logged), 2)
        touches = find_touches(ball, holders, breaks=np.array([ending.frame for ending in logged]))
    unlogged = unlogged_frames(game.tracking, clock, logged)
    endings = sorted(logged + seen_shots(ball, touches, turns, unlogged), key=attrgetter("frame"))

    throw_ins = ThrowIns.of(ball, touches, turns)
    possessions = find_possessions(ball, clock, touches, throw_ins, endings, unlogged)
    actions = find_actions(ball, touches, throw_ins, possessions)
    frames = label_frames(ball, touches, throw_ins, turns, possessions, actions)
    table = possession_table(game, ball, touches, turns, possessions, frames["possession"])
    return Plays(
        **frames,
        **recognise_game(game, frames["possession"], frames["handler"], table, logged),
        possessions=table,
        actions=action_table(game, ball, touches, throw_ins, turns, actions),
        report=quality_report(game, clock, logged, possessions, actions) | lag,
    )
