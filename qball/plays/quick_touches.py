"""Find touch passes that fall between two coarse frames, from the bend in the ball's path."""

import numpy as np

from qball.arrays import latest, runs, soonest
from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, TIP_HEIGHT, Ball, segment_distance

_LEAST_BEND_FEET = 1.0
# The nearest frame may be this far from him, and further as frames are further apart.
_NEAR_FEET, _NEAR_SPEED = 3.5, 9.0
_CLEAR_FEET = 2.0  # he must be this much nearer than the passer and receiver, whose runs also bend the path


def add_quick_touches(ball: Ball, holders: np.ndarray) -> None:
    """Give a frame to the third teammate at the corner of each bent pass, unless a defender is nearer."""
    held = holders != NOBODY
    start, end = latest(held), np.minimum(soonest(held), len(held) - 1)
    passing = ~held & (start >= ball.stretch_first) & (end <= ball.stretch_last)
    frames = np.flatnonzero(passing & (holders[start] // 5 == holders[end] // 5))
    if not len(frames):
        return
    origin = ball.spot[start[frames]]
    bend = segment_distance(ball.spot[frames] - origin, ball.spot[end[frames]] - origin)
    first, _ = runs(start[frames])
    sharpest = np.lexsort((-bend, start[frames]))[first]
    corner, bend = frames[sharpest], bend[sharpest]

    passer, receiver = holders[start[corner]], holders[end[corner]]
    teammates = np.arange(10) // 5 == receiver[:, None] // 5
    # Defenders count as a foot further away, so that a near tie goes to a teammate.
    nearest = (ball.distance[corner] + ~teammates).argmin(axis=1)
    feet = ball.distance[corner, nearest]
    touched = (nearest // 5 == receiver // 5) & (feet < _NEAR_FEET + _NEAR_SPEED * ball.step_seconds)
    touched &= (bend > np.maximum(feet, _LEAST_BEND_FEET)) & (ball.height[corner] < TIP_HEIGHT)
    touched &= np.minimum(ball.distance[corner, passer], ball.distance[corner, receiver]) > feet + _CLEAR_FEET
    touched &= np.minimum.reduceat(ball.rim_miss[frames], first) > AT_RIM_FEET / 2
    corner, nearest = corner[touched], nearest[touched]

    gone = ball.distance[corner - 1, nearest] < ball.distance[corner + 1, nearest]
    holders[before_release(ball, holders, corner, nearest, gone)] = nearest


def before_release(
    ball: Ball, holders: np.ndarray, frames: np.ndarray, players: np.ndarray, gone: np.ndarray
) -> np.ndarray:
    """`frames`, or the frame before each where the ball is already `gone` and nobody else holds it."""
    before = ball.shifted(frames, -1)
    free = (holders[before] == NOBODY) | (holders[before] == players)
    return np.where(gone & free & ~ball.in_hand(frames, players), before, frames)
