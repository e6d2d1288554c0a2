"""A 16:9 figure laid out in pixels: a heading, then maps, charts and text wherever they are put."""

import textwrap
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Literal

import numpy as np
import plotly.graph_objects as go

from qball.figures.theme import Theme, axis_style, base_layout, label, line_trace

WIDTH, HEIGHT = 1280, 720
MARGIN = 40
BODY_TOP = 104
FOOTER_Y = HEIGHT - 24
LINE_SPACING = 1.3
_LETTER_WIDTH = 0.49  # of the font's size, on average: near enough to wrap lines by
_LEVELS = 255  # a map travels as one byte a cell

Align = Literal["left", "center", "right"]
_TEXT_POSITION = {"left": "middle right", "center": "middle center", "right": "middle left"}


@dataclass(frozen=True)
class Box:
    """Pixels from the slide's top left."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> float:
        return self.left + self.width / 2


def columns(count: int, gap: float = 16, widest: float = WIDTH) -> tuple[list[float], float]:
    """The left edges, and the width, of equal columns that reach from margin to margin."""
    room = WIDTH - 2 * MARGIN
    width = min((room - gap * (count - 1)) / count, widest)
    return np.linspace(MARGIN, MARGIN + room - width, count).tolist(), width


class Slide:
    """All of its text is one trace, and so is each style of line, which keeps a grid of twenty maps quick."""

    def __init__(self, title: str, reading: str, theme: Theme) -> None:
        self.title, self.theme = title, theme
        self._maps: list[dict[str, Any]] = []
        self._marks: list[dict[str, Any]] = []
        self._lines: dict[tuple[str, float], list[np.ndarray]] = {}
        self._texts: list[tuple[float, float, str, float, str, int, str]] = []
        self._axes: dict[str, Any] = {}
        self._links: list[dict[str, Any]] = []
        self.fitted(MARGIN, 40, title, size=28, bold=True)
        self.fitted(MARGIN, 73, reading, size=16, colour=theme.muted)

    def fitted(
        self, x: float, y: float, text: str, size: float, colour: str | None = None, bold: bool = False
    ) -> None:
        """One line, which shrinks from `size` if it would pass the right margin."""
        room = (WIDTH - MARGIN - x) / _LETTER_WIDTH
        self.text(x, y, text, size=min(size, room / (len(text) + 1)), colour=colour, bold=bold)

    @staticmethod
    def wrapped(text: str, size: float, width: float, max_lines: int, bold: bool = False) -> list[str]:
        letters = int(width / (size * _LETTER_WIDTH * (1.06 if bold else 1)))
        return textwrap.wrap(text, letters, max_lines=max_lines, placeholder="…")

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: float = 14,
        colour: str | None = None,
        bold: bool = False,
        align: Align = "left",
        width: float | None = None,
        max_lines: int = 1,
    ) -> float:
        """Write from a line centred on `y`, wrapped to `width` if given. Returns the next line's y."""
        for line in self.wrapped(text, size, width, max_lines, bold) if width else [text]:
            style = (size, colour or self.theme.text, 700 if bold else 400, _TEXT_POSITION[align])
            self._texts.append((x, y, label(line), *style))
            y += size * LINE_SPACING
        return y

    def line(self, points: np.ndarray | Sequence[tuple[float, float]], colour: str, width: float = 1) -> None:
        """(n, 2) pixels; a row of NaN lifts the pen."""
        self._lines.setdefault((colour, width), []).extend([np.asarray(points), np.full((1, 2), np.nan)])

    def bar(self, left: float, y: float, length: float, colour: str, thickness: float = 10) -> None:
        self.line([(left, y), (left + length, y)], colour, thickness)

    def dot(self, x: float, y: float, colour: str, size: float = 12, symbol: str = "circle") -> None:
        marker = {
            "color": colour,
            "size": size,
            "symbol": symbol,
            "line": {"color": self.theme.paper, "width": 2},
        }
        self._marks.append({"type": "scatter", "mode": "markers", "x": [x], "y": [y], "marker": marker})

    def bubbles(self, points: np.ndarray, sizes: np.ndarray, colour: str, hollow: bool = False) -> None:
        """Circles at (n, 2) pixels, with (n,) diameters. Hollow ones leave a map beneath them to be seen."""
        edge = {"color": colour if hollow else self.theme.paper, "width": 1.5 if hollow else 0.5}
        fill = "rgba(0,0,0,0)" if hollow else colour
        marker = {"color": fill, "size": sizes.round(1), "opacity": 1, "line": edge}
        x, y = points.round(1).T
        self._marks.append({"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker})

    def tag(self, x: float, y: float, text: str, size: float) -> None:
        """A label on a strip of paper, so that it reads over any colour of a map."""
        self.bar(x - 2, y, len(text) * size * _LETTER_WIDTH * 0.95 + 4, self.theme.paper, size + 3)
        self.text(x, y, text, size=size)

    def heat(self, box: Box, shares: np.ndarray, diverging: bool = False) -> None:
        """Fill a box from (down, across) values: 0 to 1, or -1 to 1 if `diverging`. NaN is left blank."""
        levels = np.rint(np.clip((shares + 1) / 2 if diverging else shares, 0, 1) * _LEVELS)
        levels = levels.astype(np.float32 if np.isnan(levels).any() else np.uint8)
        down, across = box.height / levels.shape[0], box.width / levels.shape[1]
        cells = {"x0": box.left + across / 2, "dx": across, "y0": box.top + down / 2, "dy": down}
        scale = "coloraxis2" if diverging else "coloraxis"
        self._maps.append({"type": "heatmap", "z": levels, "zsmooth": "fast", "coloraxis": scale, **cells})

    def scale(self, left: float, low: str, high: str, diverging: bool = False) -> None:
        """A colour bar, 160 pixels long, between the words for its ends."""
        box = Box(left, FOOTER_Y - 5, 160, 10)
        self.heat(box, np.tile(np.linspace(-1 if diverging else 0, 1, 64), (2, 1)), diverging)
        self.text(box.left - 8, FOOTER_Y, low, size=13, colour=self.theme.muted, align="right")
        self.text(box.right + 8, FOOTER_Y, high, size=13, colour=self.theme.muted)

    def key(self, left: float, y: float, colours: dict[str, str]) -> None:
        """A row of named colours."""
        for name, colour in colours.items():
            self.bar(left, y, 18, colour, 4)
            self.text(left + 24, y, name, size=13)
            left += 50 + len(name) * 13 * _LETTER_WIDTH

    def footnote(self, text: str, align: Align = "right") -> None:
        x = MARGIN if align == "left" else WIDTH - MARGIN
        self.text(x, FOOTER_Y, text, size=13, colour=self.theme.muted, align=align)

    def frame(self, box: Box) -> None:
        across, down = (box.left, box.right, box.right, box.left), (box.top, box.top, box.bottom, box.bottom)
        self.line(np.column_stack([across, down])[[0, 1, 2, 3, 0]], self.theme.court_line)

    def chart(self, box: Box, x: dict[str, Any], y: dict[str, Any], traces: list[dict[str, Any]]) -> None:
        """Scatter traces on their own axes. `x` and `y` are Plotly's settings, with a plain `title`."""
        number = len(self._axes) // 2 + 2
        domains = {
            "x": [box.left / WIDTH, box.right / WIDTH],
            "y": [1 - box.bottom / HEIGHT, 1 - box.top / HEIGHT],
        }
        for name, other, settings in (("x", "y", x), ("y", "x", y)):
            style = axis_style(self.theme, settings.get("title", ""))
            place = {"domain": domains[name], "anchor": f"{other}{number}"}
            self._axes[f"{name}axis{number}"] = settings | style | place
        self._marks += [
            {"type": "scatter", "xaxis": f"x{number}", "yaxis": f"y{number}", **t} for t in traces
        ]

    def link(self, box: Box, name: str) -> None:
        """Mark a box as something to click, for a page to act on."""
        self._links.append({"box": astuple(box), "name": name})

    def figure(self) -> go.Figure:
        theme = self.theme
        lines = []
        for (colour, width), parts in self._lines.items():
            x, y = np.vstack(parts).astype(np.float32).T
            lines.append({"type": "scatter", **line_trace(x, y, colour, width, simplify=False)})
        xs, ys, texts, sizes, colours, weights, positions = map(list, zip(*self._texts, strict=True))
        font = {"size": sizes, "color": colours, "weight": weights}
        words = {"mode": "text", "x": xs, "y": ys, "text": texts, "textfont": font, "textposition": positions}
        levels = {"cmin": 0, "cmax": _LEVELS, "showscale": False}
        layout = base_layout(theme) | {
            "width": WIDTH,
            "height": HEIGHT,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
            "hovermode": False,
            "xaxis": {"range": [0, WIDTH], "visible": False, "fixedrange": True},
            "yaxis": {"range": [HEIGHT, 0], "visible": False, "fixedrange": True},
            "coloraxis": levels | {"colorscale": theme.heat},
            "coloraxis2": levels | {"colorscale": theme.contrast},
            "meta": {"title": self.title, "links": self._links},
        }
        return go.Figure(
            [*self._maps, *lines, *self._marks, {"type": "scatter", **words}], layout | self._axes
        )
