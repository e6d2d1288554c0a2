"""A game's events as a season keeps them: a season has close to a million, so their columns are narrow."""

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.plays.events import COVERAGES, EVENTS, SCREENER_COVERAGES, SCREENER_MOVES

_WORDS = {
    "event": EVENTS,
    "coverage": ("", *COVERAGES),
    "screener_coverage": ("", *SCREENER_COVERAGES),
    "screener_move": ("", *SCREENER_MOVES),
}
_PLAYERS = ["player_id", "other_player_id", "defender_id", "other_defender_id", "helper_id"]
_NUMBERS = dict.fromkeys(["possession_id", "period"], np.int16) | {"team_id": np.int64}
_NUMBERS |= dict.fromkeys(["game_clock", "x", "y"], np.float32) | {"frame": np.int32}


def roles(events: pd.DataFrame) -> dict[str, np.ndarray]:
    """`handler_id`, the man whom each event is run for, and `screener_id`, who frees him; 0 for nobody.

    At a hand-off the giver is the screener, as coaches count it.
    """
    player, other = (events[name].to_numpy(np.int64, na_value=0) for name in _PLAYERS[:2])
    hand_off = (events["event"] == "hand_off").to_numpy(bool)
    screen = events["event"].isin(["ball_screen", "off_ball_screen"]).to_numpy(bool)
    return {
        "handler_id": np.where(hand_off, other, player),
        "screener_id": np.select([hand_off, screen], [player, other], 0),
    }


def kept_events(events: pd.DataFrame) -> pa.Table:
    """`Plays.events` with its `roles`, less its start, end and time. Nobody is 0, not missing."""
    columns = {name: events[name].to_numpy(kind) for name, kind in _NUMBERS.items()}
    players = {name: events[name].to_numpy(np.int64, na_value=0) for name in _PLAYERS} | roles(events)
    columns |= {name: ids.astype(np.int32) for name, ids in players.items()}
    for name, words in _WORDS.items():
        codes = pd.Index(words).get_indexer(events[name]).astype(np.int8)
        columns[name] = pa.DictionaryArray.from_arrays(codes, list(words))
    return pa.table(columns)
