"""A game's decisions, added up for each player."""

import streamlit as st

from dashboard import address
from dashboard.components import tables
from dashboard.jobs import scoring
from dashboard.replay.panels import dialogs
from qball.analysis.review import decision_totals, unjudged_turnovers
from qball.analysis.wording import full_name
from qball.game import Game


@st.dialog("Decisions by player", width="large", on_dismiss=dialogs.close)
def dialog(game: Game) -> None:
    scores = scoring.game_scores(game.game_id)
    st.caption(
        f"{'Scripted demo. ' * game.scripted}Only the clear cases count, in expected points: whether a shot "
        "fell makes no difference. Click a player for his plays."
    )
    for team in reversed(game.teams):
        totals = decision_totals(scores, team.team_id)
        columns = [
            tables.text(team.name, (full_name(player_id, game.players) for player_id in totals.index)),
            tables.numbers("Decisions", totals["decisions"], hint="Passes, shots and turnovers"),
            tables.numbers("Advantages", totals["best"], hint="Passes and drives that made a good shot"),
            tables.numbers("Gained", totals["made"], ".1f", bold=True),
            tables.numbers("Turnovers", totals["turnovers"]),
            tables.numbers("Lost", totals["turnover_cost"], ".1f", bold=True),
            tables.numbers("Costly choices", totals["costly"], hint="Another option was clearly better"),
            tables.numbers("Open men missed", totals["missed"], hint="Among those costly choices"),
            tables.numbers("Given up", totals["choice_cost"], ".1f", bold=True),
        ]
        picked = tables.pick(f"Decisions of {team.name}", columns, f"decision_totals_{team.team_id}")
        st.caption(unjudged_turnovers(game, scores, team.team_id))
        if picked is not None:
            address.current().set(whose=int(totals.index[picked[0]]))
            dialogs.close()
            st.rerun()
