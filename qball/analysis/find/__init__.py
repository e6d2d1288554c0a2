"""Find possessions across the library."""

from dataclasses import replace
from typing import Literal
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from qball.analysis.find.filters import OVERTIME, RESULTS, SHOTS, Filter
from qball.analysis.find.matching import matching_events, matching_possessions, recent_games
from qball.analysis.links import to_query
from qball.analysis.replay.untracked import ENDINGS, stops_early
from qball.analysis.season import Snapshot
from qball.errors import InputError

__all__ = ["OVERTIME", "RESULTS", "SHOTS", "Filter", "Order", "find", "find_link", "matches", "recent_games"]

Order = Literal["played", "highest", "lowest", "costliest"]
_SORTS = {"highest": ("value", -1), "lowest": ("value", 1), "costliest": ("points_left", -1)}
_LEAD_SECONDS = 1.9  # under `moments.NEAR_SECONDS`, so a gap before the event is not reported as untracked
# The play-by-play cannot tell whether an untracked play meets these.
_AT_THE_ENDING = ("defender_id", "zones", "openness", "shot_clock")
_NEED_TRACKING = (
    *_AT_THE_ENDING,
    "matchup_id",
    "on_court",
    "on_defense",
    "on_floor",
    "margin",
    "second_chance",
)


def find(games: Snapshot | pd.DataFrame, wanted: Filter, order: Order = "played") -> pd.DataFrame:
    """The rows of `Snapshot.possessions` that match, each once. Those with no value yet sort last.

    Where an event is asked for, `event_row` is the row in `Snapshot.events` of each one's first that matches.
    The possessions alone will do in place of the snapshot, but for events and recent games.
    """
    possessions = games.possessions if isinstance(games, Snapshot) else games
    keep, event_rows = matches(games, wanted)
    rows = np.flatnonzero(keep)
    if order in _SORTS:
        column, sign = _SORTS[order]
        values = ending_value(possessions) if column == "value" else possessions[column]
        rows = rows[np.argsort(sign * values.to_numpy(float)[rows], kind="stable")]
    found = possessions.iloc[rows]
    return found if event_rows is None else found.assign(event_row=event_rows[rows])


def matches(games: Snapshot | pd.DataFrame, wanted: Filter) -> tuple[np.ndarray, np.ndarray | None]:
    """For each possession, whether it matches; and its `event_row`, where an event is asked for."""
    if not isinstance(games, Snapshot):
        if wanted.asks_for_event or wanted.recent:
            raise InputError("To search by action or recent games, pass the snapshot, not its possessions.")
        return matching_possessions(games, wanted), None
    keep = matching_possessions(games.possessions, wanted)
    if wanted.recent:
        keep &= games.possessions["game_id"].isin(recent_games(games, wanted)).to_numpy()
    if not wanted.asks_for_event:
        return keep, None
    events = np.flatnonzero(matching_events(games.events, wanted))
    rows, first = np.unique(games.events["row"].to_numpy()[events], return_index=True)
    event_rows = np.full(len(keep), -1)
    event_rows[rows] = events[first]
    return keep & (event_rows >= 0), event_rows


def find_link(wanted: Filter, order: Order = "played") -> str:
    """The address, within the app, at which Replay plays what `find` finds."""
    query = {"panel": "Find"} | to_query(wanted) | ({} if order == "played" else {"sort": order})
    return f"./?{urlencode(query)}"


def opening_clocks(found: pd.DataFrame, events: pd.DataFrame | None) -> np.ndarray:
    """Where each of `find`'s rows starts to play: just before its event, if it was found by one."""
    start = found["start_clock"].to_numpy()
    if events is None:
        return start
    clock = events["game_clock"].to_numpy()[found["event_row"].to_numpy()].astype(float)
    return np.minimum(clock + _LEAD_SECONDS, start).round(2)


def ending_value(possessions: pd.DataFrame) -> pd.Series:
    """Expected points as the shot, foul or turnover came: what the court shows then. NaN if untracked."""
    return possessions["value"].where(possessions["ending"].isin(ENDINGS) & ~stops_early(possessions))


def is_unsure(wanted: Filter) -> bool:
    """Whether the plays of `left_out` only may match."""
    return bool(wanted.changed(*_NEED_TRACKING))


def left_out(possessions: pd.DataFrame, unreplayed: pd.DataFrame, wanted: Filter) -> pd.DataFrame:
    """The logged plays that `find` misses for want of tracking. `unreplayed` is `untracked.unreplayed`.

    None is counted where the play-by-play says too little to guess by: for events, roles and chosen plays.
    `recent` is not applied.
    """
    has_role = wanted.player_id is not None and wanted.role not in ("", "shooter")
    if wanted.asks_for_event or wanted.possession_ids or has_role:
        return unreplayed.iloc[:0]

    def without(*names: str) -> Filter:
        return replace(wanted, recent=None, **{name: getattr(Filter, name) for name in names})

    missed = find(unreplayed, without(*_NEED_TRACKING))
    if not (at_the_ending := wanted.changed(*_AT_THE_ENDING)):
        return missed
    unseen = find(possessions[stops_early(possessions)], without(*at_the_ending))
    return pd.concat([missed, unseen[missed.columns]], ignore_index=True)
