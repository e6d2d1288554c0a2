"""A touch: one player's unbroken time with the ball. Its catch and release are timed between frames."""

from dataclasses import dataclass

import numpy as np

from qball.arrays import Batch, runs
from qball.game import NOBODY, Plays, Tracking
from qball.plays.ball import REACH_FEET, REACH_HEIGHT, Ball

_LONGEST_FLIGHT_SECONDS = 3.0
# Typical speeds just out of the hand, in ft/s, for when frames are too far apart to show them.
_PASS_SPEED = 22.0
_RISING_FEET, _RISING_SPEED = (3.0, 12.0), (7.0, 13.0)  # a layup goes up more slowly than a jump shot
# Coarse tracking resumes with the clock, and the timekeeper starts it about this long after the catch.
_UNSEEN_CATCH_SECONDS = 0.45


@dataclass(frozen=True)
class Touches(Batch):
    """t touches in order; every array is (t,)."""

    holder: np.ndarray
    first: np.ndarray  # frames, inclusive
    last: np.ndarray
    caught: np.ndarray  # on `Tracking.time`
    released: np.ndarray
    cut_short: np.ndarray  # he still had the ball at a whistle or at the end of a stretch
    followed: np.ndarray  # the next touch is in the same stretch
    flight_end: np.ndarray  # the frame of the next catch, or as far as a flight can last
    rim_miss: np.ndarray  # how close that flight came to a rim, in feet

    @property
    def side(self) -> np.ndarray:
        return self.holder // 5


def find_touches(ball: Ball, holders: np.ndarray, breaks: np.ndarray | None = None) -> Touches:
    """The runs of `holders`, which also end at a whistle and after each frame in `breaks`."""
    cut = np.zeros(len(holders) + 1, bool)
    cut[1:-1] = ball.stopped[1:] & ~ball.stopped[:-1]
    cut[ball.stretch_last + 1] = True
    forced = cut.copy()
    if breaks is not None:
        forced[breaks + 1] = True
    first, last = runs(holders, np.cumsum(forced[:-1]))
    first, last = first[holders[first] != NOBODY], last[holders[first] != NOBODY]
    holder = holders[first].astype(np.intp)

    next_first = np.append(first[1:], len(holders))[: len(first)]
    flight_end = np.minimum(next_first, ball.shifted(last, ball.frames_in(_LONGEST_FLIGHT_SECONDS)))
    time = ball.tracking.time
    unseen = _UNSEEN_CATCH_SECONDS * (first == ball.stretch_first[first])
    return Touches(
        holder=holder,
        first=first,
        last=last,
        caught=time[first] - _seconds_in_hand_beyond(ball, first, holder, -1) - unseen,
        released=time[last] + _seconds_in_hand_beyond(ball, last, holder, 1),
        cut_short=cut[last + 1],
        followed=next_first <= ball.stretch_last[last],
        flight_end=flight_end,
        rim_miss=closest_to_rim(ball, last, flight_end),
    )


def touch_frames(tracking: Tracking, plays: Plays) -> tuple[np.ndarray, np.ndarray]:
    """The first and last frame of each touch within a possession, read back from a game's labels."""
    first, last = runs(tracking.stretch, plays.possession, plays.handler)
    held = plays.handler[first] != NOBODY
    return first[held], last[held]


def closest_to_rim(ball: Ball, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The least `rim_miss` of each flight from frame `start` to frame `end`."""
    return np.minimum.reduceat(ball.rim_miss, np.column_stack([start, end]).ravel())[::2]


def _seconds_in_hand_beyond(ball: Ball, edge: np.ndarray, holder: np.ndarray, way: int) -> np.ndarray:
    """How long he had the ball after a touch's last frame (`way` 1), or before its first (-1).

    The flight is extrapolated to his reach from the frames outside the touch. A catch reads no later frame.
    """
    time = ball.tracking.time
    outside, further = ball.shifted(edge, way), ball.shifted(edge, 2 * way)
    step = np.abs(time[outside] - time[edge])
    next_step = np.maximum(np.abs(time[further] - time[outside]), 0.01)
    away = ball.distance[outside, holder]
    speed = np.maximum((ball.distance[further, holder] - away) / next_step, _PASS_SPEED)
    rising = np.interp(np.abs(ball.from_rim[edge]), _RISING_FEET, _RISING_SPEED)
    flown = np.maximum((away - REACH_FEET) / speed, (ball.height[outside] - REACH_HEIGHT) / rising)
    # A ball still within reach was handed off or knocked away, at a moment that the frames do not show.
    flown = np.where(flown > 0, flown, step / 2)
    return np.clip(step - flown, 0.1 * step, 0.95 * step)
