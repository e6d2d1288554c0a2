"""A playlist in today's library: where each play now is, and the table that a video room wants."""

from collections.abc import Sequence

import pandas as pd
from msgspec.structs import replace

from qball import league
from qball.drawing import SavedDrawing
from qball.errors import LibraryError
from qball.league import clock_text
from qball.library.bookmarks import Bookmark
from qball.library.markup import Instant, Markup
from qball.library.saved import Item
from qball.library.store import DEMO_GAME_ID, Library

_COLUMNS = ["position", "kind", "game_id", "date", "game", "team", "period", "clock", "end_clock"]
_COLUMNS += ["game_clock", "end_game_clock", "possession_id", "description", "note"]
_COLUMNS += ["player_id", "player", "decision", "decision_clock", "decision_game_clock", "gain"]
_COLUMNS += ["in_game_clock", "out_game_clock", "pause_game_clock", "drawings"]
_COLUMNS += ["in_seconds", "out_seconds", "pause_seconds"]


def located(library: Library, items: Sequence[Item]) -> dict[int, pd.Series]:
    """The row of its game's possessions for each item that is a play still in the library, by `item_id`."""
    tables: dict[str, pd.DataFrame | None] = {}
    rows = {}
    for item in items:
        if not isinstance(mark := item.content, Bookmark):
            continue
        if mark.game_id not in tables:
            try:
                tables[mark.game_id] = library.table(mark.game_id, "possessions")
            except LibraryError:
                tables[mark.game_id] = None
        table = tables[mark.game_id]
        if table is not None and (possession_id := mark.find(table)) is not None:
            rows[item.item_id] = table.iloc[possession_id]
    return rows


def as_now(mark: Bookmark, place: pd.Series | None) -> Bookmark:
    """With the words and clocks of its `located` place, which a later import may have improved."""
    if place is None:
        return mark
    clocks = {name: float(place[name]) for name in ("start_clock", "end_clock")}
    return replace(mark, description=str(place["description"]), **clocks)


def playlist_table(library: Library, items: Sequence[Item]) -> pd.DataFrame:
    """A row an item, in order. `clock` reads as on the scoreboard, and `game_clock` is in seconds."""
    games, places = {info.game_id: info for info in library.games()}, located(library, items)
    rows = []
    for position, item in enumerate(items, 1):
        content = item.content
        row: dict[str, object] = {"position": position, "note": item.notes} | _markup_columns(item.markup)
        clocks: tuple[float | None, float | None]
        if isinstance(content, Bookmark):
            row |= {
                "kind": "scripted play" if content.game_id == DEMO_GAME_ID else "play",
                "period": content.period,
            }
            content = as_now(content, places.get(item.item_id))
            row |= {"game_id": content.game_id, "description": content.description} | _decision_columns(
                content
            )
            if info := games.get(content.game_id):
                row |= {"date": info.date, "game": info.matchup}
            if item.item_id in places:
                row["possession_id"] = places[item.item_id]["possession_id"]
            team_id, clocks = content.team_id, (content.start_clock, content.end_clock)
        else:
            if isinstance(content, SavedDrawing):
                kind, scene, title = "drawn play", content.drawing.scene, content.drawing.title
            else:
                kind, scene, title = "scene", content.edited, content.title
            row |= {"kind": kind, "period": scene.period, "description": title}
            team_id, clocks = scene.offense_team_id or 0, (scene.game_clock, None)
        row["team"] = league.team(team_id).abbreviation if team_id else ""
        for prefix, seconds in zip(("", "end_"), clocks, strict=True):
            if seconds is not None:
                row |= {f"{prefix}clock": clock_text(seconds), f"{prefix}game_clock": seconds}
        rows.append(row)
    whole = dict.fromkeys(("period", "possession_id", "player_id", "drawings"), "Int64")
    return pd.DataFrame(rows, columns=_COLUMNS).astype(whole)


def _markup_columns(markup: Markup) -> dict[str, object]:
    row: dict[str, object] = {"drawings": len(markup.shapes)}
    for name, point in {"in": markup.start, "out": markup.end, "pause": markup.pause}.items():
        if isinstance(point, Instant):
            row[f"{name}_game_clock"] = point.clock
        elif point is not None:
            row[f"{name}_seconds"] = point
    return row


def _decision_columns(play: Bookmark) -> dict[str, object]:
    if (decision := play.decision) is None:
        return {}
    return {
        "player_id": league.own_id(decision.player_id),
        "player": decision.player,
        "decision": decision.text,
        "gain": decision.gain and round(decision.gain, 4),
        "decision_clock": clock_text(decision.clock),
        "decision_game_clock": decision.clock,
    }
