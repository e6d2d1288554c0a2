"""Scout: a report on a team, or on a game."""

import streamlit as st

from dashboard import address, shell
from dashboard.replay.state import default_game_id
from dashboard.scout import game, report, team
from dashboard.scout.state import ScoutState

TEAM, GAME = "Team", "Game"

page = address.page(ScoutState)


def change_report(kind: str) -> None:
    report.open_another(page, game_id=default_game_id() if kind == GAME else "")


controls = st.container(horizontal=True, vertical_alignment="center")
with controls:
    shown = GAME if page.state.game_id else TEAM
    shell.switch("Report", **page.widget("report", [TEAM, GAME], change_report, shown))
(game if page.state.game_id else team).show(page, controls)
