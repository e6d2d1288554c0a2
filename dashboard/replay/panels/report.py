"""The game's points against those expected, by quarter and by player, at both ends."""

from typing import Literal

import streamlit as st

from dashboard import address, shell
from dashboard.components import tables
from dashboard.jobs import scoring
from dashboard.moments import open_found
from dashboard.replay.panels import dialogs
from qball.analysis.find import OVERTIME, Filter
from qball.analysis.review import points_against_expected
from qball.analysis.season.game_scores import GameScores
from qball.analysis.wording import full_name, signed
from qball.game import Game
from qball.league import period_name

REACH_POINTS = 12.0  # the longest bar


@st.dialog("Points against expected", width="large", on_dismiss=dialogs.close)
def dialog(game: Game) -> None:
    scores = scoring.game_scores(game.game_id)
    names = {team.team_id: shell.plain(team.name) for team in reversed(game.teams)}
    whose = address.current().state.whose
    chosen = game.players[whose].team_id if whose in game.players else whose
    with st.container(horizontal=True, vertical_alignment="center"):
        first = chosen if chosen in names else next(iter(names))
        team_id = shell.switch("Team", names, default=first, format_func=names.__getitem__)
        st.caption(
            f"{'Scripted demo. ' * game.scripted}Expected points are the quality of the shots and "
            "free throws won. The rest is shot-making and luck. Click a row for its plays.",
            width="stretch",
        )
    if points_against_expected(scores, team_id, "period").empty:
        st.info("This game has no play-by-play, so its results are unknown. Add one on the Games page.")
        return
    for column, defending in zip(st.columns(2, gap="large"), (False, True), strict=True):
        with column.container(key=f"report_{'defense' if defending else 'offense'}", gap="xsmall"):
            _headline(scores, team_id, defending)
            _table(game, scores, team_id, "period", defending)
            _table(game, scores, team_id, "player", defending)
    st.caption(_coverage(game, scores))


def _headline(scores: GameScores, team_id: int, defending: bool) -> None:
    total = points_against_expected(scores, team_id, "period", defending).sum()
    end, verb = ("Defense", "allowed") if defending else ("Offense", "scored")
    st.markdown(
        f"## {end}: {total['points']:.0f} {verb}, {total['expected_points']:.1f} expected "
        f"({signed(total['difference'], 1)})",
        anchors=False,
    )


def _table(
    game: Game, scores: GameScores, team_id: int, by: Literal["period", "player"], defending: bool
) -> None:
    rows = points_against_expected(scores, team_id, by, defending)
    keys = rows.index.tolist()
    if by == "period":
        first = tables.text("Quarter", map(period_name, keys))
    else:
        names = [full_name(key, game.players) if key else "Team" for key in keys]
        first = tables.text("Nearest defender" if defending else "Player", names)
    columns = [
        first,
        tables.numbers("Plays", rows["possessions"]),
        tables.numbers("Shots", rows["shots"]),
        tables.numbers("Expected", rows["expected_points"], ".1f", bold=True),
        tables.numbers("Allowed" if defending else "Scored", rows["points"], bold=True),
        tables.bars("", rows["difference"], REACH_POINTS),
        tables.numbers("Gap", rows["difference"], "+z.1f"),
    ]
    title = f"{'Allowed' if defending else 'Scored'} by {by}"
    if (picked := tables.pick(title, columns, f"report_{by}_{defending}")) is None:
        return
    key = keys[picked[0]]
    wanted = {"game_id": game.game_id, "defense_team_id" if defending else "team_id": team_id}
    if by == "period":
        wanted["periods"] = (min(key, OVERTIME),)
    else:
        wanted["defender_id" if defending else "player_id"] = key
    dialogs.close()
    open_found(filter=Filter(**wanted))  # type: ignore[arg-type]


def _coverage(game: Game, scores: GameScores) -> str:
    counted = sum(
        points_against_expected(scores, team.team_id, "period")["points"].sum() for team in game.teams
    )
    log = game.play_by_play
    whole = (
        0 if log is None else log.loc[log["period"].isin(set(game.tracking.period.tolist())), "points"].sum()
    )
    return (
        f"Counts {counted:.0f} of the {whole:.0f} points scored in these quarters: a play counts only "
        "where its shot is tracked, and technical free throws belong to none. A second chance is a new play."
    )
