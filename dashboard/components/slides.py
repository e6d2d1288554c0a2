"""Figures on a page as the slides they will be: each downloads, light or dark, and can be presented."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    import plotly.graph_objects as go

# Imported once, before any call: an import in each call may finish out of order, and show an old deck.
_LOADER = """
const deck = await import(new URL("web/slides/deck.js", location.href).href);
export default deck.show;
"""


@dataclass(frozen=True)
class Click:
    """A click on one of a slide's links, and the share of the way across and down it."""

    name: str
    across: float
    down: float


def pack(figures: Iterable[go.Figure]) -> list[str]:
    """Light figures with a `width` and `height`, in the form that `show` takes and a page may cache."""
    return [figure.to_json() for figure in figures]


def show(deck: list[str], key: str, on_click: Callable[[Click], None] | None = None) -> None:
    """Draw the slides one under another. With `?present=1` in the address they open with no controls."""
    from qball.figures.theme import LIGHT_TO_DARK

    def clicked() -> None:
        if on_click is not None and (click := st.session_state.get(key, {}).get("click")):
            on_click(Click(str(click["name"]), float(click["across"]), float(click["down"])))

    # Plotly keeps its styles in the document's head, which a shadow root would hide from it.
    component = st.components.v2.component("slides", js=_LOADER, isolate_styles=False)
    data = {"figures": deck, "lightToDark": LIGHT_TO_DARK, "clickable": on_click is not None}
    component(key=key, data=data, on_click_change=clicked)
