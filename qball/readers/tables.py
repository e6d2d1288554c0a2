"""Columns from a CSV file as people and spreadsheets save it, or from JSON rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from qball.errors import InputError
from qball.league import game_id_of
from qball.readers.cells import as_numbers, as_text

Columns = dict[str, np.ndarray]
_Read = TypeVar("_Read")

HEAD_BYTES = 2**16  # a header is looked for this far into a file
_HEAD_LINES = 50
_SEPARATORS = ",;\t|"
_BLOCK_BYTES = 2**22


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of table. Whole numbers come as floats too, so that a blank can be NaN."""

    title: str
    whole: tuple[str, ...] = ()
    decimal: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    aliases: tuple[tuple[str, ...], ...] = ()  # a column's name, then its other names

    @property
    def names(self) -> tuple[str, ...]:
        return self.whole + self.decimal + self.text

    @property
    def required(self) -> list[str]:
        return [name for name in self.names if name not in self.optional]

    def missing(self, found: Sequence[str]) -> list[str]:
        return [name for name in self.required if not self._key_in(found, name)]

    def positions(self, found: Sequence[str]) -> dict[str, int]:
        """Where each of its columns is among those found."""
        if missing := self.missing(found):
            raise InputError(f"it looks like {self.title}, but has no column {' or '.join(missing)}.")
        keys = {name: key for name in self.names if (key := self._key_in(found, name))}
        if twice := [name for name, key in keys.items() if found.count(key) > 1]:
            raise InputError(f"it has more than one column {twice[0]}.")
        return {name: found.index(key) for name, key in keys.items()}

    def _key_in(self, found: Sequence[str], name: str) -> str:
        names = next((names for names in self.aliases if names[0] == name), (name,))
        return next((key for key in map(_key, names) if key in found), "")


@dataclass(frozen=True)
class Header:
    layout: Layout
    found: list[str]
    separator: str
    end: int  # the byte at which the rows begin


def as_utf8(content: bytes) -> bytes:
    """Text as Excel saves it: "CSV UTF-8", "Unicode text", or plain CSV in the Western code page."""
    import charset_normalizer  # slow to import, and `read_file` loads it while it unpacks

    text = charset_normalizer.from_bytes(
        content, threshold=np.inf, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    return text.output() if text else b""


def layout_of(names: Iterable[str], layouts: Iterable[Layout]) -> Layout | None:
    """The layout that a table with these columns is most like, if any."""
    found = list(map(_key, names))
    alike = [layout for layout in layouts if len(layout.missing(found)) <= len(layout.required) // 3]
    return min(alike, key=lambda layout: len(layout.missing(found)), default=None)


def find_header(head: bytes, layouts: Iterable[Layout]) -> Header | None:
    """The first line that names the columns of one of `layouts`. Titles and notes may come before it."""
    end = 0
    for line in head[:HEAD_BYTES].splitlines(keepends=True)[:_HEAD_LINES]:
        end += len(line)
        text = line.decode(errors="replace")  # the last may be cut within a letter
        separator = max(_SEPARATORS, key=text.count)
        names = _split(text, separator)
        if layout := layout_of(names, layouts):
            return Header(layout, list(map(_key, names)), separator, end)
    return None


def read_csv(content: bytes, header: Header, only: Layout | None = None) -> Columns:
    """The layout's columns, or `only` some, a block at a time, so that they are never all held as text."""
    layout = only or header.layout
    found = ["", *header.found] if _has_row_names(content, header) else header.found
    wanted = {name: str(position) for name, position in layout.positions(found).items()}
    ragged: list[str] = []

    def skip_if_blank(row: Any) -> str:
        if row.text.strip(_SEPARATORS + ' "\x1a') and not row.text.startswith("#"):
            ragged.append(f"“{row.text[:60]}” has {row.actual_columns} cells, not {row.expected_columns}")
            return "error"
        return "skip"

    try:
        blocks = pyarrow.csv.open_csv(
            pa.py_buffer(content)[header.end :],
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(len(found))],
                block_size=_BLOCK_BYTES,
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=header.separator, newlines_in_values=True, invalid_row_handler=skip_if_blank
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=list(wanted.values()),
                column_types=dict.fromkeys(wanted.values(), pa.string()),
            ),
        )
        parts = [
            _convert({name: block[column] for name, column in wanted.items()}, layout) for block in blocks
        ]
    except pa.ArrowInvalid as error:
        if ragged:
            raise InputError(f"the row {ragged[0]}; the file may be cut short.") from None
        if "Empty CSV" not in str(error):
            raise InputError("its rows are not valid CSV; a quotation mark may be left open.") from None
        parts = []
    return _joined(parts)


