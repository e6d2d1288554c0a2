"""Tables whose rows lead to the plays behind them. `web/table/table.js` draws them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
import numpy as np

from dashboard import address
from dashboard.components.mounting import mount
from qball.analysis.wording import styled
from qball.figures.tokens import kit


class _Cell(msgspec.Struct):
    text: str = ""
    order: float | None = None
    colour: str = ""
    places: list[float] = []
    margin: str = ""


@dataclass(frozen=True)
class Column:
    title: str
    kind: Literal["text", "number", "figure", "interval", "bar"]
    cells: list[_Cell]
    hint: str = ""
    spare: bool = False  # left out on a narrow screen
    link: str = ""  # names the plays that its cells lead to, where those are not the whole row's

    def mirrored(self) -> Column:
        """Mirror a drawn column where lower is better, so that better is always to the right."""
        turned = ([round(1 - place, 3) for place in cell.places] for cell in self.cells)
        return replace(self, cells=[_Cell(order=places[1], places=places) for places in turned])


def text(title: str, values: Iterable[str]) -> Column:
    return Column(title, "text", [_Cell(value) for value in values])


def teams(team_ids: Iterable[int]) -> Column:
    kits = [kit(team_id) for team_id in team_ids]
    return Column("Team", "text", [_Cell(team["abbreviation"], colour=team["colour"]) for team in kits])


def numbers(
    title: str, values: Iterable[float], style: str = ",.0f", hint: str = "", bold: bool = False
) -> Column:
    """`style` is a format specification. What is unknown shows as a dash."""
    cells = [
        _Cell("–", -1e9) if math.isnan(value) else _Cell(styled(value, style), value)
        for value in map(float, values)
    ]
    return Column(title, "figure" if bold else "number", cells, hint)


def estimates(
    title: str, values: Iterable[float], highs: Iterable[float], style: str, hint: str, bold: bool = False
) -> Column:
    """Each value with its margin of error. The margin is never shown as 0, which would look certain."""
    column, scale = numbers(title, values, style, hint, bold), 10 ** int(style[-2])
    for cell, high in zip(column.cells, highs, strict=True):
        steps = max(round((high - (cell.order or 0)) * scale), 1)
        cell.margin = f"±{steps / scale:{style[-3:]}}"
    return column


def ranks(ranges: Iterable[str], hint: str) -> Column:
    """For rows that come best first."""
    return Column("Rank", "number", [_Cell(text, -place) for place, text in enumerate(ranges)], hint)


def intervals(title: str, reference: float, values: np.ndarray) -> Column:
    """(rows, 3) each value and the ends of its interval, drawn about a reference line."""
    least, most = values.min(initial=reference), values.max(initial=reference)
    places = (np.insert(values, 0, reference, axis=1) - least) / max(most - least, 1e-9)
    return Column(title, "interval", [_Cell(order=row[1], places=row) for row in places.round(3).tolist()])


def bars(title: str, values: Iterable[float], reach: float) -> Column:
    """Each to the left or right of zero, with `reach` at the column's edge."""
    places = [0.5 + float(np.clip(value / reach, -1, 1)) / 2 for value in values]
    return Column(title, "bar", [_Cell(order=place, places=[0.5, place]) for place in places])


def pick(
    name: str, columns: list[Column], key: str, height: str = "none", in_address: bool = False
) -> tuple[int, Column] | None:
    """Returns the row and column that were just clicked. `height` is the CSS length past which it scrolls.

    With `in_address`, the page's `sort` holds its order: a column's title, then "up" or "down".
    """
    rows = list(zip(*(column.cells for column in columns), strict=True))
    heads = [
        {field: getattr(column, field) for field in ("title", "hint", "kind", "spare", "link")}
        for column in columns
    ]
    data = {
        "name": name,
        "height": height,
        "content": msgspec.json.encode({"columns": heads, "rows": rows}).decode(),
    }
    for report in mount("table/table", key, data | {"sort": in_address and address.current().state.sort}):
        match report:
            case {"pick": [int(row), int(column)]} if 0 <= row < len(rows) and 0 <= column < len(columns):
                return row, columns[column]
            case {"sort": [str(title), "up" | "down" as way]} if in_address:
                address.current().set(sort=(title, way))
    return None
