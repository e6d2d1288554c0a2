"""Find the frames that belong to a play-by-play row's period and clock."""

import numpy as np

from qball.game import Tracking

_PERIOD_SPACING = 10_000.0  # longer than any period, so that the end of one is far from the next


def timecode(period: np.ndarray | int, game_clock: np.ndarray | float) -> np.ndarray:
    """Period and clock as one rising number of seconds. Unlike `league.elapsed`, periods do not adjoin."""
    return np.asarray(period, float) * _PERIOD_SPACING - game_clock


class Clock:
    """Looks frames up in the sorted timecodes, so a few wrong clock readings shift a result only slightly."""

    def __init__(self, tracking: Tracking) -> None:
        self.timecode = timecode(tracking.period, tracking.game_clock)
        self._ranked = np.sort(self.timecode)
        self._tracking = tracking

    def last_frame_by(self, timecodes: np.ndarray | float) -> np.ndarray:
        """The last frame at or before each `timecode`; -1 before the first."""
        return np.searchsorted(self._ranked, timecodes, side="right") - 1

    def tracked_seconds(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """How much game clock is tracked between pairs of timecodes."""
        tracking = self._tracking
        joined = np.diff(tracking.stretch) == 0
        ticks = np.clip(np.diff(self.timecode), 0, np.diff(tracking.time) * 1.5) * joined
        so_far = np.append(0, np.cumsum(ticks))
        return np.interp(end, self._ranked, so_far) - np.interp(start, self._ranked, so_far)