def read_rows(names: Sequence[str], rows: Sequence[Sequence[Any]], layout: Layout) -> Columns:
    """The layout's columns from JSON rows."""
    if any(len(row) != len(names) for row in rows):
        raise InputError("its rows do not all have one value for each column.")
    cells = {
        name: pa.array(["" if row[position] is None else str(row[position]) for row in rows], pa.string())
        for name, position in layout.positions([_key(name) for name in names]).items()
    }
    return _joined([_convert(cells, layout)])


def each_game(
    columns: Columns, column: str, read: Callable[[str, Columns], _Read]
) -> Iterator[_Read | InputError]:
    """The result of `read` on each game's id and rows, or its error, so that one bad game stops no other.

    A table with no ids is one game, whose id is "".
    """
    ids = columns[column]
    if np.isnan(ids).all():
        yield read("", columns)
        return
    require_filled(columns, column)
    if (ids == ids[0]).all():
        yield read(game_id_of(ids[0]), columns)
        return
    order = np.argsort(ids, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(ids[order])) + 1):
        game_id = game_id_of(ids[rows[0]])
        try:
            yield read(game_id, {name: values[rows] for name, values in columns.items()})
        except InputError as error:
            yield InputError(f"game {game_id}: {error}")


def distinct_records(columns: Columns) -> list[dict[str, Any]]:
    """A dict for each row. One that is there twice, as where files were joined, counts once."""
    rows = {repr(row): row for row in zip(*(values.tolist() for values in columns.values()), strict=True)}
    return [dict(zip(columns, row, strict=True)) for row in rows.values()]


def require_filled(columns: Columns, *names: str) -> None:
    for name in names:
        if np.isnan(columns[name]).any():
            raise InputError(f"its {name} is blank in data row {np.isnan(columns[name]).argmax() + 1}.")


def _has_row_names(content: bytes, header: Header) -> bool:
    """R's `write.table` numbers the rows, in a column that the header leaves out."""
    row = b"".join(content[header.end : header.end + HEAD_BYTES].splitlines()[:1]).decode(errors="replace")
    cells = _split(row, header.separator)
    return len(cells) == len(header.found) + 1 and cells[0].isdecimal() and not row.endswith(header.separator)


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.strip("\r\n")], delimiter=separator), [])


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _joined(parts: list[Columns]) -> Columns:
    if not sum(len(next(iter(part.values()))) for part in parts):
        raise InputError("it has column names but no rows.")
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _convert(cells: Mapping[str, pa.Array], layout: Layout) -> Columns:
    """Cells as numbers and stripped text, without blank rows. An absent column is all blank."""
    first = layout.required[0]
    repeated_header = pc.is_in(cells[first], pa.array([first, first.lower(), first.upper()]))
    if repeated_header.true_count:  # files joined end to end
        cells = {name: column.filter(pc.invert(repeated_header)) for name, column in cells.items()}
    count = len(cells[first])
    columns: Columns = {}
    filled = np.zeros(count, bool)
    for name in layout.names:
        if name not in cells:
            columns[name] = np.full(count, "", object) if name in layout.text else np.full(count, np.nan)
        elif name in layout.text:
            columns[name] = np.array([as_text(cell) for cell in cells[name].to_pylist()], object)
            filled |= columns[name] != ""
        else:
            columns[name] = as_numbers(cells[name], name, whole=name in layout.whole)
            filled |= ~np.isnan(columns[name])
    return columns if filled.all() else {name: values[filled] for name, values in columns.items()}
