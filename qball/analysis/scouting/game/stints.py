"""Stints: one five's unbroken time on the floor, and one player's."""

from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from qball.analysis.scouting.game.timeline import Timeline
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.lineups import UNKNOWN
from qball.game import AWAY, HOME

TOTALS = ["seconds", "points", "opponent_points"]


def find_stints(timeline: Timeline, fives: np.ndarray) -> pd.DataFrame:
    """`Timeline.spans` with their `LINEUP`, the away side's first. `fives` is that of `Lineups`.

    A five that stands only between two substitutions, or only for a free throw, has no stint.
    """
    counts = (timeline.until > timeline.since) | timeline.points.any(axis=1)
    found: list[tuple[int, int, int, float, float]] = []
    for side in (AWAY, HOME):
        before = None
        for (part, *five), group in groupby(
            enumerate(np.c_[timeline.part, fives[:, side]].tolist()), itemgetter(1)
        ):
            rows = [row for row, _ in group]
            if counts[rows].any():
                first = found.pop()[1] if (part, five) == before else rows[0]
                found.append((side, first, rows[-1], timeline.since[first], timeline.until[rows[-1]]))
                before = part, five
    table = timeline.spans(found)
    table[LINEUP] = fives[table["first_row"], table["side"]]
    return table


def player_stints(stints: pd.DataFrame) -> pd.DataFrame:
    """A row for each player's unbroken time on the floor: `player_id`, `side`, its bounds, and `TOTALS`."""
    rows = stints.melt(stints.columns.drop(LINEUP), value_name="player_id", ignore_index=False)
    rows = rows[rows["player_id"] != UNKNOWN].rename_axis("stint").sort_values(["player_id", "stint"])
    back = (rows["player_id"] != rows["player_id"].shift()) | (rows["start"] != rows["end"].shift())
    how = dict.fromkeys(["player_id", "side", "first_row", "start", "period", "game_clock"], "first")
    how |= dict.fromkeys(["last_row", "end"], "last") | dict.fromkeys(TOTALS, "sum")
    return rows.groupby(back.cumsum().to_numpy()).agg(how).reset_index(drop=True)
