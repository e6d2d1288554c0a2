"""Data augmentation: hide inputs at random, so that the model also handles scenes that leave them out."""

from dataclasses import replace

import numpy as np

from qball import court
from qball.scene import LAGS, Scenes

# The share of scenes that lose each thing.
_NO_MOTION = 0.1
_SOME_MOTION = 0.04
_STRAIGHT_PATHS = 0.06
_SHORT_PATHS = 0.03
_NO_BALL = 0.05
_NO_NAMES = 0.05
_NO_CONTEXT = 0.3


def masked(scenes: Scenes, random: np.random.Generator) -> Scenes:
    """The scenes with motion, the ball, names, teams and clocks each hidden at random."""

    def some(share: float, *shape: int) -> np.ndarray:
        return random.random((len(scenes), *shape)) < share

    players, ball = scenes.players.copy(), scenes.ball.copy()
    straight, still, short = some(_STRAIGHT_PATHS), some(_NO_MOTION), some(_SHORT_PATHS)
    now = players[straight, :1]
    players[straight, 1:] = now + (players[straight, 1:2] - now) * np.arange(1, len(LAGS))[:, None, None]
    players[short, 2:] = ball[short, 2:] = np.nan
    partly = some(_SOME_MOTION)
    hidden = still[:, None] | (partly[:, None] & some(0.6, 10))
    players.transpose(0, 2, 1, 3)[hidden, 1:] = np.nan
    by_hand = still | straight | partly
    ball[by_hand | some(_NO_BALL), 1:] = np.nan
    ball[np.isnan(ball[:, 1, 0]) & some(0.6)] = np.nan

    no_context = some(_NO_CONTEXT) | (by_hand & some(0.6))
    return replace(
        scenes,
        players=players,
        ball=ball,
        player_ids=np.where(some(_NO_NAMES, 1) | (by_hand[:, None] & some(0.2, 10)), 0, scenes.player_ids),
        team_ids=np.where(no_context[:, None], 0, scenes.team_ids),
        game_clock=np.where(no_context & (scenes.game_clock > 24), np.float32(np.nan), scenes.game_clock),
    )


def mirrored(scenes: Scenes, flip: np.ndarray) -> Scenes:
    """Left and right swapped where `flip`. Only for parts of the model that should be symmetric."""
    players, ball = scenes.players.copy(), scenes.ball.copy()
    players[flip, ..., 1] = court.WIDTH - players[flip, ..., 1]
    ball[flip, ..., 1] = court.WIDTH - ball[flip, ..., 1]
    return replace(scenes, players=players, ball=ball)
