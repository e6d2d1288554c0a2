"""The colours and type of every figure, light and dark. The scales and series are colour-blind-safe."""

import html
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from qball.text import one_line

# Installed everywhere, so that a download looks as it did on the page.
FONT = "Helvetica Neue, Helvetica, Arial, sans-serif"


@dataclass(frozen=True)
class Theme:
    """No two of the light theme's colours are the same, so `LIGHT_TO_DARK` can recolour a figure."""

    paper: str
    text: str
    muted: str
    grid: str
    court_line: str
    accent: str
    series: tuple[str, ...]  # grey, sky, blue, green, orange, purple (Okabe and Ito)
    heat: tuple[str, ...]  # from nothing to most, steadily further from the paper in lightness
    contrast: tuple[str, ...]  # from less, through no difference, to more


LIGHT = Theme(
    paper="#ffffff",
    text="#18202e",
    muted="#5b6576",
    grid="#e3e6ec",
    court_line="rgba(24,32,46,0.45)",
    accent="#d9480f",
    series=("#8a93a3", "#56b4e9", "#0072b2", "#009e73", "#e69f00", "#cc79a7"),
    heat=("#f7f5f1", "#fde3b3", "#fdb672", "#f4804f", "#d84c57", "#9f2a6b", "#561668"),
    contrast=("#14508f", "#4b93c9", "#b4d3e8", "#f7f5f2", "#fbcb9b", "#ec8339", "#a83c07"),
)
DARK = Theme(
    paper="#0e131b",
    text="#e8ecf3",
    muted="#9aa5b8",
    grid="#2a3342",
    court_line="rgba(232,236,243,0.45)",
    accent="#f76b1c",
    series=("#8791a3", "#8fd0f5", "#3d97e0", "#2cc49a", "#f0b232", "#e094be"),
    heat=("#171d29", "#38205f", "#75287c", "#b93a73", "#ee6458", "#fca868", "#fdf0b5"),
    contrast=("#a9dcff", "#4a9be0", "#25507f", "#171d29", "#7d4419", "#e57c2b", "#ffd29b"),
)
LIGHT_TO_DARK: dict[str, str] = dict(
    zip(np.hstack(astuple(LIGHT)).tolist(), np.hstack(astuple(DARK)).tolist(), strict=True)
)


def action_colours(theme: Theme) -> dict[str, str]:
    """What the ball is doing, the same on every slide."""
    grey, _, blue, green, orange, purple = theme.series
    endings = {"shot": theme.accent, "foul": green, "turnover": purple}
    return {"hold": grey, "action": orange, "pass": blue, **endings}


def label(text: object) -> str:
    """`text` for a Plotly label, where it would otherwise be read as HTML, or break an SVG."""
    return html.escape(one_line(str(text)), quote=False)


def line_trace(x: Any, y: Any, colour: str, width: float, **pen: Any) -> dict[str, Any]:
    """A line through the points, broken at NaN. `pen` is more of Plotly's settings for it."""
    return {"mode": "lines", "x": x, "y": y, "line": {"color": colour, "width": width, **pen}}


def labelled_dots(x: Any, y: Any, labels: list[str], marker: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"mode": "markers+text", "x": x, "y": y, "text": labels, "marker": marker, **more}


def base_layout(theme: Theme) -> dict[str, Any]:
    """What every figure's layout starts from."""
    return {
        "template": {},
        "paper_bgcolor": theme.paper,
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": FONT, "color": theme.text, "size": 14},
        "colorway": theme.series,
        "showlegend": False,
    }


def axis_style(theme: Theme, title: str = "") -> dict[str, Any]:
    """A chart's axis: a faint grid, and quiet labels."""
    font = {"color": theme.muted, "size": 13}
    return {
        "title": {"text": label(title), "font": font, "standoff": 6},
        "tickfont": font,
        "ticklabelstandoff": 4,
        "gridcolor": theme.grid,
        "zeroline": False,
    }
