"""Scout, for a team."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.scout import report
from dashboard.scout.state import ScoutState
from qball.analysis.scouting.team import carried_report, library_report, scouted_teams
from qball.analysis.scouting.team.carried import read_totals
from qball.analysis.scouting.team.totals import games_by_team
from qball.plays import LABELS_VERSION

DATA = {"model": "The model's games", "library": "My library"}
RECENT = (1, 3, 5, 10, 20)
FIRST_TEAM = "GSW"  # with an empty library
QUICK_TO_READ = 10  # unscored games; any more are left to the background job
READING = "Your games are being read, and will take this report’s place."


def show(page: address.Page[ScoutState], controls: DeltaGenerator) -> None:
    teams, carried = scouted_teams(shell.library()), read_totals().teams
    played = {team_id: len(games) for team_id, (_, games) in games_by_team(shell.library().games()).items()}
    first = sorted(teams, key=lambda id_: (-played.get(id_, 0), teams[id_].abbreviation != FIRST_TEAM))[0]
    names = {
        id_: teams[id_].name for id_ in sorted(teams, key=lambda id_: (id_ not in played, teams[id_].name))
    }
    if page.state.team_id not in (None, *teams):
        st.warning("That link names a team of which there is no game here, so this is another.")
    chosen = page.state.team_id if page.state.team_id in teams else first
    with controls:
        field = page.widget("team_id", names, lambda id_: report.open_another(page, team_id=id_), chosen)
        team_id = st.selectbox("Team", label_visibility="collapsed", width=240, **field)
        from_library = team_id in played
        if from_library and team_id in carried:
            from_library = shell.switch("Data", **page.widget("data", DATA)) == "library"
        recent = _pick_recent(page, played[team_id]) if from_library else 0

    if team_id in played and not from_library:
        report.show(carried_report(team_id), controls)
    elif not from_library:
        advice = shell.if_may_change(": add one on the Games page")
        why = f"Your library has no game{' of this team' * bool(played)} yet{advice}."
        report.show(carried_report(team_id, why=why), controls)
    elif _is_slow_to_read():
        scoring.show_progress()
        _rerun_once_read()
        if team_id in carried:
            report.show(carried_report(team_id, why=READING), controls)
    else:
        scoring.show_progress()
        report.show(library_report(scoring.season(), team_id, recent=recent or None), controls)


def _pick_recent(page: address.Page[ScoutState], games: int) -> int:
    counts = sorted({count for count in RECENT if count < games} | {page.state.recent} - {0})
    labels = {0: "All games"} | {
        count: f"Last {count} games" if count > 1 else "Last game" for count in counts
    }
    if not counts:
        return 0
    field = page.widget("recent", labels)
    return st.selectbox("Games", label_visibility="collapsed", width=150, filter_mode=None, **field)


def _is_slow_to_read() -> bool:
    """A game from an older Q-Ball is labelled again as it is read, which takes seconds."""
    unread = scoring.season().unread()
    return len(unread) > QUICK_TO_READ or any(info.labels_version != LABELS_VERSION for info in unread)


@st.fragment(run_every=scoring.PROGRESS_SECONDS)
def _rerun_once_read() -> None:
    if not _is_slow_to_read():
        st.rerun()
