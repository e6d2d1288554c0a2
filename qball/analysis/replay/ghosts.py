"""Ghosts: the league's usual defense, played against a possession's real routes from any moment of it.

The ghosts that are drawn are the movement network's best estimate. That is an average, which need not be
worth what real defenses are. So the points are measured against defenses sampled from the network, which
vary as real ones do, and also say how unusual a difference is. `benchmarks/ghosts.py` measures both biases.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from qball.analysis.replay.footage import Footage
from qball.analysis.stepping import score_in_steps
from qball.arrays import runs
from qball.court import spots_of, xy_of
from qball.game import NOBODY
from qball.models.movement import AHEAD, HISTORY, NOISE, UNDECIDED, MovementState, Routes, ball_handlers
from qball.scene import BEAT_SECONDS, LAGS, Scenes
from qball.simulation.stepper import move

if TYPE_CHECKING:
    from qball.models.model import Model

SAMPLES = 16  # defenses behind each value, which is then good to about 0.02 points
LEAST_SECONDS = 2.0  # ghosts that are asked for later than this before the end start this long before it


@dataclass(frozen=True)
class Ghosts:
    """For a clip of n rows. Up to row `start`, and again at each cut, they stand on the real ones."""

    clip: Footage
    start: int
    spots: np.ndarray  # (n, 5) complex: each defender's ghost
    sampled: np.ndarray  # (SAMPLES, n, 5)

    def scenes(self, rows: np.ndarray, defenses: np.ndarray) -> Scenes:
        """Scored `rows` (r,) and defenses (d, n, 5) -> d x r scenes, with each in place of the real one."""
        clip = self.clip
        real = clip.scenes[np.searchsorted(clip.scored_rows, rows)]
        since = np.maximum.accumulate(np.where(clip.cut, clip.seconds, 0))[rows, None]
        times = np.maximum(clip.seconds[rows, None] - LAGS, since)
        apart = _at(clip.seconds, (defenses - spots_of(clip.xy[:, 5:])).swapaxes(0, 1), times)
        many = real[np.tile(np.arange(len(rows)), len(defenses))]
        many.players[:, :, 5:] += xy_of(np.moveaxis(apart, 2, 0)).reshape(-1, len(LAGS), 5, 2)
        return many

    def points(
        self, model: Model, rows: np.ndarray, motion: bool = True, pause: Callable[[], None] = lambda: None
    ) -> tuple[np.ndarray, np.ndarray]:
        """What scored `rows` are worth against the real defense (r,), and each sampled one (SAMPLES, r)."""
        defenses = np.concatenate([spots_of(self.clip.xy[None, :, 5:]), self.sampled])
        scores = score_in_steps(lambda step: model.score(step, motion), self.scenes(rows, defenses), pause)
        points = scores.expected_points.reshape(len(defenses), -1)
        return points[0], points[1:]

    def usual_curve(
        self, model: Model, exact: np.ndarray, motion: bool = True, pause: Callable[[], None] = lambda: None
    ) -> np.ndarray:
        """(n,) expected points against the usual defense; NaN before the start, and with no handler.

        The samples are scored twice a beat, at each end of a touch, and in the rows `exact`. In between, the
        gap to the real value is interpolated.
        """
        clip, curve = self.clip, np.full(len(self.clip.frames), np.nan)
        is_played = clip.scored_rows >= self.start
        if not len(rows := clip.scored_rows[is_played]):
            return curve
        ticks, touches = clip.seconds[rows] // (BEAT_SECONDS / 2), rows - np.arange(len(rows))
        scored = np.union1d(rows[np.r_[runs(ticks)[0], *runs(touches)]], exact)
        real, sampled = self.points(model, scored, motion, pause)
        gaps = np.interp(rows, scored, sampled.mean(axis=0) - real)
        curve[rows] = model.score(clip.scenes[is_played], motion).expected_points + gaps
        return curve


def start_row(clip: Footage, clock: float) -> int:
    """The row in which ghosts start that are asked for at this time on the game clock."""
    asked = np.abs(clip.game_clock.astype(np.float64).round(2) - round(clock, 2)).argmin()
    last_held = clip.scored_rows[-1] if len(clip.scored_rows) else len(clip.frames) - 1
    return int(min(asked, np.searchsorted(clip.seconds, clip.seconds[last_held] - LEAST_SECONDS)))


def ghosts_from(
    model: Model,
    clip: Footage,
    start: int,
    until: int | None = None,
    pause: Callable[[], None] = lambda: None,
) -> Ghosts:
    """The same every time. Stopping at row `until` saves work, and changes nothing up to there."""
    return ghosts_of_each(model, [(clip, start, len(clip.frames) - 1 if until is None else until)], pause)[0]


def ghosts_of_each(
    model: Model, wanted: Sequence[tuple[Footage, int, int]], pause: Callable[[], None]
) -> list[Ghosts]:
    """The `ghosts_from` each (clip, start, until). Stretches of one length share the network's batches."""
    defenses = [np.tile(spots_of(clip.xy[:, 5:]), (1 + SAMPLES, 1, 1)) for clip, _, _ in wanted]
    by_steps: dict[int, list[_Stretch]] = defaultdict(list)
    for (clip, start, until), own in zip(wanted, defenses, strict=True):
        part = np.cumsum(clip.cut)
        for each in np.unique(part[start : until + 1]):
            unbroken = np.flatnonzero(part == each)
            rows = unbroken[(unbroken >= start) & (unbroken <= until)]
            places = (clip.seconds[rows] - clip.seconds[rows[0]]) / BEAT_SECONDS
            steps = int(places[-1]) + 2  # the curve between two beats also reads the one after them
            by_steps[steps].append(_Stretch(own, rows, places, *_real_play(clip, unbroken, rows[0], steps)))
    for steps, stretches in by_steps.items():
        for stretch, beats in zip(stretches, _played(model, stretches, steps, pause), strict=True):
            stretch.defenses[:, stretch.rows] = _smoothed(beats, stretch.places)
    return [
        Ghosts(clip, start, own[0], own[1:]) for (clip, start, _), own in zip(wanted, defenses, strict=True)
    ]


