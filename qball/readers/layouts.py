"""Tell what a file is by its content, and hand it to its reader."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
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

TABLES: dict[tables.Layout, Callable[[tables.Columns], Iterable[Item | InputError]]] = {
    flat.CONVERTED_LAYOUT: flat.read,  # first, so that its columns in feet win
    flat.LAYOUT: flat.read,
    play_by_play_v2.LAYOUT: play_by_play_v2.read,
    play_by_play_v3.LAYOUT: play_by_play_v3.read,
    players.LAYOUT: lambda columns: [players.read(columns)],
}
_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_UNKNOWN = "it is not SportVU tracking, play-by-play or a players table, as JSON or CSV in UTF-8."


class _Document(sportvu.Response):
    """Every JSON layout at once, so that a file is parsed only once."""

    result_sets: list[play_by_play_v2.ResultSet] | None = msgspec.field(name="resultSets", default=None)
    game: play_by_play_v3.Log | None = None


def read_file(path: Path, on_error: Callable[[InputError], None] | None = None) -> Iterator[Item]:
    """Everything in a file: an archive or a table can hold many games.

    Errors name the file. They are raised, or with `on_error` reported, and its other members and games read.
    """

    def refuse(error: InputError, member: str = "") -> None:
        named = InputError(f"{path.name}{f' ({member})' if member else ''}: {error}")
        if on_error is None:
            raise named from None
        on_error(named)

    try:
        # Unpacking frees the interpreter, so what reading and labelling will need loads meanwhile.
        with ThreadPoolExecutor(1) as meanwhile:
            meanwhile.map(import_module, ["pandas", "pyarrow.parquet", "charset_normalizer"])
            members = unpack(path)
    except InputError as error:
        refuse(error)
        return
    several = len(members) > 1
    while members:
        name = members[0][0]
        try:
            with np.errstate(all="ignore"):  # absurd numbers are refused or dropped by value
                items = list(_read(members.pop(0)[1]))
        except InputError as error:
            items = [error]
        for item in items:
            if isinstance(item, InputError):
                refuse(item, name if several else "")
            else:
                yield item


def is_json(head: bytes) -> bool:
    return _JSON_OBJECT.match(head) is not None


def _read(content: bytes) -> Iterable[Item | InputError]:
    if is_json(content):
        return _read_json(content)
    if header := tables.find_header(content, TABLES):
        return TABLES[header.layout](tables.read_csv(content, header.layout))
    raise InputError(_UNKNOWN if content[: tables.HEAD_BYTES].strip() else "it is empty.")


def _read_json(content: bytes) -> Iterable[Item | InputError]:
    try:
        document = msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=_Document, strict=False)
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
