"""Detect a file's layout from its content, and pass it to that layout's reader."""

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from qball.errors import InputError, refusing_out_of_memory
from qball.game import Game
from qball.readers import flat, json_tables, play_by_play_v2, play_by_play_v3, players, sportvu, tables
from qball.readers.archives import unpack
from qball.readers.play_by_play import PlayByPlay
from qball.readers.players import PlayersTable

Item = Game | PlayByPlay | PlayersTable

TABLES: dict[tables.Layout, Callable[[tables.Columns], Iterable[Item | InputError]]] = {
    flat.CONVERTED_LAYOUT: flat.read,  # first, so that its columns in feet win
    flat.LAYOUT: flat.read,
    play_by_play_v2.LAYOUT: play_by_play_v2.read,
    play_by_play_v3.LAYOUT: play_by_play_v3.read,
    players.LAYOUT: lambda columns: [players.read(columns)],
}
# Basketball-Reference's play-by-play, as its scrapers save it. It is detected only to explain the refusal.
_NAMES_ONLY = tables.Layout(
    "play-by-play with names only",
    text=("period", "description"),
    aliases=(("period", "quarter"), ("description", "HomePlay", "play")),
)
_JSON_START = re.compile(rb"\s*(\{|\[\s*[{\]])")
_BARE_NAN = re.compile(rb"NaN(?=\s*[,\]}])")
_UNKNOWN = "it is not SportVU tracking, play-by-play or a players table, as JSON or CSV in Unicode or ANSI."
_NO_PLAYER_IDS = (
    "it is play-by-play with no player ids, so it cannot be matched to the tracking; "
    "use the NBA's PlayByPlayV2 or PlayByPlayV3."
)


def read_file(
    path: Path, on_error: Callable[[InputError], None] | None = None, preload: Iterable[str] = ()
) -> Iterator[Item]:
    """Everything in a file: an archive or a table can hold many games.

    Errors name the file. They are raised, or with `on_error` reported, and its other members and games read.
    `preload` names modules that the caller will need, which are imported while the file unpacks.
    """

    def refuse(error: InputError, member: str = "") -> None:
        named = InputError(f"{path.name}{f' ({member})' if member else ''}: {error}")
        if on_error is None:
            raise named from None
        on_error(named)

    try:
        # Unpacking releases the GIL, so the slow imports run meanwhile.
        with refusing_out_of_memory(), ThreadPoolExecutor(1) as meanwhile:
            meanwhile.map(import_module, ["pandas", "charset_normalizer", *preload])
            members = unpack(path)
    except InputError as error:
        refuse(error)
        return
    several = len(members) > 1
    while members:
        name = members[0][0]
        try:
            # NumPy need not warn of absurd numbers: the readers refuse or drop them.
            with refusing_out_of_memory(), np.errstate(all="ignore"):
                items = list(_read(members.pop(0)[1]))
        except InputError as error:
            items = [error]
        for item in items:
            if isinstance(item, InputError):
                refuse(item, name if several else "")
            else:
                yield item


def is_json(head: bytes) -> bool:
    return _JSON_START.match(head) is not None


def _read(content: bytes) -> Iterable[Item | InputError]:
    if not content[: tables.HEAD_BYTES].strip():
        raise InputError("it is empty.")
    if not is_json(content):  # a raw game is read as it stands, which saves a copy of 100 MB
        content = tables.as_utf8(content)
    if is_json(content):
        return _read_json(content)
    if header := tables.find_header(content, TABLES):
        return TABLES[header.layout](tables.read_csv(content, header))
    raise InputError(_NO_PLAYER_IDS if tables.find_header(content, [_NAMES_ONLY]) else _UNKNOWN)


def _read_json(content: bytes) -> Iterable[Item | InputError]:
    try:
        response = msgspec.json.decode(content, type=sportvu.Response | list[Any], strict=False)
        if isinstance(response, list):
            return _read_json_tables(response)
        if response.events is None and response.moments is None:
            return _read_json_tables(msgspec.json.decode(content))
    except msgspec.ValidationError as error:
        raise InputError(f"it is not laid out as SportVU or play-by-play JSON ({error}).") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if _BARE_NAN.search(content):  # not JSON, but it is how Python saves a blank from pandas
            return _read_json(_BARE_NAN.sub(b"null", content))
        raise InputError(f"its JSON is damaged or cut short ({error}).") from None
    return [sportvu.read(response)]


def _read_json_tables(document: Any) -> list[Item | InputError]:
    """A response also has tables of no use here: video, coaches, headline figures."""
    found = list(json_tables.find_tables(document))
    items: list[Item | InputError] = []
    for names, rows in found:
        if layout := tables.layout_of(names, TABLES):
            items += TABLES[layout](tables.read_rows(names, rows, layout))
    if not items:
        names_only = any(tables.layout_of(names, [_NAMES_ONLY]) for names, _ in found)
        raise InputError(_NO_PLAYER_IDS if names_only else _UNKNOWN)
    return items
