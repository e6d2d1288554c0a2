"""A list of plays beside the court. A click opens one; next and previous then follow the list."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import pandas as pd
import streamlit as st

from dashboard import shell
from dashboard.court.mounting import component, kit
from dashboard.moments import Moment
from dashboard.replaying import Viewer
from qball.analysis.wording import when
from qball.demo import DEMO_GAME_ID
from qball.library.store import GameInfo

LISTED = "panel_listed"  # in the session state: the (game_id, possession_id) of each play on show


@dataclass(frozen=True)
class Row:
    moment: Moment | None  # None where it cannot be opened
    possession_id: int | None
    team_id: int
    when: str
    text: str
    figure: str = ""
    note: str = ""
    curve: list[float] = field(default_factory=list)


def games_by_id() -> dict[str, GameInfo]:
    return {info.game_id: info for info in shell.library().games()}


def where(game_id: str, team_id: int, games: Mapping[str, GameInfo]) -> str:
    """A game from one team's side, as in "at LAC, 11/19"."""
    if game_id == DEMO_GAME_ID or game_id not in games:
        return "scripted demo" if game_id == DEMO_GAME_ID else f"game {game_id}"
    home, away = games[game_id].teams
    opponent = f"v {away.abbreviation}" if home.team_id == team_id else f"at {home.abbreviation}"
    return ", ".join(filter(None, (opponent, games[game_id].date[5:].replace("-", "/"))))


def possession_rows(found: pd.DataFrame) -> list[Row]:
    """Rows of `Snapshot.possessions`, each playing from its start."""
    games = games_by_id()
    return [
        Row(
            Moment(row.game_id, row.period, row.start_clock, playing=True),
            row.possession_id,
            row.team_id,
            f"{when(row.period, row.end_clock)} · {where(row.game_id, row.team_id, games)}",
            row.description,
            figure="" if pd.isna(row.value) else f"{row.value:.2f}",
            curve=[level / 100 for level in row.curve] if isinstance(row.curve, bytes) else [],
        )
        for row in found.itertuples()
    ]


def open_row(viewer: Viewer, rows: Sequence[Row], index: int) -> None:
    moments = [replace(row.moment, motion=viewer.playhead.motion) for row in rows if row.moment]
    viewer.open(moments, sum(row.moment is not None for row in rows[:index]))
    viewer.queue = moments  # even one play is a list, which ends with it


def show(
    viewer: Viewer,
    name: str,
    rows: Sequence[Row],
    topic: object,
    actions: Mapping[str, Callable[[int], object]] | None = None,
    hint: str = "",
) -> None:
    """`topic` changes when the list is another one, and `hint` says what the rows' figures are.

    `actions` may replace "open", and add "more", or all of "note", "up", "down" and "remove".
    """
    key = f"plays_{name}"
    handlers = {"open": lambda index: open_row(viewer, rows, index), **(actions or {})}
    version = zlib.crc32(repr([(row.moment, row.when, row.text) for row in rows]).encode())

    def on_pick() -> None:
        pick: dict[str, Any] = st.session_state[key].get("pick") or {}
        # A second quick click may have been aimed at the list as it was before the first.
        if (
            pick.get("of") == version
            and pick.get("action") in handlers
            and pick.get("index") in range(len(rows))
        ):
            handlers[pick["action"]](pick["index"])

    shown = [
        {"kit": kit(row.team_id), "missing": row.moment is None}
        | {name: getattr(row, name) for name in ("when", "text", "figure", "note", "curve")}
        for row in rows
    ]
    data = {
        "name": name,
        "rows": msgspec.json.encode(shown).decode(),
        "topic": str(topic),
        "version": version,
    }
    data |= {
        "current": current(viewer, rows),
        "more": "more" in handlers,
        "editable": "remove" in handlers,
        "hint": hint,
    }
    component("plays", "plays.css")(key=key, data=data, on_pick_change=on_pick)
    plays = [
        (row.moment.game_id, row.possession_id)
        for row in rows
        if row.moment and row.possession_id is not None
    ]
    st.session_state[LISTED] = list(dict.fromkeys(plays))


def current(viewer: Viewer, rows: Sequence[Row]) -> int:
    """The row that the court is on, or -1."""
    playhead = viewer.playhead
    queued = viewer.queue and replace(viewer.queue[viewer.place], motion=True)
    for index, row in enumerate(rows):
        if queued and row.moment == queued:
            return index
    here = (playhead.game.game_id, playhead.possession_id)
    return next(
        (i for i, row in enumerate(rows) if row.moment and (row.moment.game_id, row.possession_id) == here),
        -1,
    )
