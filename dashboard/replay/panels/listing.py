"""A list of plays beside the court. A click opens one; next and previous then follow the list."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.components.mounting import mount
from dashboard.jobs import scoring
from dashboard.replay.state import Reread, Viewer
from qball.analysis.find import ending_value, opening_clocks
from qball.analysis.replay.moments import Moment
from qball.analysis.replay.untracked import stops_early
from qball.analysis.telling import named
from qball.analysis.telling.phrases import event_words
from qball.analysis.wording import nickname
from qball.demo import DEMO_GAME_ID
from qball.figures.tokens import kit
from qball.league import team, when
from qball.library.markup import SavedDecision
from qball.library.saved import MAX_ITEMS
from qball.library.store import GameInfo

LISTED = "panel_listed"  # in the session state: every row of the list beside the court, shown or not
PAGE = 40
STOPS_EARLY = "Its ending is not tracked"
_NOTE_LETTERS = 200  # but for the row on the court: a thousand whole notes are too much for one message

Listed = tuple[str, int, SavedDecision | None]  # a game, a possession, and the decision in it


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
    decision: SavedDecision | None = None  # what a playlist keeps of it, besides its possession


@dataclass(frozen=True)
class Rows(Sequence[Row]):
    """A table as a list whose rows are made only when they are read: a season has 120,000."""

    table: pd.DataFrame
    row: Callable[[Any], Row]  # from one of `table.itertuples()`
    moment: Callable[[Any], Moment] | None = None  # that row's, where the whole row is much slower to make

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, self.table.itertuples())

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, table=self.table.iloc[index])
        return self.row(next(self.table.iloc[[index]].itertuples()))


def games_by_id() -> dict[str, GameInfo]:
    return {info.game_id: info for info in shell.library().games()}


def where(game_id: str, team_id: int, games: Mapping[str, GameInfo]) -> str:
    """A game from one team's side, as in "at LAC, 11/19"."""
    if game_id == DEMO_GAME_ID or game_id not in games:
        return "scripted demo" if game_id == DEMO_GAME_ID else f"game {game_id}"
    home, away = games[game_id].teams
    opponent = f"v {away.abbreviation}" if home.team_id == team_id else f"at {home.abbreviation}"
    return ", ".join(filter(None, (opponent, games[game_id].date[5:].replace("-", "/"))))


def possession_rows(found: pd.DataFrame, events: pd.DataFrame | None = None) -> Rows:
    """Rows of `Snapshot.possessions`, each told by its story and playing from its start.

    One that `find` found by one of `events` is told by that, and plays from just before it.
    """
    games, names = games_by_id(), scoring.season().namer()
    teams = {team.team_id: team for info in games.values() for team in info.teams}

    def moment(row: Any) -> Moment:
        return Moment(row.game_id, row.period, row.opening_clock, playing=True)

    def listed(row: Any) -> Row:
        clock, name = row.end_clock, names(row.game_id)
        text = named(row.story, name) if isinstance(row.story, str) else row.description
        if events is not None:
            event, defense = events.iloc[row.event_row], teams.get(row.defense_team_id)
            clock = event.game_clock
            text = event_words(event, name, nickname(defense or team(row.defense_team_id)), in_full=True)
        notes = [row.description] * (text != row.description) + [STOPS_EARLY] * row.stops_early
        return Row(
            moment(row),
            row.possession_id,
            row.team_id,
            f"{when(row.period, clock)} · {where(row.game_id, row.team_id, games)}",
            text,
            figure="" if pd.isna(row.value) else f"{row.value:.2f}{' lost' * (row.ending == 'turnover')}",
            note="\n".join(notes),
            curve=[level / 100 for level in row.curve] if isinstance(row.curve, bytes) else [],
        )

    shown = {"value": ending_value(found), "stops_early": stops_early(found)}
    return Rows(found.assign(**shown, opening_clock=opening_clocks(found, events)), listed, moment)


def plays_of(rows: Sequence[Row]) -> list[Listed]:
    """Each play or decision once, up to one more than a playlist holds."""
    plays: dict[Listed, None] = {}
    for row in rows:
        if row.moment and row.possession_id is not None:
            plays[row.moment.game_id, row.possession_id, row.decision] = None
        if len(plays) > MAX_ITEMS:
            break
    return list(plays)


def open_row(viewer: Viewer, rows: Sequence[Row], index: int, reread: Reread | None = None) -> None:
    address.new_entry()
    viewer.open_list(*_queue_from(rows, index), reread)


