"""The plays behind a figure that was clicked in Rankings. They stand in Find's place until cleared."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.replay.panels import listing
from dashboard.replay.state import Rating, Viewer
from qball.analysis.rankings.rated_possessions import RatedFigure, possessions_behind
from qball.analysis.rankings.source import rankable
from qball.analysis.wording import counted, full_name, short_names, signed
from qball.league import team

_possessions_behind = lru_cache(maxsize=4)(possessions_behind)


def show(viewer: Viewer) -> None:
    page = address.current()
    rating: Rating = page.state.rating
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{shell.plain(_title(rating))}**", width="stretch")
        st.button("Clear", type="tertiary", size="small", on_click=lambda: page.set(rating=Rating()))
    shell.small_switch(
        "Order", **page.widget("rating.worst_first", {False: "Best first", True: "Worst first"})
    )
    figure = RatedFigure(rating.measure, rating.player_ids, rating.team_id)
    rows = _rows(figure, rating.worst_first)
    hint = (
        "Points that he added on the play"
        if figure.is_credit
        else "Points for or against in its whole possession"
    )
    if rows:
        st.caption(f"**{counted(len(rows), 'tracked play')}** in your library. Each figure: {hint.lower()}.")
    scoring.show_progress()
    if rows:
        listing.show(viewer, "Rated plays", rows, rating, hint=hint)
    elif not scoring.season().waiting():
        st.caption("None of these plays is tracked in your library's games.")
        if shell.can_change_library() and st.button("Get more games", icon=":material/download:"):
            address.go("games")


def _title(rating: Rating) -> str:
    names = {player_id: full_name(player_id, scoring.season().players()) for player_id in rating.player_ids}
    who = (
        ", ".join((short_names(names) if len(names) > 1 else names).values())
        or team(rating.team_id or 0).name
    )
    return f"{who}: {rating.measure.replace('shot_making', 'shot-making').replace('_', ' ')}"


def _rows(figure: RatedFigure, worst_first: bool) -> listing.Rows:
    game_ids = frozenset(info.game_id for info in rankable(shell.library()))
    found = _possessions_behind(figure, scoring.season().snapshot(), game_ids).iloc[
        :: -1 if worst_first else 1
    ]
    plain, decimals = listing.possession_rows(found), 2 if figure.is_credit else 0
    return replace(plain, row=lambda row: replace(plain.row(row), figure=signed(row.credit, decimals)))
