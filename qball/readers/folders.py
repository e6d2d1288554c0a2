"""Find the data files in a folder, and detect play-by-play from a file's header."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from qball import league
from qball.readers import play_by_play_v2, play_by_play_v3, tables
from qball.readers.archives import SUFFIXES, is_clutter, is_packed, unpack
from qball.readers.layouts import TABLES, is_json

_PLAY_BY_PLAY = (play_by_play_v2.LAYOUT, play_by_play_v3.LAYOUT)
_GAME_IDS = tables.Layout("play-by-play with ids", whole=("GAME_ID",))


def data_files(path: Path) -> list[Path]:
    """A file itself, the data files anywhere in a folder, or what `*` and `?` match.

    Windows shells do not expand those patterns.
    """
    if not os.path.lexists(path) and (matches := _matches(path)):
        return [file for match in matches for file in data_files(match)]
    if not os.path.isdir(path):  # noqa: PTH112 (pathlib's raises on a name that is too long, or forbidden)
        return [path]
    visible = (file for file in path.rglob("*") if not is_clutter(file.parts[len(path.parts) :]))
    return sorted(filter(_is_data, visible), key=str)


def is_play_by_play(path: Path) -> bool:
    """Whether the header is that of a play-by-play CSV. JSON and archives are detected only when read."""
    return _header(path, _PLAY_BY_PLAY) is not None


def play_by_play_ids(path: Path) -> frozenset[str]:
    """The games in such a CSV, from that one column, so that a folder of them is searched quickly."""
    if not is_play_by_play(path):
        return frozenset()
    content = tables.as_utf8(unpack(path)[0][1])
    header = tables.find_header(content, _PLAY_BY_PLAY)
    if header is None or _GAME_IDS.missing(header.found):
        return frozenset()
    ids = tables.read_csv(content, header, only=_GAME_IDS)["GAME_ID"]
    return frozenset(map(league.game_id_of, np.unique(ids)))


def _matches(pattern: Path) -> list[Path]:
    """Brackets are literal: they are common in file names, and are not patterns on Windows."""
    found = glob.glob(str(pattern).replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return [Path(name) for name in sorted(found) if not is_clutter((Path(name).name,))]


def _is_data(file: Path) -> bool:
    """A .txt file may be Excel's tab-separated table or just notes, so its header decides."""
    if file.suffix.lower() == ".txt":
        return _header(file, TABLES) is not None
    return file.suffix.lower() in SUFFIXES and file.is_file()


def _header(path: Path, layouts: Iterable[tables.Layout]) -> tables.Header | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(tables.HEAD_BYTES)
    except OSError:
        return None
    if is_packed(head):
        return None
    head = tables.as_utf8(head)
    return None if is_json(head) else tables.find_header(head, layouts)
