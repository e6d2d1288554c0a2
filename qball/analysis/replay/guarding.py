"""Who guards whom in a clip, as a court draws it."""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.analysis.replay import Clip
from qball.game import NOBODY

_SWITCH_SECONDS = 1.5  # for which a switch stands out


@dataclass(frozen=True)
class Guarding:
    """A defender is his slot among the ten, 5 to 9, or NOBODY."""

    defenders: np.ndarray  # (n, 5) each attacker's man
    switched: np.ndarray  # (n, 5) bool: that man has just traded attackers with a teammate
    helper: np.ndarray  # (n,) who has left his man to help on the ball


def guarding(clip: Clip) -> Guarding:
    """There are none once the possession has ended. Picking up a man in the back court is no switch."""
    rows = np.arange(len(clip.frames))
    men = np.full((len(rows), 5), NOBODY) if clip.defenders is None else clip.defenders
    helper = np.full(len(rows), NOBODY) if clip.helper is None else clip.helper
    switched = np.zeros(men.shape, bool)
    set_up = (clip.xy[:, :5, 0] < court.HALF_COURT) & (clip.ball[:, :1] < court.HALF_COURT)
    for row in np.flatnonzero((men[1:] != men[:-1]).any(axis=1) & ~clip.cut[1:]) + 1:
        before, now = men[row - 1], men[row]
        traded = (before[:, None] == now) & (now[:, None] == before) & (before != now) & set_up[row]
        shown = (rows >= row) & (clip.seconds <= clip.seconds[row] + _SWITCH_SECONDS)
        switched[shown] |= (men[shown] == now) & traded.any(axis=0) & traded.any(axis=1)
    men, helper = (np.where(slots == NOBODY, NOBODY, slots + 5) for slots in (men, helper))
    return Guarding(men, switched, np.where(clip.handler == NOBODY, NOBODY, helper))
