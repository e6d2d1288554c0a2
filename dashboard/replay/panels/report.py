"""The game's points against those expected, by quarter and by player, at both ends."""

from typing import Literal

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.components import tables
from dashboard.jobs import scoring
from dashboard.moments import open_found
from dashboard.replay.panels import dialogs
from qball.analysis.find import OVERTIME, Filter
from qball.analysis.review import points_account, points_against_expected, score_line
from qball.analysis.season.game_scores import GameScores
from qball.analysis.season.logged_plays import logged_plays, points_ledger
from qball.analysis.wording import full_name
from qball.game import Game
from qball.league import period_name

REACH_POINTS = 12.0  # the longest bar


@st.dialog("Shot quality and luck", width="large", on_dismiss=dialogs.close)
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
    if game.play_by_play is None or game.play_by_play.empty:
        advice = shell.if_may_change(" Add one on the Games page.")
        st.info(f"This game has no play-by-play, so its results are unknown.{advice}")
        return
    st.markdown(f"**{shell.plain(score_line(game))}**")
    logged = logged_plays(game, shell.open_game(game.game_id)[1], scores)
    side = [team.team_id for team in game.teams].index(team_id)
    for column, defending in zip(st.columns(2, gap="large"), (False, True), strict=True):
        with column.container(key=f"report_{'defense' if defending else 'offense'}", gap="xsmall"):
            _headline(points_ledger(game, logged, 1 - side if defending else side), defending)
            _table(game, scores, team_id, "period", defending)
            _table(game, scores, team_id, "player", defending)
    st.caption(
        "The tables count the tracked plays, and a second chance is a new play. "
        "An intentional foul is the bench’s choice, so it is charged to no defender."
    )


def _headline(ledger: pd.DataFrame, defending: bool) -> None:
    total = ledger.sum()
    end, verb = ("Defense", "allowed") if defending else ("Offense", "scored")
    st.markdown(f"## {end}: {total['points']:.0f} {verb}", anchors=False)
    st.caption(points_account(total))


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
