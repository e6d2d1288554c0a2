"""Similar possessions: the nearest situations in the library, and how they ended."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.similar.situations import nearest
from qball.scene import Scene, Scenes

if TYPE_CHECKING:  # a season holds situations, so it imports this package
    from qball.analysis.season import Snapshot


def similar_possessions(
    scene: Scene, snapshot: Snapshot, count: int = 30, exclude: tuple[str, int] | None = None
) -> pd.DataFrame:
    """Rows of `Snapshot.possessions`, nearest first, with the `game_clock` and `feet` of the nearest frame.

    `exclude` is the (game_id, possession_id) that the scene comes from. Only scored games are searched.
    """
    possessions = snapshot.possessions
    if not snapshot.scores:
        return possessions.iloc[:0].assign(game_clock=0.0, feet=0.0)
    game_ids = list(snapshot.scores)
    situations = pa.concat_tables(scores.situations for scores in snapshot.scores.values())
    rows, feet = nearest(Scenes.of([scene]), situations)

    starts = np.cumsum([0] + [len(scores.situations) for scores in snapshot.scores.values()])
    games = np.searchsorted(starts, rows, side="right") - 1
    first_rows = dict(zip(snapshot.tables, np.cumsum([0, *map(len, snapshot.tables.values())]), strict=False))
    found: dict[int, tuple[float, float]] = {}
    for row, game, distance in zip(
        (rows - starts[games]).tolist(), games.tolist(), feet.tolist(), strict=True
    ):
        frames = snapshot.scores[game_ids[game]].situations
        possession_id = frames["possession_id"][row].as_py()
        if (game_ids[game], possession_id) != exclude:
            clock = round(frames["game_clock"][row].as_py(), 2)
            found.setdefault(first_rows[game_ids[game]] + possession_id, (clock, distance))
        if len(found) == count:
            break
    clocks, distances = np.array(list(found.values())).reshape(-1, 2).T
    return possessions.iloc[list(found)].assign(game_clock=clocks, feet=distances)
