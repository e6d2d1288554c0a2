"""What many runs of one play against one defense come to: its commonest shot, and a run to watch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.analysis.decisions import spot_names
from qball.plays.events import recognise
from qball.scene import BEAT_SECONDS
from qball.simulation.paths import Paths, beats_in
from qball.simulation.play import Coverage, Play
from qball.simulation.summary import Summary, summarise
from qball.simulation.valuation import Runs
from qball.training.movement_data import coverage_names

_CLEAR_POINTS = 0.03  # a smaller gap is no reason to change a play, however sure it is


@dataclass(frozen=True)
class Outcome:
    """One play against one defense, and its commonest shot."""

    play: Play
    runs: Runs
    summary: Summary
    shooter: int
    spot: str  # one of `decisions.SPOTS`; "" where no run gets a shot
    share: float  # of the runs in which he takes it from there
    open_feet: float  # from his nearest defender, at the median
    typical: int  # a run with that shot, to watch
    covered_share: float  # of the runs in which the recogniser sees the coverage that was asked for

    @classmethod
    def of(cls, play: Play, runs: Runs) -> Outcome:
        summary, xy = summarise(runs), runs.end_xy
        table = summary.table.assign(spot=spot_names(xy, court.beyond_arc(xy) > 0))
        shots, covered = table[table["ending"] == "shot"], shows_coverage(play.coverage, runs)
        if shots.empty:
            last = int(runs.last_handler[summary.typical])
            return cls(play, runs, summary, last, "", 0.0, 0.0, summary.typical, float(covered.mean()))
        (shooter, spot), alike = max(shots.groupby(["slot", "spot"]), key=lambda group: len(group[1]))
        open_feet, rows = float(alike["open_feet"].median()), alike["run"].to_numpy()
        # The one whose defenders stray least from where they usually are, and leave the usual room.
        defense = court.spots_of(runs.xy[rows, : beats_in(play.given_seconds) + 1, 5:])
        strays = np.abs(defense - defense.mean(axis=0)).mean(axis=(1, 2))
        strays += np.abs(alike["open_feet"].to_numpy() - open_feet) / 2
        typical, share = int(rows[np.lexsort((strays, ~covered[rows]))[0]]), len(alike) / len(table)
        return cls(play, runs, summary, int(shooter), spot, share, open_feet, typical, float(covered.mean()))

    @property
    def points(self) -> float:
        return self.summary.expected_points

    def beats(self, other: Outcome) -> bool:
        """Whether it is clearly worth more. Their runs are paired, since they share their random numbers."""
        gaps = self.runs.worth - other.runs.worth
        return bool(gaps.mean() > max(_CLEAR_POINTS, 1.96 * gaps.std() / len(gaps) ** 0.5))


def shows_coverage(coverage: Coverage | None, runs: Paths) -> np.ndarray:
    """(r,) whether the recogniser names this coverage for a ball screen of each run."""
    if coverage is None:
        return np.ones(len(runs), bool)
    beats = np.arange(runs.xy.shape[1]) * BEAT_SECONDS + np.zeros((len(runs), 1))
    played = np.arange(beats.shape[1]) <= runs.steps[:, None]
    xy, run = runs.xy[played], played.nonzero()[0]
    ball, handler = runs.ball_at(beats)[played], runs.handler_at(beats)[played]
    events = recognise(beats[played], xy[:, :5], xy[:, 5:], ball, handler, run).events
    named = coverage_names(events.coverage, events.screener_coverage) == coverage
    return np.isin(np.arange(len(runs)), run[events.frame[named & (events.event == "ball_screen")]])
