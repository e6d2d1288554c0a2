"""Figures on a page as the slides they will be: each downloads, light or dark, and can be presented."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from dashboard import address
from dashboard.components.mounting import mount
from qball.figures.theme import LIGHT_TO_DARK

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True)
class SlideView:
    """The field `slides` of a page's state."""

    theme: Literal["light", "dark"] | None = None  # None follows the page
    present: Annotated[int, msgspec.Meta(ge=0)] = 0  # the slide that fills the screen, counting from 1


@dataclass(frozen=True)
class Click:
    """A click on one of a slide's links, and the share of the way across and down it."""

    name: str
    across: float
    down: float


def pack(figures: Iterable[go.Figure]) -> list[str]:
    """Light figures with a `width` and `height`, in the form that `show` takes and a page may cache."""
    return [figure.to_json() for figure in figures]


def show(
    deck: list[str], key: str, on_click: Callable[[Click], None] | None = None, in_dialog: bool = False
) -> None:
    """Draw the slides one under another. A dialog is not in the address, so neither is its slides' view."""
    page = address.current()

    def on_report(report: dict[str, Any]) -> None:
        if "click" in report and on_click:
            on_click(msgspec.convert(report["click"], Click))
        elif "view" in report and not in_dialog:
            page.set(slides=msgspec.convert(report["view"], SlideView))

    data = {"figures": deck, "lightToDark": LIGHT_TO_DARK, "clickable": on_click is not None}
    data["view"] = None if in_dialog else msgspec.to_builtins(page.state.slides)
    # Plotly keeps its styles in the document's head, which a shadow root would hide from it.
    mount("slides/deck", key, data, on_report, base_style=False, isolated=False)
