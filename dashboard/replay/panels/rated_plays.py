"""The plays behind a figure that was clicked in Rankings. They stand in Find's place until cleared."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

import streamlit as st

from dashboard import shell
from dashboard.jobs import scoring
from dashboard.moments import open_replay
from dashboard.replay.panels import listing
from dashboard.replay.state import Viewer
from qball.analysis.rankings.rated_possessions import RatedFigure, possessions_behind
from qball.analysis.rankings.source import rankable
from qball.analysis.wording import counted, signed
from qball.library.saved import MAX_ITEMS

SHOWN = "rated_plays"  # in the session state: the list's title, and its figure
BEST, WORST = "Best first", "Worst first"

state = st.session_state
_possessions_behind = lru_cache(maxsize=4)(possessions_behind)


def open_plays(title: str, figure: RatedFigure) -> NoReturn:
    """From any page: go to Replay, and play them."""
    order = WORST if figure.measure in ("turnovers", "points_against") else BEST
    state[SHOWN], state["panel"], state["rated_order"] = (title, figure), "Find", order
    if moments := [row.moment for row in _rows(figure, order)[:MAX_ITEMS]]:
        open_replay(moments[0], moments[1:])
    st.switch_page("replay/page.py")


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
    rows = _rows(figure, order)
    hint = (
        "Points that he added on the play"
        if figure.is_credit
        else "Points for or against in its whole possession"
    )
    if rows:
        st.caption(f"**{counted(len(rows), 'tracked play')}** in your library. Each figure: {hint.lower()}.")
    scoring.show_progress()
    if rows:
        listing.show(viewer, "Rated plays", rows, (figure, order), hint=hint)
    elif not scoring.season().waiting():
        st.caption("None of these plays is tracked in your library's games.")
        if st.button("Get more games", icon=":material/download:"):
            st.switch_page("games/page.py")


def _rows(figure: RatedFigure, order: str | None) -> listing.Rows:
    game_ids = frozenset(info.game_id for info in rankable(shell.library()))
    found = _possessions_behind(figure, scoring.season().snapshot(), game_ids).iloc[
        :: -1 if order == WORST else 1
    ]
    plain, decimals = listing.possession_rows(found), 2 if figure.is_credit else 0
    return listing.Rows(plain.table, lambda row: replace(plain.row(row), figure=signed(row.credit, decimals)))
