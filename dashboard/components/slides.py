"""Figures on a page as the slides they will be: each downloads, light or dark, and can be presented."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from dashboard import address
from dashboard.components.mounting import mount
from qball.figures.theme import LIGHT_TO_DARK

if TYPE_CHECKING:
    import plotly.graph_objects as go

_LAST = 1000  # of any deck: the browser cuts it down to the deck's length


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


@dataclass(frozen=True)
class Topics:
    """A page's decks, which a presenter walks through in this order."""

    names: Sequence[str]
    current: str
    choose: Callable[[str], None]

    def beside(self) -> dict[int, str]:
        """The topics before (-1) and after (1) the current one."""
        at = self.names.index(self.current)
        return {way: self.names[at + way] for way in (-1, 1) if 0 <= at + way < len(self.names)}


def pack(figures: Iterable[go.Figure]) -> list[str]:
    """Light figures with a `width` and `height`, in the form that `show` takes and a page may cache."""
    return [figure.to_json() for figure in figures]


def show(
    deck: list[str],
    key: str,
    on_click: Callable[[Click], None] | None = None,
    in_dialog: bool = False,
    topics: Topics | None = None,
) -> None:
    """Draw the slides one under another. A dialog is not in the address, so neither is its slides' view."""
    page, beside = address.current(), topics.beside() if topics else {}

    def on_report(report: dict[str, Any]) -> None:
        if "click" in report and on_click:
            on_click(msgspec.convert(report["click"], Click))
        elif "view" in report and not in_dialog:
            page.set(slides=msgspec.convert(report["view"], SlideView))
        elif topics and report.get("topic") == topics.current and report.get("turn") in beside:
            topics.choose(beside[report["turn"]])
            page.set(slides=replace(page.state.slides, present=1 if report["turn"] > 0 else _LAST))

    data = {"figures": deck, "lightToDark": LIGHT_TO_DARK, "clickable": on_click is not None}
    data |= {"topic": topics and topics.current, "ways": list(beside)}
    data["view"] = None if in_dialog else msgspec.to_builtins(page.state.slides)
    # Plotly keeps its styles in the document's head, which a shadow root would hide from it.
    mount("slides/deck", key, data, on_report, base_style=False, isolated=False)
