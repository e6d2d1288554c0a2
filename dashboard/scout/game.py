"""Scout, for a game."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.scout import report
from dashboard.scout.state import ScoutState
from qball.analysis.scouting.game import game_report
from qball.analysis.scouting.game.facts import has_log
from qball.errors import LibraryError


def show(page: address.Page[ScoutState], controls: DeltaGenerator) -> None:
    titles, game_id = shell.game_titles(), page.state.game_id
    known = game_id in titles  # a link to a game that is not here must not show another in its place
    controls.selectbox(
        "Game",
        label_visibility="collapsed",
        placeholder="Choose a game",
        width=280,
        **page.widget(
            "game_id", titles, lambda id_: report.open_another(page, game_id=id_), game_id if known else None
        ),
    )
    try:
        game, plays = shell.open_game(game_id)
    except LibraryError as error:
        advice = "Choose another above" + shell.if_may_change(", or add it on the Games page")
        raise LibraryError(f"{error} {advice}.") from None
    if not has_log(game) and shell.can_change_library():
        st.caption("For the whole report, add this game's play-by-play on the Games page.")
    scores, waiting = scoring.season().scores(game_id), st.empty()
    report.show(game_report(game, plays, scores), controls)
    if scores is None:  # what needs no model is on screen meanwhile
        with waiting:
            scoring.game_scores(game_id)
        st.rerun()