class _Stretch(NamedTuple):
    """Some `rows` of a clip with no cut among them, for which `defenses` is to be filled in."""

    defenses: np.ndarray  # (1 + SAMPLES, n, 5)
    rows: np.ndarray
    places: np.ndarray  # of the rows, in beats since the first
    state: MovementState
    routes: Routes


def _played(model: Model, stretches: list[_Stretch], steps: int, pause: Callable[[], None]) -> np.ndarray:
    """(stretches, 1 + SAMPLES, 2 + steps, 5) the best estimate and the samples, from a beat earlier."""
    count = len(stretches)
    state = MovementState.join([each.state for each in stretches])
    routes = Routes.join([each.routes for each in stretches])
    # Opposite draws, so that their errors cancel; and drawn step by step, so that `until` changes none.
    noise = np.random.default_rng(0).standard_normal((steps, SAMPLES // 2, 10, NOISE))
    copies = np.repeat(np.arange(count), SAMPLES)
    best = defenses_against(model, state, routes, [None] * steps, pause)
    draws = np.concatenate([noise, -noise] * count, axis=1)
    sampled = defenses_against(model, state[copies], routes[copies], draws, pause)
    played = np.concatenate([best[:, None], sampled.reshape(count, SAMPLES, *best.shape[1:])], axis=1)
    known = spots_of(state.players[:, None, 1::-1, 5:])
    known = np.where(np.isnan(known), known[:, :, 1:], known)
    return np.concatenate([known.repeat(1 + SAMPLES, axis=1), spots_of(played)], axis=2)


def defenses_against(
    model: Model,
    state: MovementState,
    routes: Routes,
    noise: Iterable[np.ndarray | None],
    pause: Callable[[], None],
) -> np.ndarray:
    """(b, steps, 5, 2) the defenders, with a step for each item of `noise`. None is the best estimate."""
    steps, usual = [], np.full(len(state), NOBODY)
    for beat, draws in enumerate(noise):
        pause()
        players = move(model, state, routes.after(beat), usual, draws)
        state = state.advanced(players, routes.ball[:, beat], routes.handler[:, beat])
        steps.append(players[:, 5:])
    return np.stack(steps, axis=1)


def _real_play(clip: Footage, unbroken: np.ndarray, first: int, steps: int) -> tuple[MovementState, Routes]:
    """Everyone up to row `first`, and then the offense and the ball, as far as so many `steps` read them."""
    seconds = clip.seconds[unbroken]
    beats = int((seconds[-1] - clip.seconds[first]) / BEAT_SECONDS) + 2
    times = clip.seconds[first] + BEAT_SECONDS * np.arange(1 - HISTORY, beats + 1)
    players, ball = (_at(seconds, each[unbroken], times).astype(np.float32) for each in (clip.xy, clip.ball))
    handler = ball_handlers(ball, players[:, :5])
    untracked = (times < seconds[0]) | (times > seconds[-1])
    players[untracked], ball[untracked], handler[untracked] = np.nan, np.nan, UNDECIDED
    players[HISTORY:, 5:], now = np.nan, HISTORY - 1
    state = MovementState(
        players=players[None, now::-1],
        ball=ball[None, now::-1, :2],
        handler=handler[None, now].clip(NOBODY),
        player_ids=clip.player_ids[None, first].astype(np.int64),
        shot_clock=clip.shot_clock[None, first],
        steps=np.zeros(1, np.int64),
    )
    routes, known = Routes.free(1, steps + AHEAD), min(beats, steps + AHEAD)
    later = slice(HISTORY, HISTORY + known)
    routes.players[0, :known], routes.ball[0, :known] = players[later], ball[later, :2]
    routes.handler[0, :known] = handler[later]
    return state, routes


def _smoothed(beats: np.ndarray, places: np.ndarray) -> np.ndarray:
    """(d, beats, 5) from one beat before the start -> (d, places, 5), on a Catmull-Rom curve through them."""
    beat, share = places.astype(np.int64), places[:, None] % 1
    before, left, right, after = (beats[:, beat + step] for step in range(4))
    cubic = 3 * (left - right) + after - before
    return (
        left
        + share * (right - before + share * (2 * before - 5 * left + 4 * right - after + share * cubic)) / 2
    )


def _at(seconds: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """(n,) and (n, ...) -> (*times.shape, ...), in straight lines between rows and held at both ends."""
    place = np.interp(times, seconds, np.arange(len(seconds)))
    row, share = place.astype(np.int64), (place % 1).reshape(*times.shape, *[1] * (values.ndim - 1))
    return values[row] + (values[np.minimum(row + 1, len(seconds) - 1)] - values[row]) * share
