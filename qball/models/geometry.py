"""Scenes measured from the rim, the ball and each attacker.

A point is a complex number, with the rim at 0. Multiplying by the conjugate of a direction gives the view
along it: the real part is ahead, the imaginary part to the right. Attackers come handler first; defenders
keep their order, and are only ever pooled.
"""

from functools import cached_property

import numpy as np

from qball import court
from qball.arrays import capped
from qball.league import SHOT_CLOCK_SECONDS
from qball.models.roster import TRAITS, Roster
from qball.scene import BEAT_SECONDS, HANDLER_FIRST, Scenes

TOP_SPEED = 30.0  # ft/s; faster is a tracking fault


def unit(points: np.ndarray) -> np.ndarray:
    """The direction of each point, fading smoothly to 0 in its last few inches."""
    return points * (1 / np.sqrt(points.real**2 + points.imag**2 + 0.04))


def zero_nans(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)


def _points(xy: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(xy[..., :2], np.float32).view(np.complex64)[..., 0] - court.RIM_SPOT


def _velocities(history: np.ndarray) -> np.ndarray:
    """(b, lags, ...) -> (b, lags - 1, ...) ft/s over each step, NaN where unknown."""
    return capped((history[:, :-1] - history[:, 1:]) * (1 / BEAT_SECONDS), TOP_SPEED)


class Geometry:
    """Each measure of b scenes, computed lazily. Shapes are (b, attacker, defender)."""

    def __init__(self, scenes: Scenes, roster: Roster, fold: np.ndarray | int = 0) -> None:
        self.scenes = scenes
        self.order = HANDLER_FIRST[scenes.handler]
        rows = np.arange(len(scenes))[:, None]
        self.history = _points(scenes.players)[rows, :, self.order].transpose(0, 2, 1)  # (b, lags, 10)
        self.spots = np.ascontiguousarray(self.history[:, 0])
        self.attackers = self.spots[:, :5]
        self.player_rows = roster.player_rows(scenes.player_ids[rows, self.order])
        self.team_rows = roster.team_rows(scenes.team_ids)
        self.traits = roster.traits[np.reshape(fold, (-1, 1)), self.player_rows]  # (b, 10, TRAITS)

    def trait(self, name: str) -> np.ndarray:
        return self.traits[..., TRAITS.index(name)]

    @cached_property
    def rim_distance(self) -> np.ndarray:
        return np.abs(self.attackers)

    @cached_property
    def beyond_arc(self) -> np.ndarray:
        return court.beyond_arc(court.xy_of(self.attackers + court.RIM_SPOT))

    @cached_property
    def facing_rim(self) -> np.ndarray:
        return unit(-self.attackers).conj()

    @cached_property
    def pass_length(self) -> np.ndarray:
        return np.abs(self.attackers - self.attackers[:, :1])

    @cached_property
    def facing_passer(self) -> np.ndarray:
        return unit(self.attackers[:, :1] - self.attackers).conj()

    @cached_property
    def offsets(self) -> np.ndarray:
        return self.spots[:, None, 5:] - self.attackers[:, :, None]

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.abs(self.offsets)

    @cached_property
    def rim_view(self) -> np.ndarray:
        """Each defender as each attacker sees him, facing the rim."""
        return self.offsets * self.facing_rim[..., None]

    @cached_property
    def pass_view(self) -> np.ndarray:
        """Each defender as each attacker sees him, facing the handler."""
        return self.offsets * self.facing_passer[..., None]

    @cached_property
    def lane_gaps(self) -> np.ndarray:
        """Each defender's distance to the middle of each passing lane, where a pass can be cut off."""
        length = self.pass_length[..., None]
        nearest = np.minimum(np.maximum(self.pass_view.real, 0.1 * length), 0.75 * length)
        return np.abs(self.pass_view - nearest)

    @cached_property
    def velocity_history(self) -> np.ndarray:
        """(b, lags - 1, 10), NaN where unknown."""
        return _velocities(self.history)

    @cached_property
    def velocity(self) -> np.ndarray:
        """(b, 10) over the last step; 0 where `motion_known` is not."""
        return zero_nans(self.velocity_history[:, 0])

    @cached_property
    def earlier_velocity(self) -> np.ndarray:
        return zero_nans(self.velocity_history[:, 1])

    @cached_property
    def motion_known(self) -> np.ndarray:
        return ~np.isnan(self.velocity_history[:, 0])

    @cached_property
    def ball_history(self) -> np.ndarray:
        """(b, lags), NaN where unknown."""
        return _points(self.scenes.ball)

    @cached_property
    def ball_velocity(self) -> np.ndarray:
        return zero_nans(_velocities(self.ball_history[:, :2])[:, 0])

    @cached_property
    def seconds_left(self) -> np.ndarray:
        """(b,) on whichever clock runs out first; a mid-possession value if neither is known."""
        shot_clock, game_clock = self.scenes.shot_clock, self.scenes.game_clock
        silent = np.isnan(shot_clock) & ~(game_clock <= SHOT_CLOCK_SECONDS)
        return np.where(silent, SHOT_CLOCK_SECONDS * 0.6, np.fmin(shot_clock, game_clock))
