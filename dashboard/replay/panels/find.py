"""Find: filter the library's possessions, and play them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.replay.panels import listing, rated_plays
from dashboard.replay.state import Viewer
from qball import league
from qball.analysis.find import OVERTIME, Filter, ending_value, find, left_out
from qball.analysis.replay.untracked import stops_early, unreplayed
from qball.analysis.season import Snapshot
from qball.analysis.wording import counted, full_name, short_names
from qball.demo import DEMO_GAME_ID, demo_game
from qball.game import Player
from qball.league import clock_text, period_name, when

RESULTS = {"made": "Made", "missed": "Missed", "turnover": "Turnover", "fouled": "Fouled"}
SHOTS = {"three": "Three", "jump_shot": "Jumper", "layup": "Layup", "dunk": "Dunk", "hook_shot": "Hook"}
ORDERS = {
    "played": "In order",
    "highest": "Highest value",
    "lowest": "Lowest value",
    "costliest": "Costliest choices",
}
_FOLDED = ("game_id", "defense_team_id", "defender_id", "on_court", "clock")
_NAMED = 10  # of the plays that have no replay
_CLOCK_STEPS = (720, 660, 600, 540, 480, 420, 360, 300, 240, 180, 120, 60, 30, 10, 0)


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
    wanted, order = _filters(season.players() or demo_game().players)
    found = find(snapshot, wanted, order)

    rows = listing.possession_rows(found)
    with st.container(horizontal=True, vertical_alignment="center", key="find_total", wrap=False):
        st.caption(_total(found), width="stretch")
        if wanted != Filter():
            st.button("Clear", type="tertiary", size="small", on_click=lambda: page.set(filter=Filter()))
    untracked = st.container()  # filled last: the first count reads every game's play-by-play
    scoring.show_progress()
    if rows:
        listing.show(viewer, "Found", rows, (wanted, order), hint="Expected points as it ended")
    else:
        st.caption("Only the games in your library are searched. Take a filter off, or add games.")
        if st.button("Get more games", icon=":material/download:"):
            address.go("games")
    with untracked:
        _show_untracked(found, snapshot, wanted)


def _filters(players: dict[int, Player]) -> tuple[Filter, Any]:
    def player_name(player_id: int) -> str:
        if not player_id:
            return "The team as a whole"
        name = full_name(player_id, players)
        return name if name.isascii() else f"{name} ({league.fold(name)})"  # found without its accents too

    def team_name(team_id: int) -> str:
        return f"{league.team(team_id).name} ({league.team(team_id).abbreviation})"

    page = address.current()
    wanted: Filter = page.state.filter
    games, titles = listing.games_by_id(), shell.game_titles()
    teams = {team.team_id for info in games.values() for team in info.teams}
    teams = teams or {team.team_id for team in demo_game().teams}
    _choose("Team", "team_id", teams, team_name, "Any team")
    _choose("Player", "player_id", players, player_name, "Any player")
    _switches("Result", "results", RESULTS)
    _switches("Shot", "shots", SHOTS)
    _switches("Period", "periods", {period: period_name(period) for period in range(1, OVERTIME + 1)})
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        folded = sum(getattr(wanted, name) != getattr(Filter(), name) for name in _FOLDED)
        with st.popover(f"More ({folded})" if folded else "More", key="find_more"), st.container(width=340):
            _choose("Game", "game_id", titles, lambda id_: titles.get(id_, id_), "Any game", labelled=True)
            _choose("Defending team", "defense_team_id", teams, team_name, "Any team", labelled=True)
            _choose("Nearest defender", "defender_id", players, player_name, "Anyone", labelled=True)
            st.multiselect(
                "On the floor, attacking",
                max_selections=max(5, len(wanted.on_court)),
                placeholder="Anyone",
                select_all=False,
                **page.widget("filter.on_court", _labels({*players, *wanted.on_court}, player_name)),
            )
            _clock_slider(page, wanted)
        order = st.selectbox(
            "Sort", label_visibility="collapsed", filter_mode=None, **page.widget("sort", ORDERS)
        )
    chosen = (*wanted.on_court, wanted.defender_id or 0)
    short = short_names({player_id: full_name(player_id, players) for player_id in (*players, *chosen)})
    names = [short[player_id] for player_id in wanted.on_court]
    folded_words = [
        wanted.game_id and titles.get(wanted.game_id, wanted.game_id),
        wanted.defense_team_id and f"against {league.team(wanted.defense_team_id).abbreviation}",
        wanted.defender_id and f"guarded by {short[wanted.defender_id]}",
        names and f"with {', '.join(names)}",
        wanted.clock != Filter.clock and " to ".join(map(clock_text, reversed(wanted.clock))),
    ]
    if folded:
        st.caption(shell.plain(" · ".join(str(words) for words in folded_words if words)))
    return wanted, order


def _choose(
    label: str,
    field: str,
    options: Iterable[Any],
    name: Callable[[Any], str],
    any_: str,
    labelled: bool = False,
) -> None:
    """A choice that the library lacks stays chosen, so that it finds nothing rather than everything."""
    page = address.current()
    labels = _labels({*options, getattr(page.state.filter, field)} - {None}, name, field == "game_id")
    st.selectbox(
        label,
        index=None,
        placeholder=any_,
        label_visibility="visible" if labelled else "collapsed",
        **page.widget(f"filter.{field}", labels),
    )


def _labels(options: Iterable[Any], name: Callable[[Any], str], by_id: bool = False) -> dict[Any, str]:
    return {option: name(option) for option in sorted(options, key=str if by_id else name)}


def _switches(label: str, field: str, names: dict[Any, str]) -> None:
    chosen = address.current().widget(f"filter.{field}", names)
    shell.small_switch(label, selection_mode="multi", required=False, **chosen)


def _clock_slider(page: address.Page[Any], wanted: Filter) -> None:
    """A slider of two handles takes its value only as its default, so a link's value gets a new slider."""
    key = st.session_state.get("find_clock_key", "find_clock")
    if st.session_state.get(key) != wanted.clock[::-1]:
        key = st.session_state["find_clock_key"] = f"find_clock_{uuid4().hex}"

    def on_change() -> None:
        page.set(filter=replace(page.state.filter, clock=tuple(sorted(st.session_state[key]))))

    steps = sorted({*_CLOCK_STEPS, *wanted.clock}, reverse=True)
    st.select_slider("Clock", steps, wanted.clock[::-1], clock_text, key=key, on_change=on_change)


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


def _show_untracked(found: pd.DataFrame, snapshot: Snapshot, wanted: Filter) -> None:
    games = {game_id: info for game_id, info in listing.games_by_id().items() if game_id in snapshot.tables}
    with st.spinner("Counting untracked plays…"):
        missed = left_out(snapshot.possessions, unreplayed(shell.library(), list(games.values())), wanted)
    early, unsure = int(stops_early(found).sum()), bool(wanted.defender_id or wanted.on_court)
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
