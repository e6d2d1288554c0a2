"""From the scorer's period and clock to frames."""

import numpy as np

from qball.game import Tracking

_PERIOD_SPACING = 10_000.0  # more than any period's seconds, so periods never meet


def timecode(period: np.ndarray | int, game_clock: np.ndarray | float) -> np.ndarray:
    """One number that rises through the game, by one a second of game clock."""
    return np.asarray(period, float) * _PERIOD_SPACING - game_clock


class Clock:
    """Frames are found by rank, so a few wild readings of the clock shift them by only a few."""

    def __init__(self, tracking: Tracking) -> None:
        self.timecode = timecode(tracking.period, tracking.game_clock)
        self._ranked = np.sort(self.timecode)
        self._tracking = tracking

    def last_frame_by(self, moment: np.ndarray | float) -> np.ndarray:
        """The last frame at or before each `timecode` moment; -1 before the first."""
        return np.searchsorted(self._ranked, moment, side="right") - 1

    def tracked_seconds(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """How much game clock is tracked between pairs of `timecode` candidates."""
        tracking = self._tracking
        joined = np.diff(tracking.stretch) == 0
        ticks = np.clip(np.diff(self.timecode), 0, np.diff(tracking.time) * 1.5) * joined
        so_far = np.append(0, np.cumsum(ticks))
        return np.interp(end, self._ranked, so_far) - np.interp(start, self._ranked, so_far)
