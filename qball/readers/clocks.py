"""Clean the game clock and the shot clock, and measure the time between frames."""

import numpy as np

from qball.arrays import runs_between
from qball.errors import InputError
from qball.league import SHOT_CLOCK_SECONDS, elapsed

SPORTVU_FRAME_SECONDS = 0.04
MAX_FRAME_SECONDS = 1.1  # any coarser, and whole passes fall between frames
JUMP_SECONDS = 3.0  # the clock's ordinary corrections are under a second
_GLITCH_FRAMES = 75  # a wrong reading lasts at most this long, unless the clock is also stopped
_STALL_SECONDS = 0.4  # a running clock can stand or step back this long
_STUCK_SECONDS = 3.0  # a shot clock that stands this long in live play is stuck
_RESET_WAIT_SECONDS = 8.0  # but it does wait on 24 until someone has the ball


def repair_clock(period: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """The game clock, with brief readings that fit neither neighbour filled in from those."""
    first, last = runs_between((np.abs(np.diff(clock)) > JUMP_SECONDS) | (np.diff(period) != 0))
    clock = clock.copy()
    for start, end in zip(first[1:-1], last[1:-1], strict=True):
        before, after = clock[start - 1], clock[end + 1]
        in_order = before + JUMP_SECONDS >= clock[start] >= after - JUMP_SECONDS
        brief = end - start < _GLITCH_FRAMES or clock[start] == clock[end]
        if brief and not in_order and period[start - 1] == period[end + 1] and after <= before + JUMP_SECONDS:
            joined = before - after <= (end - start + 2) * MAX_FRAME_SECONDS and clock[start] != after
            clock[start : end + 1] = np.linspace(before, after, end - start + 3)[1:-1] if joined else after
    return clock


def frame_seconds(clock: np.ndarray, wall_seconds: np.ndarray | None) -> float:
    """The usual time from one frame to the next."""
    steps = -np.diff(clock) if wall_seconds is None else np.diff(wall_seconds)
    if not (steps > 0).any():
        return SPORTVU_FRAME_SECONDS
    usual = max(round(float(np.median(steps[steps > 0])), 3), 0.001)
    if usual > MAX_FRAME_SECONDS:
        raise InputError(f"its frames are {usual:.3g} s apart, too far to follow the ball.")
    if wall_seconds is None and usual > 2 * SPORTVU_FRAME_SECONDS and (steps == 0).mean() > 0.7:
        raise InputError("its game clock has lost its decimals, so its frames cannot be timed.")
    return usual


def time_from_clock(period: np.ndarray, clock: np.ndarray, usual: float) -> np.ndarray:
    """Seconds since the first frame, where there is no wall clock: a frame a step, or more across a gap."""
    fall = np.diff(elapsed(period, clock))
    return np.r_[0.0, np.cumsum(np.where(fall > 1.6 * usual, fall, usual))]


def running(clock: np.ndarray, time: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """(n,) whether the game clock runs into or out of each frame."""
    if len(clock) < 2:
        return np.zeros(len(clock), bool)
    joined = np.diff(stretch) == 0
    falls = (np.diff(clock) < 0) & joined
    first, last = runs_between((falls[1:] != falls[:-1]) | (joined[1:] != joined[:-1]))
    padded = np.r_[False, falls, False]
    stall = joined[first] & padded[first] & padded[last + 2] & (time[last + 1] - time[first] < _STALL_SECONDS)
    steps = falls | np.repeat(stall, last - first + 1)
    return np.r_[steps, False] | np.r_[False, steps]


def trusted_shot_clock(shot_clock: np.ndarray, clock: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """The shot clock, NaN where it is impossible or stands while the game clock runs. Zero stays zero."""
    first, last = runs_between((shot_clock[1:] != shot_clock[:-1]) | (np.diff(stretch) != 0))
    limit = np.where(shot_clock[first] == SHOT_CLOCK_SECONDS, _RESET_WAIT_SECONDS, _STUCK_SECONDS)
    stuck = np.repeat(clock[first] - clock[last] > limit, last - first + 1)
    stuck |= (shot_clock == SHOT_CLOCK_SECONDS) & (clock < SHOT_CLOCK_SECONDS)  # switched off, showing 24
    return np.where(~stuck & (shot_clock >= 0) & (shot_clock <= SHOT_CLOCK_SECONDS), shot_clock, np.nan)
