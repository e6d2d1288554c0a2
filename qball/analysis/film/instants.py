"""Between the frames of one copy of a game and an `Instant`, which means the same in every copy."""

import numpy as np

from qball.library.markup import Instant


def instant_at(clock: np.ndarray, seconds: np.ndarray, row: int) -> Instant:
    """`clock` and `seconds` are of frames in one period, in order."""
    lowest = float(_lowest(clock)[row])
    return Instant(
        lowest, max(round(float(seconds[row]) - seconds_at(clock, seconds, Instant(lowest)), 3), 0.0)
    )


def seconds_at(clock: np.ndarray, seconds: np.ndarray, instant: Instant) -> float:
    """Its time on `seconds`, which may fall between frames, or outside them all."""
    lowest = _lowest(clock)
    reached = int(np.searchsorted(-lowest, -round(instant.clock, 2)))
    # The clock runs in real time, so count from the nearest frame before it, or back from the first.
    before = max(reached - 1, 0)
    time = seconds[before] + lowest[before] - instant.clock
    if 0 < reached < len(seconds):
        time = min(time, seconds[reached])
        if lowest[reached] < instant.clock and before and lowest[before - 1] == lowest[before]:
            time = seconds[reached] - (instant.clock - lowest[reached])  # it had only just been started
    return float(time) + instant.stopped


def row_at(clock: np.ndarray, seconds: np.ndarray, instant: Instant) -> int:
    return int(np.abs(seconds - seconds_at(clock, seconds, instant)).argmin())


def _lowest(clock: np.ndarray) -> np.ndarray:
    """A clock that is set back counts as standing until it has caught up."""
    return np.minimum.accumulate(clock.astype(np.float64).round(2))
