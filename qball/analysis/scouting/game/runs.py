"""Runs: spans in which one team scores far more than the other."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from qball.analysis.scouting.game.timeline import Timeline
from qball.game import AWAY, HOME

# A span's strength is its points less twice those allowed, so 9-0, 13-2 and 19-5 are the least of runs.
ANSWER_WEIGHT = 2
LEAST_STRENGTH = 9


def find_runs(timeline: Timeline) -> pd.DataFrame:
    """`Timeline.spans` in order of play, from a run's first points to its last. No two overlap."""
    found = []
    for part in np.unique(timeline.part):
        rows = np.flatnonzero((timeline.part == part) & timeline.points.any(axis=1))
        for side, first, last in _runs(timeline.points, rows):
            found.append((side, first, last, timeline.time[first], timeline.time[last]))
    return timeline.spans(found)


def _runs(points: np.ndarray, rows: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The strongest run among `rows`, with those before it and after it."""
    best, side, first, end = max(_strongest(points[rows], side) for side in (HOME, AWAY))
    if best >= LEAST_STRENGTH:
        yield from _runs(points, rows[:first])
        yield side, rows[first], rows[end - 1]
        yield from _runs(points, rows[end:])


def _strongest(points: np.ndarray, side: int) -> tuple[int, int, int, int]:
    """Its strength, the side, and its slice of (n, 2) `points`; the shortest where two are as strong."""
    total = np.r_[0, np.cumsum(points[:, side] - ANSWER_WEIGHT * points[:, 1 - side])]
    end = int((total - np.minimum.accumulate(total)).argmax())
    first = end - int(total[end::-1].argmin())
    return int(total[end] - total[first]), side, first, end
