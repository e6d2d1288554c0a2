"""A game's events as a season keeps them: a season has close to a million, so their columns are narrow."""

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.telling.facts import roles
from qball.plays.events import COVERAGES, EVENTS, SCREENER_COVERAGES, SCREENER_MOVES

_WORDS = {
    "event": EVENTS,
    "coverage": ("", *COVERAGES),
    "screener_coverage": ("", *SCREENER_COVERAGES),
    "screener_move": ("", *SCREENER_MOVES),
}
_PLAYERS = ["player_id", "other_player_id", "defender_id", "other_defender_id", "helper_id"]
_NUMBERS: dict[str, type] = dict.fromkeys(["possession_id", "period"], np.int16) | {"team_id": np.int64}
_NUMBERS |= dict.fromkeys(["game_clock", "x", "y"], np.float32) | {"frame": np.int32}


def kept_events(events: pd.DataFrame) -> pa.Table:
    """`Plays.events` with its `roles`, less its start, end and time. Nobody is 0, not missing."""
    columns = {name: events[name].to_numpy(kind) for name, kind in _NUMBERS.items()}
    players = {name: events[name].to_numpy(np.int64, na_value=0) for name in _PLAYERS}
    players |= roles(events["event"], players["player_id"], players["other_player_id"])
    columns |= {name: ids.astype(np.int32) for name, ids in players.items()}
    for name, words in _WORDS.items():
        codes = pd.Index(words).get_indexer(events[name]).astype(np.int8)
        columns[name] = pa.DictionaryArray.from_arrays(codes, list(words))
    return pa.table(columns)
