"""Find: filter the library's possessions, and play them."""

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.replay.panels import filters, listing, rated_plays
from dashboard.replay.state import Viewer
from qball import league
from qball.analysis.find import Filter, ending_value, find, is_unsure, left_out, recent_games
from qball.analysis.replay.untracked import stops_early, unreplayed
from qball.analysis.season import Snapshot
from qball.analysis.wording import counted
from qball.demo import DEMO_GAME_ID
from qball.league import when

ORDERS = {
    "played": "In order",
    "highest": "Highest value",
    "lowest": "Lowest value",
    "costliest": "Costliest choices",
}
_NAMED = 10  # of the plays that have no replay


def show(viewer: Viewer) -> None:
    page = address.current()
    if page.state.rating.measure:
        rated_plays.show(viewer)
        return
    season = scoring.season()
    in_demo = page.state.filter.game_id == DEMO_GAME_ID
    snapshot = season.snapshot(with_demo=in_demo)
    if DEMO_GAME_ID in snapshot.tables and shell.model_is_ready():
        scoring.game_scores(DEMO_GAME_ID)
        snapshot = season.snapshot(with_demo=in_demo)
    wanted, order = filters.show(_sort), page.state.sort
    found = find(snapshot, wanted, order)

    rows = listing.possession_rows(found, snapshot.events if wanted.asks_for_event else None)
    with st.container(horizontal=True, vertical_alignment="center", key="find_total", wrap=False):
        total = _total(found)
        if wanted.asks_for_event or wanted.changed("on_court", "on_defense", "on_floor"):
            st.caption(_points_a_play(found) or total, width="stretch", help=total)
        else:
            st.caption(total, width="stretch")
        filters.clear_button()
    untracked = st.container()  # filled last: the first count reads every game's play-by-play
    scoring.show_progress()
    if rows:
        listing.show(viewer, "Found", rows, (wanted, order), hint="Expected points as it ended")
    else:
        advice = "Take a filter off" + shell.if_may_change(", or add games")
        st.caption(f"Only the games in your library are searched. {advice}.")
        if shell.can_change_library() and st.button("Get more games", icon=":material/download:"):
            address.go("games")
    with untracked:
        _show_untracked(found, snapshot, wanted)


def _sort() -> None:
    order = address.current().widget("sort", ORDERS)
    st.selectbox("Sort", label_visibility="collapsed", filter_mode=None, **order)


def _total(found: pd.DataFrame) -> str:
    """The count, and the mean of the rows' figures. Turnovers are left out: theirs is what they lost."""
    plays = f"**{counted(len(found), 'play')}**" if len(found) else "**No play matches**"
    valued = found[["points", "ending"]].assign(value=ending_value(found)).dropna()
    kept = valued[valued["ending"] != "turnover"]
    if valued.empty:
        return plays
    if kept.empty:
        return f"{plays} · {valued['value'].mean():.2f} lost a turnover"
    scored, expected = kept[["points", "value"]].mean()
    among = f" on {counted(len(kept), 'tracked shot')} or foul{'s' * (len(kept) > 1)}" * (
        len(kept) < len(found)
    )
    return f"{plays} · {scored:.2f} scored, {expected:.2f} expected{among}"


def _points_a_play(found: pd.DataFrame) -> str:
    """As Scout counts: a turnover is 0, and a foul given on purpose is left out. Empty if none is known."""
    points = found["points"][~found["intentional"].isin([True])].dropna()
    return f"**{counted(len(found), 'play')}** · {points.mean():.2f} points a play" * (len(points) > 0)


def _show_untracked(found: pd.DataFrame, snapshot: Snapshot, wanted: Filter) -> None:
    games = {game_id: info for game_id, info in listing.games_by_id().items() if game_id in snapshot.tables}
    with st.spinner("Counting untracked plays…"):
        missed = left_out(snapshot.possessions, unreplayed(shell.library(), list(games.values())), wanted)
    if wanted.recent:
        missed = missed[missed["game_id"].isin(recent_games(snapshot, wanted))]
    early, unsure = int(stops_early(found).sum()), is_unsure(wanted)
    parts = [
        len(missed)
        and f"**{len(missed):,} more** {'may match' if unsure else 'in the play-by-play'}, not tracked",
        early and f"Tracking stops early in {early:,} of those listed",
    ]
    places = [
        f"- {league.team(play.team_id).abbreviation} {when(play.period, play.end_clock)} "
        f"{shell.plain(listing.where(play.game_id, play.team_id, games))}"
        for play in missed.head(_NAMED).itertuples()
    ]
    places += [f"- and {len(missed) - _NAMED:,} more"] * (len(missed) > _NAMED)
    if any(parts):
        hint = "\n".join(["The scorer logged these, but there is no tracking to replay:", *places])
        st.caption(" · ".join(str(part) for part in parts if part), help=hint if places else None)
