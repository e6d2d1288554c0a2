"""Advance a batch of runs beat by beat: first what the ball does, then where everyone goes.

No ball is lost here, unless a recording or the clock says so: `valuation` weighs those risks afterwards.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from qball import court
from qball.game import HOLD, NOBODY, SHOOT
from qball.models.movement import AHEAD, NOISE, UNDECIDED, MovementState, Routes
from qball.scene import BEAT_SECONDS, TEAMMATES
from qball.simulation.ball_route import AT_RIM, LOST
from qball.simulation.flight import pass_seconds
from qball.simulation.hazards import seconds_left, step_probability
from qball.simulation.paths import OUT_OF_TIME, PAST, SHOT, TURNOVER, UNFINISHED, Paths, beats_in
from qball.simulation.physics import limited
from qball.simulation.script import Scripts

if TYPE_CHECKING:
    from qball.models.model import Model

_INBOUND_SECONDS = 4.0  # by now he throws it in, with a second to spare
_DRIVE_GAIN, _DRIVE_FEET = 0.08, 32.0  # which restores real speeds towards the rim, from this near it
_LEAST_HOLD_SECONDS = 0.1  # between a catch and a given release


def move(
    model: Model, state: MovementState, routes: Routes, coverage: np.ndarray, noise: np.ndarray | None = None
) -> np.ndarray:
    """(b, 10, 2) one step of the movement network, within the physical limits."""
    wanted = model.movement.step(state, routes, coverage, noise)
    if noise is not None:
        _keep_driving(state, routes, wanted)
    return _limited(state.players[:, 0], wanted, state, routes)


def _limited(before: np.ndarray, wanted: np.ndarray, state: MovementState, routes: Routes) -> np.ndarray:
    free = np.isnan(routes.players[:, 0, :, 0])
    spots = limited(court.spots_of(before), court.spots_of(wanted), free, BEAT_SECONDS, state.handler)
    return court.xy_of(spots)


def _keep_driving(state: MovementState, routes: Routes, wanted: np.ndarray) -> None:
    """Lengthen a free handler's step towards the rim. After a few sampled steps he lags a real one."""
    handler = np.arange(len(state)), state.handler
    now = court.spots_of(state.players[:, 0][handler])
    inward = np.exp(1j * np.angle(court.RIM_SPOT - now))
    gained = np.maximum(((court.spots_of(wanted[handler]) - now) * inward.conj()).real, 0)
    drives = (routes.handler[:, 0] == state.handler) & (state.handler != NOBODY)
    drives &= np.isnan(routes.players[:, 0, :, 0][handler]) & (np.abs(now - court.RIM_SPOT) < _DRIVE_FEET)
    wanted[handler] += court.xy_of(inward * gained * drives * _DRIVE_GAIN * np.minimum(state.steps / 2, 1))


