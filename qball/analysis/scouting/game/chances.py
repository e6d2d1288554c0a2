"""Whether a margin came from the chances that the teams got, or from making them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from qball.analysis.scouting.document import Figure
from qball.analysis.scouting.game.facts import GameFacts
from qball.analysis.scouting.game.words import Words
from qball.analysis.wording import counted

TRACKED_SHARE = 0.75  # with less of a team's plays tracked, the rest could tell another story


@dataclass(frozen=True)
class Chances:
    """One side's plays in some periods, without its intentional fouls."""

    plays: int
    tracked: pd.DataFrame  # the rows of `logged_plays` that have `expected_points`

    @classmethod
    def of(cls, facts: GameFacts, side: int, periods: Sequence[int]) -> "Chances":
        logged = facts.logged
        own = logged[(logged["side"] == side) & logged["period"].isin(periods) & ~logged["intentional"]]
        return cls(len(own), own.dropna(subset="expected_points"))

    @property
    def is_known(self) -> bool:
        return len(self.tracked) >= TRACKED_SHARE * self.plays > 0

    @property
    def points(self) -> int:
        return int(self.tracked["points"].sum())

    @property
    def expected(self) -> float:
        return float(self.tracked["expected_points"].sum())

    @property
    def making(self) -> float:
        return self.points - self.expected

    @property
    def worth(self) -> float:
        """`expected`, for all its plays: the two sides have not lost the same number to the cameras."""
        return self.expected * self.plays / len(self.tracked)

    def figure(self, words: Words) -> Figure:
        return words.figure(f"{counted(self.points, 'point')} on {self.expected:.0f} expected", self.tracked)
