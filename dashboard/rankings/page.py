"""Rankings: players, teams and lineups, from the model's own games or the user's."""

from dataclasses import dataclass, field
from typing import Annotated

import streamlit as st
from msgspec import Meta

from dashboard import address, shell
from dashboard.components.slides import SlideView
from dashboard.jobs import scoring
from dashboard.rankings import paper, parts, per_hundred
from qball.analysis.rankings.paper import Rankings, library_rankings
from qball.analysis.rankings.presentation import Shown
from qball.analysis.rankings.ratings import Ratings, library_ratings
from qball.analysis.rankings.source import damaged_games, rankable
from qball.analysis.rankings.tables import MINIMUM_POSSESSIONS
from qball.analysis.wording import counted
from qball.models.card import read_card

RATINGS = ("Players", "Teams", "Lineups")
PAPERS = {
    "Players": paper.players,
    "Teams": paper.teams,
    "Lineups": paper.lineups,
    "Substitutions": paper.substitutions,
}
PER_HUNDRED, PAPER = "Per 100 possessions", "Q-Ball (Yanai et al.)"  # as links name them
MEASURES = {PER_HUNDRED: PER_HUNDRED, PAPER: "Q-Ball score"}
CARRIED, LIBRARY = "The model's games", "My library"
REASONS_SHOWN = 3  # of the games that are left out

card = read_card()


@dataclass(frozen=True)
class RankingsState:
    ranking: str = "Players"
    measure: str = PER_HUNDRED
    data: str = CARRIED if card.tables else LIBRARY
    side: str = per_hundred.OVERALL
    team: str | None = None
    minimum: Annotated[int, Meta(ge=1, le=parts.LARGEST_MINIMUM)] = MINIMUM_POSSESSIONS
    bench: str = ""  # the team of Substitutions, and `four` its players; empty, those that come first
    four: tuple[int, ...] = ()
    sort: tuple[str, ...] = ()  # see `tables.pick`
    slides: SlideView = field(default_factory=SlideView)


page = address.page(RankingsState)


@st.cache_resource(max_entries=4, show_spinner=False)
def of_bundle(measure: str, fingerprint: str, tables: list[str], no_skill: str) -> Ratings | Rankings | None:
    return Rankings.of_card(card) if measure == PAPER else Ratings.of_card(card)


@st.cache_resource(max_entries=2, show_spinner="Ranking…")
def of_library(
    measure: str, folder: str, fingerprint: str, no_skill: str, revisions: str
) -> Ratings | Rankings:
    return (library_rankings if measure == PAPER else library_ratings)(scoring.season(), card)


def say_what_is_left_out() -> None:
    """The library's games that no ranking can count."""
    if reasons := list(damaged_games(scoring.season()).values()):
        more = len(reasons) - REASONS_SHOWN
        told = " ".join(reasons[:REASONS_SHOWN]) + (f" And {more:,} more: see Games." if more > 0 else "")
        st.warning(shell.plain(f"{counted(len(reasons), 'game')} left out. {told}"))
    if unlogged := sum(not info.has_play_by_play for info in shell.library().games()):
        st.caption(f"{counted(unlogged, 'game')} left out for lack of play-by-play.")


def own_tables(measure: str) -> Ratings | Rankings | None:
    games, snapshot = rankable(shell.library()), scoring.season().snapshot()
    say_what_is_left_out()
    if not games:
        st.info("Your library has no game with play-by-play yet, so there is nothing of yours to rank.")
        if shell.can_change_library() and st.button("Get games", type="primary", icon=":material/download:"):
            address.go("games")
        return None
    scoring.show_progress()
    scored = " ".join(info.revision for info in games if info.game_id in snapshot.scores)
    folder = str(shell.library().folder)
    return of_library(measure, folder, card.fingerprint, card.no_skill, scored) if scored else None


with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    view = shell.switch("Ranking", **page.widget("ranking", list(PAPERS)))
    measures = st.container(width="content")
    data = shell.switch("Data", **page.widget("data", [CARRIED, LIBRARY] if card.tables else [LIBRARY]))
lacks_ratings = data == CARRIED and "ratings" not in card.tables
with measures:
    if view in RATINGS and not lacks_ratings:
        measure = shell.switch("Measure", **page.widget("measure", MEASURES))
    else:
        measure = PAPER
        shell.switch("Measure", MEASURES, format_func=MEASURES.__getitem__, default=PAPER, disabled=True)
if lacks_ratings and view in RATINGS:
    st.caption(
        f"This model carries only the Q-Ball score. For points per 100 possessions, choose **{LIBRARY}**."
    )

if card.no_skill and (measure == PAPER or view == "Players"):
    st.warning(
        f"{shell.plain(card.no_skill)} So it rates and orders nobody: train it on more games. Points for and "
        f"against need no model, and are under **Teams** and **Lineups**, in **{PER_HUNDRED}**."
    )
else:
    carried = data == CARRIED
    tables = (
        of_bundle(measure, card.fingerprint, list(card.tables), card.no_skill)
        if carried
        else own_tables(measure)
    )
    if isinstance(tables, Ratings) and view == "Players":
        per_hundred.players(Shown(tables, carried))
    elif isinstance(tables, Ratings):
        per_hundred.efficiency(Shown(tables, carried), tables, view.lower())
    elif tables:
        PAPERS[view](Shown(tables, carried), tables)
