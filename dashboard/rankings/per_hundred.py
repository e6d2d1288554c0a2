"""The rankings that the page opens on: value added, and points, a hundred possessions."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.components import tables
from dashboard.moments import open_found
from dashboard.rankings import parts
from dashboard.replay.state import Rating
from qball.analysis.rankings.player_ratings import SIDES
from qball.analysis.rankings.presentation import Ranking, Shown, style_of
from qball.analysis.rankings.ratings import MIN_STORED_POSSESSIONS, Ratings
from qball.analysis.rankings.source import rankable
from qball.analysis.season.full_possessions import LINEUP

OVERALL, OFFENSE, DEFENSE = "Overall", "Offense", "Defense"
# Each figure's heading, and what it means.
FIGURES = {
    "total": ("Total", "Offense plus defense."),
    "offense": ("Offense", "The sum of shot-making, shot selection, passing and turnovers."),
    "shot_making": ("Shot-making", "Points beyond what a replacement would score from his shots."),
    "shot_selection": ("Shot selection", "How much better his shots and free throws are than his catches."),
    "passing": (
        "Passing",
        "How much better off his receivers are than he was, and the shots that he sets up.",
    ),
    "turnovers": ("Turnovers", "What his turnovers lose. Above zero, he loses less than the average player."),
    "defense": ("Defense", "The sum of rim protection, steals and team defense. Higher is better."),
    "rim_protection": ("Rim protection", "His blocks, and the points saved at the rim as nearest defender."),
    "steals": ("Steals", "The possessions that he takes away."),
    "team_defense": ("Team defense", "Other points saved with him on, allowing for the other nine."),
    "net": ("Net", "Points for, less points against."),
    "points_for": ("Points for", "Scored in a hundred possessions."),
    "points_against": ("Points against", "Allowed in a hundred possessions."),
}
_PLAYER_COLUMNS = {
    OVERALL: ("total", "offense", *SIDES["offense"], "defense"),
    OFFENSE: ("offense", *SIDES["offense"], "defense"),
    DEFENSE: ("defense", *SIDES["defense"], "offense"),
}
_TEAM_MEASURES = {OVERALL: "net", OFFENSE: "points_for", DEFENSE: "points_against"}
_CLICK = "Click a figure for its plays."


def players(shown: Shown) -> None:
    row, side = _controls_row()
    by, *others = _PLAYER_COLUMNS[side]
    reading = (
        "Points that he adds in a hundred possessions, against the average player of these games, ± the 95% "
        f"interval. {_CLICK}"
    )
    rows = parts.controls(Ranking(shown, "players", by), reading, row)
    columns = [
        tables.text("Player", rows["player"]),
        _rating(rows, by),
        parts.interval(rows, "Against average", 0.0),
        *(_rating(rows, name) for name in others),
        tables.numbers("Possessions", rows["size"], hint="On the floor, attacking, in the play-by-play."),
        replace(tables.numbers("Tracked", rows["possessions"], hint="Of those possessions."), spare=True),
    ]
    if picked := parts.table("Players", rows, columns):
        player, column = picked
        _open(player["player"], Rating(column.link or by, (player["player_id"],)))


def efficiency(shown: Shown, ratings: Ratings, name: str) -> None:
    """`name` is "teams" or "lineups"."""
    row, side = _controls_row()
    by = _TEAM_MEASURES[side]
    reading = "Points in a hundred possessions. An offensive rebound continues one, and every point counts."
    if shown.carried and name == "lineups":
        reading += f" Lineups with under {MIN_STORED_POSSESSIONS} are left out."
    ranking = Ranking(shown, name, by)
    rows = parts.controls(ranking, f"{reading} {_CLICK}", row)
    estimate = tables.estimates(
        f"{FIGURES[by][0]}, estimated", rows["value"], rows["high"], style_of(by), parts.SHRUNK, bold=True
    )
    drawn = parts.interval(rows, "Against average", 0.0 if by == "net" else ratings.average_points)
    columns = [
        tables.text("Lineup" if name == "lineups" else "", ranking.names(rows)),
        *(_counted(rows, each) for each in ("points_for", "points_against", "net")),
        replace(estimate, link=by),
        drawn.mirrored() if by == "points_against" else drawn,
        tables.numbers("Possessions", rows["possessions"], hint="Attacking."),
    ]
    if picked := parts.table(name.capitalize(), rows, columns):
        team, column = picked
        five = tuple(team[each] for each in LINEUP if each in team)
        who = ranking.names(pd.DataFrame([team]))[0]
        _open(who, Rating(column.link or by, five, team["team_id"]))


def _controls_row() -> tuple[DeltaGenerator, str]:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    side = row.segmented_control(
        "Rank by", required=True, **address.current().widget("side", _TEAM_MEASURES.keys())
    )
    return row, side


def _rating(rows: pd.DataFrame, name: str) -> tables.Column:
    title, hint = FIGURES[name]
    whole = name in ("total", *SIDES)
    column = tables.estimates(title, rows[name], rows[f"{name}_high"], style_of(name), hint, bold=whole)
    return replace(column, link=name)


def _counted(rows: pd.DataFrame, name: str) -> tables.Column:
    title, hint = FIGURES[name]
    return replace(tables.numbers(title, rows[name], style_of(name), hint), link=name)


def _open(who: str, figure: Rating) -> None:
    title = f"{who}: {FIGURES[figure.measure][0].lower()}"
    if rankable(shell.library()):
        open_found(rating=replace(figure, worst_first=figure.measure in ("turnovers", "points_against")))
    _no_games(title)


@st.dialog("No games to play them from")
def _no_games(title: str) -> None:
    st.markdown(
        f"**{shell.plain(title)}.** The model carries its figures, but not the plays behind them. "
        + shell.if_may_change("Add games with play-by-play to your library to watch those.")
    )
    if shell.can_change_library() and st.button("Get games", type="primary", icon=":material/download:"):
        address.go("games")
