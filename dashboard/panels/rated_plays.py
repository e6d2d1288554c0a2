"""The plays behind a figure that was clicked in Rankings. They stand in Find's place until cleared."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

import pandas as pd
import streamlit as st

from dashboard import indexing, shell
from dashboard.panels import listing
from dashboard.replaying import Viewer
from qball.analysis.ranking_source import rankable
from qball.analysis.rated_plays import RatedFigure, plays_behind
from qball.analysis.wording import counted, signed

SHOWN = "rated_plays"  # in the session state: the list's title, and its figure
_TO_PLAY = "rated_plays_unopened"
BEST, WORST = "Best first", "Worst first"

state = st.session_state
_plays_behind = lru_cache(maxsize=4)(plays_behind)


def open_plays(title: str, figure: RatedFigure) -> NoReturn:
    """From any page: go to Replay, and play them."""
    state[SHOWN], state[_TO_PLAY], state["panel"] = (title, figure), True, "Find"
    state["rated_order"] = WORST if figure.measure in ("turnovers", "points_against") else BEST
    st.switch_page("views/replay.py")


def close() -> None:
    state.pop(SHOWN, None)


def show(viewer: Viewer) -> None:
    title, figure = state[SHOWN]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{shell.plain(title)}**", width="stretch")
        st.button("Clear", type="tertiary", size="small", on_click=close)
    order = st.segmented_control(
        "Order",
        (BEST, WORST),
        required=True,
        key="rated_order",
        persist_state="session",
        label_visibility="collapsed",
        width="stretch",
        size="small",
    )
    game_ids = frozenset(info.game_id for info in rankable(shell.library()))
    found = _plays_behind(figure, indexing.season().snapshot(), game_ids)
    rows = _rows(found.iloc[::-1] if order == WORST else found, figure)
    if state.pop(_TO_PLAY, False) and rows:
        listing.open_row(viewer, rows, 0)
        st.rerun()
    hint = "Points that he added on the play" if figure.is_credit else "Points scored, or allowed"
    if rows:
        st.caption(f"**{counted(len(rows), 'tracked play')}** in your library. Each figure: {hint.lower()}.")
    indexing.show_progress()
    if rows:
        listing.show(viewer, "Rated plays", rows, (figure, order), hint=hint)
    elif not indexing.season().waiting():
        st.caption("None of these plays is tracked in your library's games.")
        if st.button("Get more games", icon=":material/download:"):
            st.switch_page("views/games.py")


def _rows(found: pd.DataFrame, figure: RatedFigure) -> listing.Rows:
    plain, decimals = listing.possession_rows(found), 2 if figure.is_credit else 0
    return listing.Rows(found, lambda row: replace(plain.row(row), figure=signed(row.credit, decimals)))
