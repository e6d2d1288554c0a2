"""The movement network's examples: real moments, with some routes fixed, played on by the network itself."""

from dataclasses import dataclass, replace

import numpy as np

from qball import court
from qball.arrays import Batch, latest, soonest
from qball.game import NOBODY
from qball.models.movement import AHEAD, COVERAGES, HISTORY, REACH_FEET, UNDECIDED, MovementState, Routes
from qball.training.movement_data import Beats

# Kinds of example: single steps teach the spread, and rollouts teach the estimate to mend its own errors.
_ROLLOUT_SHARE = 0.2
_ROLLOUT_BEATS = (4, 8, 8, 8, 14)
_FIXED_SHARES = {"step": (0.7, 0.12, 0.18), "rollout": (0.05, 0.15, 0.8)}  # no attacker, some, all five
_NO_MOTION_SHARE, _VELOCITY_ONLY_SHARE = 0.06, 0.04  # of scenes, as users may give them
_UNNAMED_SHARE = 0.12  # of scenes, and again of players
_RECORDED_SHARE = 0.75  # of examples with all five fixed; the rest are like drawn plays
_UNDECIDED_SHARE = 0.05  # of examples, where it is not said who has the ball next

# Of all examples, those that lead into a screen with each of `COVERAGES`, and are told so.
_COVERAGE_SHARES = np.array([0.04, 0.05, 0.03])
_BEFORE_SCREEN, _AFTER_SCREEN = 4, 5  # the beats around a screen that its coverage shapes
_IDLE_COVERAGE_SHARE = 0.1  # of examples far from any screen: a coverage is asked, and changes nothing


@dataclass(frozen=True)
class Examples(Batch):
    """b moments of `Beats`, and what the network is told of each."""

    state: MovementState  # after the first step, its free players are where the network put them
    row: np.ndarray
    mirrored: np.ndarray
    steps_left: np.ndarray
    fixed: np.ndarray  # (b, 5) the attackers whose routes are given
    route_beats: np.ndarray  # how much further those routes go
    decided: np.ndarray  # whether it is said who has the ball next
    recorded: np.ndarray  # whether the ball has a route, as from a recording
    coverage: np.ndarray

    def followed_by(self, others: "Examples") -> "Examples":
        rest = (
            np.concatenate(pair)
            for pair in [*zip(vars(self).values(), vars(others).values(), strict=True)][1:]
        )
        return Examples(MovementState.join([self.state, others.state]), *rest)

    def advanced(self, players: np.ndarray, routes: Routes) -> "Examples":
        """One beat on, without those that have ended."""
        state = self.state.advanced(players, routes.ball[:, 0], routes.handler[:, 0])
        left, beats = self.steps_left - 1, self.route_beats - 1
        return replace(self, state=state, row=self.row + 1, steps_left=left, route_beats=beats)[left > 0]


class ExampleSource:
    def __init__(self, beats: Beats, random: np.random.Generator) -> None:
        self.beats, self.random = beats, random
        self.starts = np.flatnonzero(beats.playable > 0)
        self.screens = [np.flatnonzero(beats.coverage == index) for index in range(len(COVERAGES))]
        rows = np.arange(len(beats))
        self.clear_beats = soonest(beats.screen) - rows - _BEFORE_SCREEN
        self.clear_beats[rows - latest(beats.screen) < _AFTER_SCREEN] = 0

    def draw(self, b: int) -> Examples:
        random, beats = self.random, self.beats
        row, coverage = random.choice(self.starts, b), np.full(b, NOBODY)
        rollout = random.random(b) < _ROLLOUT_SHARE
        steps = np.where(rollout, random.choice(_ROLLOUT_BEATS, b), 1)
        idle = (steps <= self.clear_beats[row]) & (random.random(b) < _IDLE_COVERAGE_SHARE)
        coverage[idle] = random.integers(len(COVERAGES), size=idle.sum())
        kind = np.searchsorted(_COVERAGE_SHARES.cumsum(), random.random(b))
        for index, screens in enumerate(self.screens):
            chosen = np.flatnonzero(kind == index)
            if len(screens):
                screen = random.choice(screens, len(chosen))
                offset = random.integers(-_BEFORE_SCREEN, np.where(rollout[chosen], 0, _AFTER_SCREEN))
                offset = np.clip(offset, -beats.before[screen], beats.after[screen])
                usable = beats.playable[screen + offset] > 0
                chosen, screen, offset = chosen[usable], screen[usable], offset[usable]
                row[chosen], coverage[chosen] = screen + offset, index
                steps[chosen] = np.where(rollout[chosen], _AFTER_SCREEN - offset, 1)
        steps = np.minimum(steps, beats.playable[row])

        shares = np.where(rollout[:, None], _FIXED_SHARES["rollout"], _FIXED_SHARES["step"]).cumsum(axis=1)
        amount = (random.random((b, 1)) > shares[:, :2]).sum(axis=1)
        chance = np.choose(amount, [0, random.random(b), 1])
        mirrored = random.random(b) < 0.5
        return Examples(
            state=self._as_given(beats.state(row), mirrored),
            row=row,
            mirrored=mirrored,
            steps_left=steps,
            fixed=random.random((b, 5)) < chance[:, None],
            route_beats=np.where(amount > 0, steps + random.integers(AHEAD + 1, size=b), 0),
            decided=(amount == 2) | rollout | (random.random(b) > _UNDECIDED_SHARE),
            recorded=(amount == 2) & (random.random(b) < _RECORDED_SHARE),
            coverage=coverage,
        )

    def next_beats(self, examples: Examples) -> tuple[Routes, np.ndarray]:
        """What the network is given of the future, and (b, 10, 2) where everyone really went."""
        routes, real = (
            self.beats.routes(examples.row, AHEAD, examples.recorded),
            self.beats.players[examples.row + 1],
        )
        for points in (routes.players, routes.ball, real):
            _mirror(points, examples.mirrored)
        hands = np.take_along_axis(routes.players, routes.handler.clip(0)[..., None, None], axis=2)[:, :, 0]
        held = (routes.handler >= 0) & (np.abs(court.spots_of(routes.ball - hands)) < 2 * REACH_FEET)
        ahead = np.arange(AHEAD)
        routed = ahead < examples.route_beats[:, None]
        decided = (routed | (ahead == 0)) & examples.decided[:, None]
        routes.players[:, :, :5][~(routed[..., None] & examples.fixed[:, None])] = np.nan
        routes.handler[~decided] = UNDECIDED
        # A ball in a free player's hands would give away where he goes.
        routes.ball[~decided | held & ~(routed & examples.recorded[:, None])] = np.nan
        return routes, real

    def _as_given(self, state: MovementState, mirrored: np.ndarray) -> MovementState:
        """Hide names and motion at random, so that a scene without them is a valid input."""
        b, random = len(state), self.random
        draw = random.random(b)
        straight = draw > 1 - _VELOCITY_ONLY_SHARE
        for history in (state.players, state.ball):
            _mirror(history, mirrored)
            history[draw < _NO_MOTION_SHARE, 1:] = np.nan
            for lag in range(2, HISTORY):
                history[straight, lag] = 2 * history[straight, lag - 1] - history[straight, lag - 2]
        state.player_ids[np.minimum(random.random((b, 1)), random.random((b, 10))) < _UNNAMED_SHARE] = 0
        state.shot_clock[random.random(b) < _NO_MOTION_SHARE] = np.nan
        return state


def _mirror(points: np.ndarray, rows: np.ndarray) -> None:
    points[rows, ..., 1] = court.WIDTH - points[rows, ..., 1]
