"""Recognised events as arrays, and their names."""

from dataclasses import dataclass

import numpy as np

from qball.arrays import Batch
from qball.game import NOBODY

EVENTS = ("ball_screen", "hand_off", "off_ball_screen", "drive", "post_up", "isolation", "cut", "transition")
COVERAGES = ("over", "under", "switch", "trap")  # what the handler's man did at a ball screen
SCREENER_COVERAGES = ("drop", "hedge")  # what the screener's man did
SCREENER_MOVES = ("roll", "pop")


@dataclass(frozen=True)
class Finds(Batch):
    """A row for each event. Players are slots, 0 to 4, on their own side, or NOBODY. Text may be ""."""

    event: np.ndarray  # one of EVENTS
    frame: np.ndarray  # the key moment, such as the screener's closest approach
    start_frame: np.ndarray
    end_frame: np.ndarray
    player: np.ndarray  # the handler, giver or cutter
    other: np.ndarray  # the screener, the receiver, or the passer to a cutter
    defender: np.ndarray  # their men, as the event began
    other_defender: np.ndarray
    helper: np.ndarray  # the first defender to help on the ball during a drive, post-up or isolation
    coverage: np.ndarray  # one of COVERAGES
    screener_coverage: np.ndarray  # one of SCREENER_COVERAGES
    screener_move: np.ndarray  # one of SCREENER_MOVES

    @classmethod
    def of(cls, event: str, frame: np.ndarray, **known: np.ndarray) -> "Finds":
        """Events of one kind. Columns that are not given are empty."""
        nobody, blank = np.full(len(frame), NOBODY), np.full(len(frame), "")
        empty = dict.fromkeys(("other", "defender", "other_defender", "helper"), nobody)
        empty |= dict.fromkeys(("coverage", "screener_coverage", "screener_move"), blank)
        return cls(event=np.full(len(frame), event), frame=frame, **empty | known)

    def during(self, frames: int, events: tuple[str, ...]) -> np.ndarray:
        """(frames,) whether one of these kinds of event is under way."""
        chosen = np.isin(self.event, events)
        begun = np.bincount(self.start_frame[chosen], minlength=frames + 1)
        return np.cumsum(begun - np.bincount(self.end_frame[chosen] + 1, minlength=frames + 1))[:-1] > 0
