"""Sums over a set of plays, and the rates and 95% intervals that follow from them."""

from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from qball.analysis.rankings.shrinkage import Z_95

# A few plays can agree by chance, so their variance is mixed with this many plays of the league's.
_PRIOR_PLAYS = 40
_POINTS_VARIANCE, _EARNED_VARIANCE = 1.3, 0.25
_MOST_POINTS = 3.0  # that any kind of play could average


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def compared(self, other: "Estimate") -> int:
        """1 or -1 where it is above or below `other` by more than chance explains, and otherwise 0."""
        gap = self.value - other.value
        ends = (self.low, other.high) if gap > 0 else (self.high, other.low)
        margin = sqrt((ends[0] - self.value) ** 2 + (ends[1] - other.value) ** 2)  # Newcombe's, for shares
        return int(np.sign(gap)) if abs(gap) > margin else 0


class Tally(NamedTuple):
    """`plays` is what Find lists. The sums of points are over the `known` ones."""

    plays: int = 0
    scored: int = 0  # in games that the model has scored, where lineups and shots' spots are known
    known: int = 0  # with a result in the play-by-play, other than an intentional foul
    valued: int = 0  # known and scored
    possessions: int = 0  # known, and not a second chance
    made: int = 0
    points: float = 0.0
    points_squared: float = 0.0
    earned: float = 0.0
    earned_squared: float = 0.0

    @property
    def points_per_play(self) -> Estimate | None:
        return _mean(self.points, self.points_squared, self.known, _POINTS_VARIANCE) if self.known else None

    @property
    def earned_per_play(self) -> Estimate | None:
        """None unless it covers the same plays as the real points."""
        if not 0 < self.valued == self.known:
            return None
        return _mean(self.earned, self.earned_squared, self.valued, _EARNED_VARIANCE)


def tally_terms(plays: pd.DataFrame, scored: np.ndarray) -> np.ndarray:
    """(plays, fields of `Tally`) what each row of `Snapshot.possessions` adds to a tally."""
    points = plays["points"].to_numpy(float)
    known = ~np.isnan(points) & ~_is_true(plays, "intentional")
    points, valued = np.where(known, points, 0), known & scored
    # An untracked shot has no quality. Leaving it out would keep its team's turnovers, and so lower the mean.
    expected = plays["expected_points"].to_numpy(float)
    earned = np.where(np.isnan(expected), points, expected) * valued
    first_chance = known & ~_is_true(plays, "second_chance")
    made = known & (plays["field_goal_points"].to_numpy() > 0)
    counts = [np.ones(len(plays)), scored, known, valued, first_chance, made]
    return np.column_stack([*counts, points, points**2, earned, earned**2])


def tally_of(sums: np.ndarray) -> Tally:
    """From the sum of some rows of `tally_terms`."""
    return Tally._make([*sums[:6].astype(int).tolist(), *sums[6:].round(2).tolist()])


def share(count: int, total: int) -> Estimate | None:
    """With Wilson's interval, which holds for few plays and for shares near 0 or 1."""
    if not total:
        return None
    rate, extra = count / total, Z_95**2 / total
    centre = (rate + extra / 2) / (1 + extra)
    margin = Z_95 * sqrt(rate * (1 - rate) / total + extra / total / 4) / (1 + extra)
    return Estimate(rate, min(max(centre - margin, 0), rate), max(min(centre + margin, 1), rate))


def _mean(total: float, squares: float, count: int, usual_variance: float) -> Estimate:
    mean, spread = total / count, max(squares - total**2 / count, 0)
    margin = Z_95 * sqrt((spread + _PRIOR_PLAYS * usual_variance) / (count - 1 + _PRIOR_PLAYS) / count)
    return Estimate(mean, max(mean - margin, 0), min(mean + margin, max(mean, _MOST_POINTS)))


def _is_true(plays: pd.DataFrame, column: str) -> np.ndarray:
    """Such a column is empty, or absent, until a game is scored."""
    return plays[column].eq(True).to_numpy(bool) if column in plays else np.zeros(len(plays), bool)