def follow(viewer: Viewer, rows: Sequence[Row], index: int, reread: Reread | None = None) -> None:
    """As `open_row`, where the court is already on that play."""
    viewer.queue, viewer.place = _queue_from(rows, index)
    viewer.reread = reread


def _queue_from(rows: Sequence[Row], index: int) -> tuple[list[Moment], int]:
    """The moments for previous and next to follow, and the place of row `index` among them."""
    moments = list(_moments(rows[: index + MAX_ITEMS]))  # hours of film, and quick to gather
    return [moment for moment in moments if moment], sum(moment is not None for moment in moments[:index])


def _moments(rows: Sequence[Row]) -> Iterator[Moment | None]:
    if isinstance(rows, Rows) and rows.moment:
        return map(rows.moment, rows.table.itertuples())
    return (row.moment for row in rows)


def show(
    viewer: Viewer,
    name: str,
    rows: Sequence[Row],
    topic: object,
    actions: Mapping[str, Callable[[int], object]] | None = None,
    hint: str = "",
    reread: Reread | None = None,
) -> None:
    """Draw a list. Pass every row: it shows a page at a time, but Next and Add to playlist reach them all.

    `topic` changes when the list is another one, and `hint` says what the rows' figures are.
    `actions` may replace "open", and add all of "note", "up", "down" and "remove".
    """
    if viewer.starts_list:
        viewer.starts_list = False
        viewer.open_list(*_queue_from(rows, 0))
        st.rerun()
    state, key = st.session_state, f"plays_{name}"
    paged_topic, count = state.get(f"{key}_pages", (None, PAGE))
    count = count if paged_topic == topic else PAGE
    queued = queued_row(viewer, rows)
    count = max(count, (queued // PAGE + 1) * PAGE)
    state[f"{key}_pages"], state[LISTED] = (topic, count), rows
    page = list(rows[:count])
    current = queued if queued >= 0 else _playing(viewer, page)

    def resume(index: int) -> None:
        """After a restart, next and previous follow the list as they did."""
        if not viewer.queue:
            follow(viewer, rows, index, reread)

    handlers = {
        "resume": resume,
        "open": lambda index: open_row(viewer, rows, index, reread),
        "more": lambda _: state.update({f"{key}_pages": (topic, count + PAGE)}),
        **(actions or {}),
    }

    def on_report(pick: dict[str, Any]) -> None:
        """A second quick click may have been aimed at the list as it was before the first."""
        index = pick["index"]
        if index in range(len(rows)) and pick["key"] == _key(rows[index]) and pick["action"] in handlers:
            handlers[pick["action"]](index)

    shown = [
        {"kit": kit(row.team_id), "missing": row.moment is None}
        | {name: getattr(row, name) for name in ("when", "text", "figure", "curve")}
        | {"key": _key(row)}
        | {"note": row.note if index == current else _shortened(row.note)}
        for index, row in enumerate(page)
    ]
    data = {
        "name": name,
        "rows": msgspec.json.encode(shown).decode(),
        "topic": str(topic),
        "followed": queued >= 0,
    }
    data |= {
        "current": current,
        "unshown": len(rows) - len(page),
        "editable": "remove" in handlers,
        "hint": hint,
    }
    mount("lists/plays", key, data, on_report)


def _key(row: Row) -> int:
    """Not by its text where it has a moment: a play gains its story as its game is scored."""
    return zlib.crc32(ascii((row.moment or row.text, row.when)).encode())


def queued_row(viewer: Viewer, rows: Sequence[Row]) -> int:
    """The row that the court has reached by following a list, or -1."""
    if not viewer.queue:
        return -1
    queued = viewer.queue[viewer.place]
    reach = _moments(rows[: viewer.place + MAX_ITEMS])
    return next((index for index, moment in enumerate(reach) if moment == queued), -1)


def _playing(viewer: Viewer, rows: Sequence[Row]) -> int:
    """The first row of the possession on the court, or -1."""
    here = (viewer.position.clip.game_id, viewer.position.clip.possession_id)
    return next(
        (i for i, row in enumerate(rows) if row.moment and (row.moment.game_id, row.possession_id) == here),
        -1,
    )


def _shortened(note: str) -> str:
    return note if len(note) <= _NOTE_LETTERS else f"{note[:_NOTE_LETTERS]}…"
