"""The controls that Find and Similar share. The few that a coach uses most are in view; More has the rest."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.replay.panels import listing
from qball import league
from qball.analysis.find import words
from qball.analysis.find.filters import ANY_MARGIN, OVERTIME, Filter, split_coverages
from qball.analysis.telling.phrases import EVENT_NAMES
from qball.analysis.wording import full_name, short_names
from qball.demo import demo_game
from qball.game import Player
from qball.league import clock_text, period_name
from qball.plays.events import COVERAGES, SCREENER_COVERAGES

_CLOCK_STEPS = (720, 660, 600, 540, 480, 420, 360, 300, 240, 180, 120, 60, 30, 10, 0)
_MARGIN_STEPS = (-ANY_MARGIN, -20, -15, -10, -5, -3, -1, 0, 1, 3, 5, 10, 15, 20, ANY_MARGIN)
_RECENT_GAMES = (1, 3, 5, 10, 20)
_ONE_PLAYER = {
    "partner_id": "Run with",
    "shooter_id": "Finished by",
    "defender_id": "Defender",
    "matchup_id": "Guarding the finisher",
}
_SEVERAL_PLAYERS = {
    "on_court": "On the floor, attacking",
    "on_defense": "On the floor, defending",
    "on_floor": "On the floor, either end",
}


def show(beside_more: Callable[[], object] = lambda: None) -> Filter:
    """Draw the controls, and say in words what is set among those out of view."""
    wanted: Filter = address.current().state.filter
    players, titles = scoring.season().players() or demo_game().players, shell.game_titles()
    teams = {team.team_id for info in listing.games_by_id().values() for team in info.teams}
    teams = teams or {team.team_id for team in demo_game().teams}
    chosen = [getattr(wanted, field) or 0 for field in _ONE_PLAYER]
    chosen += [player_id for field in _SEVERAL_PLAYERS for player_id in getattr(wanted, field)]
    short = short_names({player_id: full_name(player_id, players) for player_id in (*players, *chosen)})
    folded = words.described(wanted, short.__getitem__, titles)

    _choose("Team", "team_id", teams, _team_name, "Any team")
    with _row():
        _choose("Player", "player_id", players, lambda id_: _player_name(id_, players), "Any player")
        if wanted.player_id is not None:
            roles = address.current().widget("filter.role", {"": "Any role"} | words.ROLES)
            st.selectbox("Role", label_visibility="collapsed", filter_mode=None, width=104, **roles)
    with _row():
        _choose_words("Action", wanted.actions, EVENT_NAMES, lambda actions: {"actions": actions})
        coverages = {word: word.capitalize() for word in (*COVERAGES, *SCREENER_COVERAGES)}
        _choose_words("Coverage", wanted.coverages + wanted.screener_coverages, coverages, split_coverages)
    _switches("Result", "results", words.RESULTS)
    _switches("Shot", "shots", words.SHOTS)
    _switches("Period", "periods", {period: period_name(period) for period in range(1, OVERTIME + 1)})
    with _row():
        with st.popover(f"More ({len(folded)})" if folded else "More", key="find_more"):
            _more(wanted, players, teams, titles)
        beside_more()
    if folded:
        st.caption(shell.plain(" · ".join(folded)))
    return wanted


def clear_button() -> None:
    page = address.current()
    if page.state.filter != Filter():
        st.button("Clear", type="tertiary", size="small", on_click=lambda: page.set(filter=Filter()))


def _more(wanted: Filter, players: dict[int, Player], teams: set[int], titles: Mapping[str, str]) -> None:
    def player_name(player_id: int) -> str:
        return _player_name(player_id, players)

    page = address.current()
    with st.container(width=660, gap="xsmall", key="find_more_body"):
        with _row():
            _choose("Game", "game_id", titles, lambda id_: titles.get(id_, id_), "Any game", labelled=True)
            _choose("Defending team", "defense_team_id", teams, _team_name, "Any team", labelled=True)
            _choose("Recent games", "recent", _RECENT_GAMES, "Last {}".format, "All", True, width=120)
        with _row():
            _switches("Shot from", "zones", words.ZONES, label_visibility="visible")
            hint = "The nearest defender at the shot: under 4 ft, 4 to 6 ft, or more."
            _switches(
                "Openness", "openness", words.OPENNESS, label_visibility="visible", help=hint, width=190
            )
            chances = page.widget("filter.second_chance", {False: "First", True: "Second"})
            shell.small_switch("Chance", required=False, label_visibility="visible", width=120, **chances)
        with _row("medium"):
            _slider("Clock", "clock", _CLOCK_STEPS, clock_text)
            _slider("Shot clock", "shot_clock", range(int(Filter.shot_clock[1]), -1, -1), "{:g}".format)
            _slider("Attackers’ lead", "margin", _MARGIN_STEPS, words.margin_text)
        with _row():
            for field, label in _ONE_PLAYER.items():
                if field != "matchup_id" or wanted.matchup_id:  # the reports' links set it
                    _choose(label, field, players, player_name, "Anyone", labelled=True)
        with _row():
            for field, label in _SEVERAL_PLAYERS.items():
                five = getattr(wanted, field)
                options = page.widget(f"filter.{field}", _labels({*players, *five}, player_name))
                st.multiselect(
                    label, max_selections=max(5, len(five)), placeholder="Anyone", select_all=False, **options
                )


def _row(gap: Literal["xsmall", "medium"] = "xsmall") -> DeltaGenerator:
    return st.container(horizontal=True, gap=gap, wrap=False)


def _player_name(player_id: int, players: Mapping[int, Player]) -> str:
    if not player_id:
        return "The team as a whole"
    name = full_name(player_id, players)
    return name if name.isascii() else f"{name} ({league.fold(name)})"  # found without its accents too


def _team_name(team_id: int) -> str:
    return f"{league.team(team_id).name} ({league.team(team_id).abbreviation})"


def _choose(
    label: str,
    field: str,
    options: Iterable[Any],
    name: Callable[[Any], str],
    any_: str,
    labelled: bool = False,
    **look: Any,
) -> None:
    """A choice that the library lacks stays chosen, so that it finds nothing rather than everything."""
    page = address.current()
    labels = _labels(
        {*options, getattr(page.state.filter, field)} - {None}, name, field in ("game_id", "recent")
    )
    st.selectbox(
        label,
        index=None,
        placeholder=any_,
        label_visibility="visible" if labelled else "collapsed",
        **page.widget(f"filter.{field}", labels),
        **look,
    )


def _choose_words(
    label: str,
    chosen: tuple[str, ...],
    names: Mapping[str, str],
    fields: Callable[[tuple[str, ...]], dict[str, Any]],
) -> None:
    """One of `names`. Several, from a link, are shown as one more choice."""
    page = address.current()
    choices = [(word,) for word in names] + [chosen] * (len(chosen) > 1)
    labels = {choice: ", ".join(map(names.__getitem__, choice)) for choice in choices}

    def on_change(choice: tuple[str, ...] | None) -> None:
        page.set(filter=replace(page.state.filter, **fields(choice or ())))

    options = page.widget(label, labels, on_change, chosen or None)
    st.selectbox(label, index=None, placeholder=label, label_visibility="collapsed", **options)


def _labels(options: Iterable[Any], name: Callable[[Any], str], by_value: bool = False) -> dict[Any, str]:
    return {option: name(option) for option in sorted(options, key=None if by_value else name)}


def _switches(label: str, field: str, names: Mapping[Any, str], **look: Any) -> None:
    chosen = address.current().widget(f"filter.{field}", names)
    shell.small_switch(label, selection_mode="multi", required=False, **chosen, **look)


def _slider(label: str, field: str, steps: Iterable[float], text: Callable[[Any], str]) -> None:
    """A slider of two handles takes its value only as its default, so a link's value gets a new slider.

    A clock's `steps` run down.
    """
    page, steps = address.current(), list(steps)
    falling = steps[0] > steps[-1]
    bounds = tuple(sorted(getattr(page.state.filter, field), reverse=falling))
    key = st.session_state.get(f"find_{field}_key", f"find_{field}")
    if st.session_state.get(key) != bounds:
        key = st.session_state[f"find_{field}_key"] = f"find_{field}_{uuid4().hex}"

    def on_change() -> None:
        page.set(filter=replace(page.state.filter, **{field: tuple(sorted(st.session_state[key]))}))

    st.select_slider(
        label, sorted({*steps, *bounds}, reverse=falling), bounds, text, key=key, on_change=on_change
    )
