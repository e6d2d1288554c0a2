"""Rankings: lineups, players and teams by Q-Ball, from the model's training games or the user's own."""

from __future__ import annotations

import streamlit as st

from dashboard import indexing, shell
from dashboard.rankings import views
from dashboard.rankings.parts import Shown
from qball.analysis.rankings import Rankings, library_rankings
from qball.models.card import read_card

VIEWS = {
    "Lineups": views.lineups,
    "Players": views.players,
    "Substitutions": views.substitutions,
    "Teams": views.teams,
}
TRAINING, LIBRARY = "Training games", "My library"

card = read_card()


@st.cache_resource(max_entries=2, show_spinner=False)
def of_training(fingerprint: str, carried: bool) -> Rankings | None:
    return Rankings.of_card(card)


@st.cache_resource(max_entries=1, show_spinner="Ranking…")
def of_library(folder: str, fingerprint: str, revisions: list[str]) -> Rankings:
    return library_rankings(indexing.season(), card)


def own_rankings() -> Rankings | None:
    games = [info for info in shell.library().games() if info.has_play_by_play and not info.scripted]
    if not games:
        st.info("Your library has no game with play-by-play yet, so there is nothing of yours to rank.")
        if st.button("Get games", type="primary", icon=":material/download:"):
            st.switch_page("views/games.py")
        return None
    snapshot = indexing.season().snapshot()
    indexing.show_progress()
    scored = [info.revision for info in games if info.game_id in snapshot.scores]
    return of_library(str(shell.library().folder), card.fingerprint, scored) if scored else None


def switch(label: str, options: list[str], key: str) -> str:
    return st.segmented_control(
        label,
        options,
        default=options[0],
        required=True,
        key=key,
        bind="query-params",
        persist_state="session",
        label_visibility="collapsed",
    )


shipped = of_training(card.fingerprint, bool(card.tables))
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    view = switch("Ranking", list(VIEWS), "ranking")
    data = switch("Data", [TRAINING, LIBRARY] if shipped else [LIBRARY], "data")
if rankings := shipped if data == TRAINING else own_rankings():
    VIEWS[view](Shown(rankings, trained=data == TRAINING))
