"""One network moves all ten players, a beat at a time: see `stepping.Movement`.

This module is what it is given: the last beats of play, and whatever is fixed of the next. It needs no torch.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import Batch
from qball.game import NOBODY
from qball.scene import BEAT_SECONDS, Scenes

HISTORY = 4  # beats of the past that it reads, the present included
AHEAD = 3  # beats of a fixed route that it reads
COVERAGES = ("drop", "switch", "trap")
NOISE = 3  # standard normal numbers that sample one player's step
UNDECIDED = -2  # as a handler: not known yet

REACH_FEET = 3.5  # a ball this near an attacker is in his hands,
_REACH_HEIGHT = 9.5  # unless it is over them
_SHOT_HEIGHT, _SHOT_FEET = 9.0, 3.0  # a ball this high and this near the rim has been shot
_PASS_BEATS = 3  # the longest flight of a pass


@dataclass(frozen=True)
class MovementState(Batch):
    """b moments of play. Axis 1 of a history is now, then each earlier beat. Unknown is NaN."""

    players: np.ndarray  # (b, HISTORY, 10, 2): the offense, then the defense
    ball: np.ndarray  # (b, HISTORY, 2)
    handler: np.ndarray  # (b,) who has the ball, or to whom it is flying; NOBODY once it is shot or loose
    player_ids: np.ndarray  # (b, 10)
    shot_clock: np.ndarray  # (b,)
    steps: np.ndarray  # (b,) taken since the scene

    @classmethod
    def of(cls, scenes: Scenes) -> MovementState:
        players, ball = scenes.players[:, :HISTORY], scenes.ball[:, :HISTORY, :2]
        ball = np.where(np.isnan(ball), players[np.arange(len(scenes)), :, scenes.handler], ball)
        ball[:, 0] = scenes.handler_xy
        steps = np.zeros(len(scenes), np.int64)
        return cls(players, ball, scenes.handler, scenes.player_ids, scenes.shot_clock, steps)

    def advanced(self, players: np.ndarray, ball: np.ndarray, handler: np.ndarray) -> MovementState:
        """One beat later, with `players` (b, 10, 2), `ball` (b, 2 or 3) and `handler` (b,) as they then are.

        Where `handler` is UNDECIDED he keeps the ball, and where `ball` is NaN it is with him.
        """
        handler = np.where(handler == UNDECIDED, self.handler, handler)
        held = np.where(handler[:, None] == NOBODY, court.RIM, players[np.arange(len(self)), handler])
        ball = np.where(np.isnan(ball[:, :2]), held, ball[:, :2])
        return MovementState(
            np.concatenate([players[:, None], self.players[:, :-1]], axis=1, dtype=np.float32),
            np.concatenate([ball[:, None], self.ball[:, :-1]], axis=1, dtype=np.float32),
            handler,
            self.player_ids,
            np.maximum(self.shot_clock - BEAT_SECONDS, 0),
            self.steps + 1,
        )


@dataclass(frozen=True)
class Routes(Batch):
    """What is fixed at the end of each of the next n beats. NaN or UNDECIDED is free."""

    players: np.ndarray  # (b, n, 10, 2)
    ball: np.ndarray  # (b, n, 2), needed only while it flies
    handler: np.ndarray  # (b, n), as in `MovementState`

    @classmethod
    def free(cls, b: int, n: int = 1) -> Routes:
        return cls(
            np.full((b, n, 10, 2), np.nan, np.float32),
            np.full((b, n, 2), np.nan, np.float32),
            np.full((b, n), UNDECIDED),
        )

    def after(self, beats: int) -> Routes:
        """What remains once that many beats have passed."""
        return Routes(self.players[:, beats:], self.ball[:, beats:], self.handler[:, beats:])

    def without_later_passes(self) -> Routes:
        """As if whoever has the ball after the first beat, or is about to, then kept it."""
        handler = np.where(self.handler == UNDECIDED, UNDECIDED, self.handler[:, :1])
        flying = np.logical_and.accumulate(~np.isnan(self.ball), axis=1)
        same = (handler == self.handler)[..., None]
        return Routes(self.players, np.where(flying & same, self.ball, np.float32(np.nan)), handler)


def ball_handlers(ball: np.ndarray, attackers: np.ndarray) -> np.ndarray:
    """(..., n, 3) and (..., n, 5, 2), on the beat -> (..., n) who has the ball, or to whom it is flying.

    NOBODY for a shot or a loose ball, and UNDECIDED for a low ball whose flight outlasts the route.
    """
    feet = np.abs(court.spots_of(attackers) - court.spots_of(ball)[..., None])
    feet, height = np.nan_to_num(feet, nan=np.inf), ball[..., 2]
    shot = (height > _SHOT_HEIGHT) & (court.rim_distance(ball) < _SHOT_FEET)
    held = (feet.min(axis=-1) < REACH_FEET) & (height < _REACH_HEIGHT) & ~shot
    handlers, settled = np.where(held, feet.argmin(axis=-1), NOBODY), held | shot
    open_ended = ~settled & ~(height > court.RIM_HEIGHT)
    for _ in range(_PASS_BEATS):
        caught = ~settled[..., :-1] & settled[..., 1:]
        handlers[..., :-1][caught] = handlers[..., 1:][caught]
        settled[..., :-1] |= caught
    open_ended[..., :-_PASS_BEATS] = False
    return np.where(open_ended & ~settled, UNDECIDED, handlers)
