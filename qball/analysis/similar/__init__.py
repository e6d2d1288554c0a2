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
    scene: Scene,
    snapshot: Snapshot,
    count: int = 30,
    exclude: tuple[str, int] | None = None,
    among: np.ndarray | None = None,
) -> pd.DataFrame:
    """Rows of `Snapshot.possessions`, nearest first, with the `game_clock` and `feet` of the nearest frame.

    `exclude` is the (game_id, possession_id) that the scene comes from. `among` marks the possessions to
    search, as `find.matches` does. Only scored games are searched.
    """
    possessions = snapshot.possessions
    allowed = np.ones(len(possessions), bool) if among is None else among.copy()
    if exclude:
        allowed[(possessions["game_id"] == exclude[0]) & (possessions["possession_id"] == exclude[1])] = False
    if not snapshot.scores:
        return possessions.iloc[:0].assign(game_clock=0.0, feet=0.0)
    situations, owner = joined_situations(snapshot)
    rows, feet = nearest(Scenes.of([scene]), situations, None if among is None else allowed[owner])
    rows, feet = rows[allowed[owner[rows]]], feet[allowed[owner[rows]]]
    best = np.sort(np.unique(owner[rows], return_index=True)[1])[:count]
    clocks = [round(situations["game_clock"][row].as_py(), 2) for row in rows[best].tolist()]
    return possessions.iloc[owner[rows[best]]].assign(
        game_clock=np.array(clocks), feet=feet[best].astype(float)
    )


def joined_situations(snapshot: Snapshot) -> tuple[pa.Table, np.ndarray]:
    """Those of every scored game, and the row of each one's possession in `Snapshot.possessions`."""
    tables = [scores.situations for scores in snapshot.scores.values()]
    situations = pa.concat_tables(tables)
    first_rows = np.array([snapshot.first_rows[game_id] for game_id in snapshot.scores], np.int32)
    owner = np.repeat(first_rows, list(map(len, tables))) + situations["possession_id"].to_numpy()
    return situations, owner
