"""The beats that lead up to a scene: as they were, with a run or a pass added, and with the defense's answer.

A history here is complex spots by beats ago, so index 0 is the scene itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from qball import court
from qball.analysis.edits import ten_of
from qball.arrays import Batch, capped
from qball.court import spots_of, xy_of
from qball.game import NOBODY
from qball.league import SHOT_CLOCK_SECONDS, SPRINT_SPEED
from qball.models.movement import HISTORY, MovementState, Routes, ball_handlers
from qball.scene import BEAT_SECONDS, LAGS, Scene, Scenes
from qball.simulation.flight import pass_seconds

if TYPE_CHECKING:
    from qball.models.model import Model

# A run takes this long to start and stop, and covers its ground at this speed, which peaks under a sprint.
_START_AND_STOP_SECONDS = 2 * BEAT_SECONDS
_RUN_SPEED = 14.0
_SET_SECONDS = BEAT_SECONDS  # he gets there this early, so that he is set and his man has time to arrive
_LONGEST_RUN_BEATS = 18  # from one corner of the court to the other
_AGO = np.arange(_LONGEST_RUN_BEATS + HISTORY) * BEAT_SECONDS
_STRIDE_FEET = SPRINT_SPEED * BEAT_SECONDS


@dataclass(frozen=True)
class Past(Batch):
    players: np.ndarray  # (n, beats, 10)
    ball: np.ndarray  # (n, beats)
    handler: np.ndarray  # (n, beats) who has the ball, or to whom it is flying
    player_ids: np.ndarray  # (n, 10)
    shot_clock: np.ndarray  # (n,) at the scene

    @classmethod
    def of(cls, original: Scene, was: Scenes, now: Scenes) -> Past:
        """As it happened, but with the players and the clock of the edited scene.

        `was` and `now` are the two scenes as arrays. Before anything is known of him, a player stands.
        """
        players = _held_back(spots_of(was.players[0]))
        # Only a velocity is known of these. Run back for seconds, it would start them across the floor.
        straight = [not player.path for player in ten_of(original)]
        slowing = np.r_[0, np.cumsum(0.5 ** np.arange(len(_AGO) - 1))][:, None]
        eased = on_court(players[0] + (players[1] - players[0]) * slowing, players[0])
        players = np.where(straight, eased, players)

        handler, ball = np.full(len(_AGO), original.handler), players[:, original.handler]
        if original.ball and original.ball.path:
            known = was.ball[0][np.isfinite(was.ball[0, :, 0])]
            holders = ball_handlers(known[::-1], xy_of(players[len(known) - 1 :: -1, :5]))[::-1].clip(NOBODY)
            holders[LAGS[: len(known)] <= original.held_seconds] = original.handler
            handler, ball = _held_back(holders), _held_back(spots_of(known))
        return cls(players[None], ball[None], handler[None], now.player_ids, now.shot_clock)

    def with_runs(self, was: Scenes, moves: np.ndarray) -> Past:
        """One past and (n, 5) drags of the attackers -> n pasts. The ball goes with whoever has it."""
        many, runs = (
            self[np.zeros(len(moves), np.int64)],
            _runs(_held_back(spots_of(was.players[0, :, :5])), moves),
        )
        carried = np.take_along_axis(runs, many.handler[..., None], axis=2)[..., 0] * (many.handler != NOBODY)
        return replace(
            many, players=many.players + np.pad(runs, [(0, 0), (0, 0), (0, 5)]), ball=many.ball + carried
        )

    def with_pass(self, receiver: int, feet: float, held_seconds: float) -> Past:
        """With the ball thrown that far to `receiver`, who has had it for `held_seconds`."""
        flown = np.clip(1 - (_AGO - min(held_seconds, LAGS[-1])) / pass_seconds(feet), 0, 1)
        ball = self.ball + (self.players[..., receiver] - self.ball) * flown
        return replace(self, ball=ball, handler=np.where(flown > 0, receiver, self.handler))


def answered(model: Model, real: Past, altered: Past, source: np.ndarray, pause: Callable[[], None]) -> Past:
    """`altered`, with the defense's answer. `source` (n,) is the row of `real` that each was made from.

    On each beat a defender makes his real step, plus the difference between what the network expects of him
    in the two pasts. So until they differ he does exactly what he did.
    """
    was = real[source]
    differs = (altered.players != was.players).any(axis=2) | (altered.ball != was.ball)
    differs = (differs | (altered.handler != was.handler))[:, :_LONGEST_RUN_BEATS]
    steps = (differs * np.arange(1, _LONGEST_RUN_BEATS + 1)).max(axis=1)
    if not steps.any():
        return altered
    needed = np.zeros(len(real), np.int64)
    np.maximum.at(needed, source, steps)
    taken = np.nonzero(np.arange(steps.max()) < needed[:, None])
    unexplained = real.players[..., 5:].copy()
    unexplained[taken] -= _expected(model, real, *taken)

    altered = replace(altered, players=altered.players.copy())
    for beat in reversed(range(steps.max())):
        pause()
        rows = np.flatnonzero(steps > beat)
        wanted = _expected(model, altered, rows, np.full_like(rows, beat)) + unexplained[source[rows], beat]
        before, really = altered.players[rows, beat + 1, 5:], was.players[rows, beat, 5:]
        stride = np.maximum(np.abs(really - was.players[rows, beat + 1, 5:]), _STRIDE_FEET)
        altered.players[rows, beat, 5:] = on_court(before + capped(wanted - before, stride), really)
    return altered


def on_court(spots: np.ndarray, *excused: np.ndarray) -> np.ndarray:
    """Brought inside the lines, or no further outside them than any of `excused` is."""
    low, high = np.zeros(2), np.array([court.LENGTH, court.WIDTH])
    for xy in map(xy_of, excused):
        low, high = np.minimum(low, xy), np.maximum(high, xy)
    return spots_of(np.clip(xy_of(spots), low, high))


def _held_back(history: np.ndarray) -> np.ndarray:
    """(lags, ...) -> (beats, ...) with the oldest known value in place of all before it."""
    oldest = np.isfinite(history).sum(axis=0) - 1
    beats = np.arange(len(_AGO)).reshape(-1, *[1] * (history.ndim - 1))
    return np.take_along_axis(history, np.minimum(beats, oldest), axis=0)


def _runs(paths: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """(beats, 5) real paths and (n, 5) drags -> (n, beats, 5) how far off his real path each one is."""
    seconds = _START_AND_STOP_SECONDS + np.abs(moves) / _RUN_SPEED
    done = np.clip(1 - (_AGO[:, None] - _SET_SECONDS) / seconds[:, None], 0, 1)
    wanted = paths + moves[:, None] * done**2 * (3 - 2 * done)
    runs = on_court(wanted, paths, wanted[:, :1])
    # Where his own speed and the run add up to more than a sprint, he sets off sooner.
    for beat, stride in enumerate(np.maximum(np.abs(np.diff(paths, axis=0)), _STRIDE_FEET)):
        runs[:, beat + 1] = runs[:, beat] + capped(runs[:, beat + 1] - runs[:, beat], stride)
    return (runs - paths).round(4)  # without the dust of that sum, which would count as a run


def _expected(model: Model, past: Past, rows: np.ndarray, beats: np.ndarray) -> np.ndarray:
    """(b, 5) where the network puts the defenders on each of `beats`, in each of `rows`.

    It sees the offense up to that beat and no further, so that nobody answers a run before it starts.
    """
    earlier = rows[:, None], beats[:, None] + 1 + np.arange(HISTORY)
    state = MovementState(
        players=xy_of(past.players[earlier]).astype(np.float32),
        ball=xy_of(past.ball[earlier]).astype(np.float32),
        handler=past.handler[rows, beats + 1],
        player_ids=past.player_ids[rows],
        shot_clock=np.minimum(past.shot_clock[rows] + _AGO[beats + 1], SHOT_CLOCK_SECONDS).astype(np.float32),
        steps=np.zeros_like(rows),
    )
    routes = Routes.free(len(rows))
    routes.players[:, 0, :5] = xy_of(past.players[rows, beats, :5])
    routes.ball[:, 0], routes.handler[:, 0] = xy_of(past.ball[rows, beats]), past.handler[rows, beats]
    return spots_of(model.movement.step(state, routes)[:, 5:])