class Stepper:
    """`runs` runs of each script, in its order.

    Without a `seed` the model makes no pass or shot. Without `sampled`, players take their likeliest steps.
    """

    def __init__(self, model: Model, scripts: Scripts, runs: int, seed: int | None, sampled: bool) -> None:
        self.model, self.scripts, self.runs, self.seed, self.sampled = model, scripts, runs, seed, sampled
        self.play = np.repeat(np.arange(len(scripts)), runs)
        start, count, steps = scripts.scenes[self.play], len(self.play), int(beats_in(scripts.ends.max()))
        most_touches = scripts.releases.shape[1] + steps + 1
        self.paths = paths = Paths(
            start=start,
            track=np.zeros((count, PAST + 1 + steps, 10, 2), np.float32),
            steps=np.zeros(count, np.int64),
            touches=np.ones(count, np.int64),
            holders=np.repeat(start.handler[:, None], most_touches, axis=1),
            caught=np.full((count, most_touches), np.inf),
            released=np.full((count, most_touches), np.inf),
            clock_starts=np.where(scripts.inbound[self.play], np.inf, 0),
            ending=np.full(count, UNFINISHED),
            end_seconds=scripts.ends[self.play],
        )
        paths.track[:, : PAST + 1], paths.caught[:, 0] = start.players[:, ::-1], -start.held_seconds
        self.given = np.zeros(count, np.int64)  # how many of its script's releases each run has made
        self._set_clocks(np.arange(count))

    def finish(self, pause: Callable[[], None]) -> Paths:
        """`pause` is called before each piece of work, and may block or raise."""
        paths, rows, step = self.paths, np.arange(len(self.play)), 0
        state, least_steps = MovementState.of(paths.start), self.scripts.least_steps[self.play]
        while (
            going := step < np.maximum(beats_in(paths.end_seconds[rows]), least_steps[rows]).clip(1)
        ).any():
            rows, state = rows[going], state[going]
            noise = self._noise(rows, step)
            routes = self._expect(rows, step, state)
            self._release_given(rows, step)
            if noise is not None:
                pause()
                self._choose(rows, step, noise[0])
            self._place_ball(rows, step, routes)
            pause()
            coverage = self.scripts.coverage[self.play[rows]]
            if noise is not None and self.sampled:
                seen = players = move(self.model, state, routes, coverage, noise[1])
            else:  # an estimate goes on from the network's own steps: it is less accurate after a shove
                seen = self.model.movement.step(state, routes, coverage)
                players = _limited(paths.track[rows, PAST + step], seen, state, routes)
            state = state.advanced(seen, routes.ball[:, 0], routes.handler[:, 0])
            step += 1
            paths.track[rows, PAST + step], paths.steps[rows] = players, step
        return self._trimmed(step)

    def _noise(self, rows: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Uniform numbers for the ball and normal ones for the players. A run's are the same in any batch."""
        if self.seed is None:
            return None
        plays, play = np.unique(self.play[rows], return_inverse=True)
        keys, run = self.scripts.keys[plays].tolist(), rows % self.runs
        uniform = [np.random.default_rng([self.seed, key, step, 0]).random((self.runs, 2)) for key in keys]
        normal = [
            np.random.default_rng([self.seed, key, step, 1]).standard_normal(
                (self.runs, 10, NOISE), np.float32
            )
            for key in keys
        ]
        return np.stack(uniform)[play, run], np.stack(normal)[play, run]

    def _expect(self, rows: np.ndarray, step: int, state: MovementState) -> Routes:
        """The routes from this step on. The track is filled ahead with a guess, for passes to aim at."""
        routes, paths = self.scripts.routes, self.paths
        ahead = self.play[rows, None], np.arange(step, step + AHEAD)
        routes = Routes(routes.players[ahead], routes.ball[ahead], routes.handler[ahead])
        now = state.players[:, 0]
        waiting = np.flatnonzero(np.isinf(paths.clock_starts[rows]))
        inbounder = waiting, 0, paths.holders[rows[waiting], 0]
        routes.players[inbounder] = np.where(
            np.isnan(routes.players[inbounder]), now[waiting, inbounder[2]], routes.players[inbounder]
        )
        coasting = now + np.nan_to_num(now - state.players[:, 1])
        guess = np.where(np.isnan(routes.players), coasting[:, None], routes.players)
        room = min(AHEAD, paths.track.shape[1] - PAST - step - 1)
        paths.track[rows, PAST + step + 1 : PAST + step + 1 + room] = guess[:, :room]
        return routes

    def _release_given(self, rows: np.ndarray, step: int) -> None:
        releases, paths = self.scripts.releases, self.paths
        while True:
            at, to, caught = releases[self.play[rows], self.given[rows]].T
            due = (at <= (step + 1) * BEAT_SECONDS + 1e-6) & (at <= paths.end_seconds[rows])
            if not due.any():
                return
            rows, at = rows[due], at[due]
            self.given[rows] += 1
            next_at = releases[self.play[rows], self.given[rows], 0]
            latest = np.maximum(next_at - _LEAST_HOLD_SECONDS, (at + next_at) / 2)
            self._release(rows, at, to[due].astype(np.int64), caught[due], latest)

    def _choose(self, rows: np.ndarray, step: int, uniform: np.ndarray) -> None:
        """Each handler who is left to himself shoots, passes or holds, as the next-action model has it."""
        paths, scripts, now = self.paths, self.scripts, step * BEAT_SECONDS
        free = np.isinf(scripts.releases[self.play[rows], self.given[rows], 0])
        free &= scripts.chooses_from[self.play[rows]] < now + BEAT_SECONDS / 2
        touch = rows, paths.touches[rows] - 1
        free &= (
            (paths.caught[touch] <= now) & np.isinf(paths.released[touch]) & (now < paths.end_seconds[rows])
        )
        if not free.any():
            return
        rows, (pick, delay) = rows[free], uniform[free].T
        scenes = paths.scenes_at(now, rows)
        chances = step_probability(self.model.stage_probability(scenes, "motion"), scenes) + 1e-12
        inbounding = np.isinf(paths.clock_starts[rows])
        chances[inbounding, SHOOT] = 0
        chances[inbounding, HOLD] *= now + BEAT_SECONDS < _INBOUND_SECONDS
        totals = chances.cumsum(axis=1)
        option = (totals < pick[:, None] * totals[:, -1:]).sum(axis=1)
        earliest = np.maximum(now, scripts.chooses_from[self.play[rows]])
        # He beats a clock that runs out within the step, but knows nothing of when the play stops.
        hurried = (paths.ending[rows] == OUT_OF_TIME) & (paths.end_seconds[rows] < now + BEAT_SECONDS)
        at = earliest + delay * (np.where(hurried, paths.end_seconds[rows], now + BEAT_SECONDS) - earliest)
        acts = (option != HOLD) & (at <= paths.end_seconds[rows])
        to = np.where(option == SHOOT, AT_RIM, TEAMMATES[scenes.handler, (option - 1) % 4])
        self._release(rows[acts], at[acts], to[acts], np.full(acts.sum(), np.nan), np.inf)

    def _release(
        self, rows: np.ndarray, at: np.ndarray, to: np.ndarray, caught: np.ndarray, latest: np.ndarray | float
    ) -> None:
        """End these runs' touches. With `caught` NaN a pass takes its usual time, but lands by `latest`."""
        paths, touch = self.paths, self.paths.touches[rows] - 1
        paths.released[rows, touch] = at
        for target, ending in ((AT_RIM, SHOT), (LOST, TURNOVER)):
            paths.ending[rows[to == target]], paths.end_seconds[rows[to == target]] = ending, at[to == target]
        spots, index = court.spots_of(paths.xy_at(at[:, None], rows)[:, 0]), np.arange(len(rows))
        feet = np.abs(spots[index, paths.holders[rows, touch]] - spots[index, to])
        caught = np.where(np.isnan(caught), np.minimum(at + pass_seconds(feet), latest), caught)
        rows, touch, to, caught = (each[to < AT_RIM] for each in (rows, touch + 1, to, caught))
        paths.holders[rows, touch], paths.caught[rows, touch], paths.touches[rows] = to, caught, touch + 1
        inbounded = np.isinf(paths.clock_starts[rows])
        paths.clock_starts[rows[inbounded]] = caught[inbounded]
        self._set_clocks(rows[inbounded])

    def _set_clocks(self, rows: np.ndarray) -> None:
        paths = self.paths
        expires = paths.clock_starts[rows] + seconds_left(paths.start)[rows].astype(float).round(3)
        sooner = expires <= paths.end_seconds[rows]
        paths.ending[rows[sooner]], paths.end_seconds[rows[sooner]] = OUT_OF_TIME, expires[sooner]

    def _place_ball(self, rows: np.ndarray, step: int, routes: Routes) -> None:
        """Tell `routes` who has the ball and where it flies, as far ahead as that is settled."""
        paths, play = self.paths, self.play[rows]
        beats = np.broadcast_to((step + 1 + np.arange(AHEAD)) * BEAT_SECONDS, (len(rows), AHEAD))
        touch = paths.touches[rows] - 1
        gone, caught = np.isfinite(paths.released[rows, touch])[:, None], paths.caught[rows, touch, None]
        handler = np.repeat(paths.holders[rows, touch, None], AHEAD, axis=1)
        for later in range(AHEAD):  # the releases that the script has yet to make
            given = np.minimum(self.given[rows] + later, self.scripts.releases.shape[1] - 1)
            at, to, _ = self.scripts.releases[play, given, :, None].transpose(1, 0, 2)
            handler = np.where(at <= beats, np.where(to < AT_RIM, to, NOBODY), handler).astype(np.int64)
        scripted = np.isfinite(self.scripts.releases[play, self.given[rows], :1])
        holds_until = self.scripts.chooses_from[play, None] if self.seed is not None else np.inf
        settled = scripted | (beats - BEAT_SECONDS < holds_until)
        settled[:, 0] = True
        handler = np.where(settled, np.where(gone, NOBODY, handler), UNDECIDED)
        np.copyto(routes.handler, handler, where=routes.handler == UNDECIDED)
        flying = settled & (gone | (beats < caught)) & np.isnan(routes.ball[..., 0])
        if (some := flying.any(axis=1)).any():
            routes.ball[flying] = paths.ball_at(beats[some], rows[some])[flying[some]]

    def _trimmed(self, steps: int) -> Paths:
        paths, used = self.paths, slice(self.paths.touches.max())
        held_still = np.minimum(np.arange(PAST + 1 + steps), PAST + paths.steps[:, None])
        return replace(
            paths,
            track=paths.track[np.arange(len(paths))[:, None], held_still],
            holders=paths.holders[:, used],
            caught=paths.caught[:, used],
            released=paths.released[:, used],
        )
