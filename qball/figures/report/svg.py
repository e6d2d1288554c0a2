"""Charts as a few SVG shapes, which need no script and print sharply.

Colours are classes of `report.css`, so that they follow the theme: `ink`, `soft`, `edge`, `accent`, `hot`,
`cold` and `card` set a shape's colour. It is filled with that, unless it also has the class `stroke`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch

from qball.analysis.scouting.document import Chart


@dataclass(frozen=True)
class Shape:
    tag: str
    attributes: Mapping[str, str | float]
    text: str = ""  # of a `text` element
    hint: str = ""  # shown on hover, and read aloud for a link
    link: str = ""


@dataclass(frozen=True)
class Drawing:
    """Its units are pixels at full size. It shrinks to fit its column."""

    width: float
    height: float
    shapes: Sequence[Shape]


@singledispatch
def draw(chart: Chart) -> Drawing:
    raise NotImplementedError(f"No drawing is registered for {type(chart).__name__}.")


def path(points: Iterable[Sequence[float]]) -> str:
    """The `d` of a line through these (x, y)."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def label(x: float, y: float, text: str, anchor: str = "middle", style: str = "soft") -> Shape:
    return Shape("text", {"x": round(x, 1), "y": round(y, 1), "text-anchor": anchor, "class": style}, text)
