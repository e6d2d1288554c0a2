"""The ball's distances to the ten players and the two rims, computed once for every step of labelling.

A *holder* is 0 to 9: five times his side, plus his slot.
"""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import runs
from qball.game import Tracking

# A player is tracked at his chest. Further away than this, or higher, the ball is out of his hands.
REACH_FEET = 2.5
REACH_HEIGHT = 8.5
TIP_HEIGHT = 10.5  # but he can still tip it up here
AT_RIM_FEET = 3.5  # air balls and bank shots come this close; passes seldom do at that height
HITS_RIM_FEET = 1.5
_GRAVITY = 32.2
_RIMS = np.array([court.RIM_SPOT, complex(court.LENGTH - court.RIM[0], court.RIM[1])], np.complex64)


@dataclass(frozen=True)
class Ball:
    """Measures of the ball in n frames. Spots are complex numbers, as in `court`."""

    tracking: Tracking
    spot: np.ndarray  # (n,) complex64
    height: np.ndarray  # (n,)
    players: np.ndarray  # (n, 10) complex64, by holder
    distance: np.ndarray  # (n, 10) feet along the floor
    far_end: np.ndarray  # (n,) bool: in the half away from `court.RIM`
    from_rim: np.ndarray  # (n,) complex64, from the rim of that half
    rim_miss: np.ndarray  # (n,) feet by which it misses that rim on its way to the next frame
    step_seconds: float  # the usual time between frames
    stretch_first: np.ndarray  # (n,) the first and last frames of each frame's stretch
    stretch_last: np.ndarray
    stopped: np.ndarray  # (n,) bool: the game clock stands still

    @classmethod
    def of(cls, tracking: Tracking) -> "Ball":
        spot, players = court.spots_of(tracking.ball), court.spots_of(tracking.xy).reshape(-1, 10)
        height = np.ascontiguousarray(tracking.ball[:, 2])
        far_end = spot.real > court.HALF_COURT
        from_rim = spot - _RIMS[far_end.astype(np.intp)]
        first, last = runs(tracking.stretch)
        stretch_first, stretch_last = np.repeat(first, last - first + 1), np.repeat(last, last - first + 1)
        following = np.minimum(np.arange(len(spot)) + 1, stretch_last)
        steps = (tracking.time[following] - tracking.time)[following > np.arange(len(spot))]
        step_seconds = float(np.median(steps)) if len(steps) else 1.0
        return cls(
            tracking=tracking,
            spot=spot,
            height=height,
            players=players,
            distance=np.abs(spot[:, None] - players),
            far_end=far_end,
            from_rim=from_rim,
            rim_miss=_rim_miss(from_rim, spot[following] - spot, height, height[following], step_seconds),
            step_seconds=step_seconds,
            stretch_first=stretch_first,
            stretch_last=stretch_last,
            stopped=~tracking.live,
        )

    def frames_in(self, seconds: float) -> int:
        """How many frames span `seconds`; at least one."""
        return max(1, round(seconds / self.step_seconds))

    def in_hand(self, frames: np.ndarray, holders: np.ndarray) -> np.ndarray:
        return (self.distance[frames, holders] <= REACH_FEET) & (self.height[frames] <= REACH_HEIGHT)

    def shifted(self, frames: np.ndarray, by: np.ndarray | int) -> np.ndarray:
        """`frames + by`, clipped to each frame's stretch."""
        return np.clip(frames + by, self.stretch_first[frames], self.stretch_last[frames])


def run_seconds(tracking: Tracking, state: np.ndarray) -> np.ndarray:
    """(n,) how long the run of equal `state` around each frame lasts, within its stretch."""
    first, last = runs(state, tracking.stretch)
    return np.repeat(tracking.time[last] - tracking.time[first], last - first + 1)


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of floor vectors."""
    return a.real * b.real + a.imag * b.imag


def segment_distance(point: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Feet from each point to the line that runs from the origin to `step`."""
    return np.abs(point - step * np.clip(dot(point, step) / np.maximum(dot(step, step), 1e-6), 0, 1))


def _rim_miss(
    from_rim: np.ndarray, step: np.ndarray, height: np.ndarray, next_height: np.ndarray, seconds: float
) -> np.ndarray:
    """The closest approach to the rim along each step: between coarse frames a shot can go in unseen."""
    top = np.maximum(np.maximum(height, next_height), (height + next_height) / 2 + _GRAVITY * seconds**2 / 8)
    straight = segment_distance(-from_rim, step) + 2 * np.maximum(0, court.RIM_HEIGHT - 0.5 - top)
    unbounced = segment_distance(-from_rim, np.append(step.dtype.type(0), step[:-1]))
    return np.where(height > court.RIM_HEIGHT + 1, np.minimum(straight, unbounced), straight)
