"""Tell what a file is by its content, and hand it to its reader."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from qball.errors import InputError
from qball.game import Game
from qball.readers import flat, play_by_play_v2, play_by_play_v3, players, sportvu, tables
from qball.readers.archives import unpack
from qball.readers.players import Roster
from qball.readers.scorer import PlayByPlay

Item = Game | PlayByPlay | Roster

_TABLES: dict[tables.Layout, Callable[[tables.Columns], Iterable[Item]]] = {
    flat.CONVERTED_LAYOUT: flat.read,  # first, so that its columns in feet win
    flat.LAYOUT: flat.read,
    play_by_play_v2.LAYOUT: play_by_play_v2.read,
    play_by_play_v3.LAYOUT: play_by_play_v3.read,
    players.LAYOUT: lambda columns: [players.read(columns)],
}
_JSON_OBJECT = re.compile(rb"\s*\{")
_UNKNOWN = "it is not SportVU tracking, play-by-play or a players table, as JSON or CSV in UTF-8."


class _Document(sportvu.Response):
    """Every JSON layout at once, so that a file is parsed only once."""

    result_sets: list[play_by_play_v2.ResultSet] | None = msgspec.field(name="resultSets", default=None)
    game: play_by_play_v3.Log | None = None


def read_file(path: Path) -> Iterator[Item]:
    """Everything in a file: an archive or a table can hold many games. Errors name the file."""
    try:
        for content in unpack(path):
            with np.errstate(all="ignore"):  # absurd numbers are refused or dropped by value
                items = list(_read(content.removeprefix(codecs.BOM_UTF8)))
            del content
            yield from items
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _read(content: bytes) -> Iterable[Item]:
    if _JSON_OBJECT.match(content):
        return _read_json(content)
    if header := tables.find_header(content, _TABLES):
        return _TABLES[header.layout](tables.read_csv(content, header))
    raise InputError(_UNKNOWN if content[: tables.HEAD_BYTES].strip() else "it is empty.")


def _read_json(content: bytes) -> Iterable[Item]:
    try:
        document = msgspec.json.decode(content, type=_Document, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"it is not laid out as SportVU or play-by-play JSON ({error}).") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"its JSON is damaged or cut short ({error}).") from None
    if document.events is not None or document.moments is not None:
        return [sportvu.read(document)]
    if document.result_sets:
        return play_by_play_v2.read_json(document.result_sets)
    if document.game is not None:
        return play_by_play_v3.read_json(document.game)
    raise InputError(_UNKNOWN)
