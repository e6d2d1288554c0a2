"""What many runs of one play come to: the points, the shots, and three runs to watch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from qball import court
from qball.simulation.paths import ENDINGS, SHOT, UNFINISHED
from qball.simulation.valuation import Runs

ZONES = ("rim", "mid_range", "three")
RIM_FEET = 8.0  # the league's "less than 8 ft"
RANGE = (10, 90)  # percentiles: eight runs in ten fall between


def shot_zones(xy: np.ndarray) -> np.ndarray:
    """(..., 2) -> (...,) index into `ZONES`."""
    return np.where(court.beyond_arc(xy) > 0, 2, court.rim_distance(xy) >= RIM_FEET)


@dataclass(frozen=True)
class Summary:
    """`table` has a row for each run:

    run, ending (one of `paths.ENDINGS`), seconds, passes, points, worth   as in `Runs`
    slot, x, y, open_feet   who ended it, where, and how far off his nearest defender was
    zone                    one of `ZONES`; "" with no shot
    """

    table: pd.DataFrame
    expected_points: float
    low: float  # with `high`, the `RANGE` of what the runs were worth
    high: float
    margin: float  # other seeds give an `expected_points` within this of the true mean, 19 times in 20
    turnover_share: float  # the clock's running out included
    typical: int  # run numbers
    good: int
    bad: int

    @property
    def shots(self) -> pd.DataFrame:
        return self.table[self.table["ending"] == "shot"]

    def shots_by(self, *columns: str) -> pd.DataFrame:
        """By "slot", "zone" or both, commonest first: `shots`, their `share` of all runs, mean `points`."""
        groups = self.shots.groupby(list(columns))["points"].agg(shots="size", points="mean").reset_index()
        groups["share"] = groups["shots"] / len(self.table)
        return groups.sort_values("shots", ascending=False, kind="stable", ignore_index=True)


def summarise(runs: Runs) -> Summary:
    rows, xy = np.arange(len(runs)), runs.end_xy
    defenders = court.spots_of(runs.xy_at(runs.end_seconds[:, None])[:, 0, 5:])
    zones = np.where(runs.ending == SHOT, shot_zones(xy), len(ZONES))
    table = pd.DataFrame(
        {
            "run": rows,
            "ending": np.take(ENDINGS, runs.ending),
            "seconds": runs.end_seconds,
            "passes": runs.passes,
            "points": runs.points,
            "worth": runs.worth,
            "slot": runs.last_handler,
            "x": xy[:, 0],
            "y": xy[:, 1],
            "open_feet": np.abs(defenders - court.spots_of(xy)[:, None]).min(axis=1),
            "zone": np.take([*ZONES, ""], zones),
        }
    )
    mean, (low, high) = float(runs.worth.mean()), np.percentile(runs.worth, RANGE).tolist()
    by_points = np.lexsort((-runs.end_seconds, runs.points))
    bad, good = (int(by_points[round((len(runs) - 1) * share / 100)]) for share in RANGE)
    return Summary(
        table=table,
        expected_points=mean,
        low=min(low, mean),
        high=max(high, mean),
        margin=1.96 * float(runs.worth.std()) / len(runs) ** 0.5,
        turnover_share=float(runs.risk.mean()),
        typical=_typical(runs, zones),
        good=good,
        bad=bad,
    )


def _typical(runs: Runs, zones: np.ndarray) -> int:
    """Of the runs with the commonest finish (who, and from where), the most central in value and length."""
    kept = np.isin(runs.ending, [SHOT, UNFINISHED])
    finish = runs.last_handler * (len(ZONES) + 1) + zones
    candidates = kept if kept.any() else ~kept
    alike = np.flatnonzero(candidates & (finish == np.bincount(finish[candidates]).argmax()))
    measures = np.column_stack([runs.points, runs.end_seconds, runs.touches])[candidates]
    distance = np.abs(measures - np.median(measures, axis=0)) / (measures.std(axis=0) + 1e-6)
    return int(alike[distance.sum(axis=1)[np.isin(np.flatnonzero(candidates), alike)].argmin()])
