"""Review: a team's or a player's best and costliest decisions in this game, or its rotations."""

from typing import Any

import streamlit as st

from dashboard import address, shell
from dashboard.jobs import scoring
from dashboard.replay.panels import decision_totals, dialogs, listing, report, rotations
from dashboard.replay.state import Viewer
from qball.analysis.decisions import words
from qball.analysis.film.decisions import saved_decision
from qball.analysis.replay.moments import Moment, Position, moment_of
from qball.analysis.review import clear_decisions, unjudged_turnovers
from qball.analysis.wording import counted, full_name
from qball.league import when
from qball.models.card import read_card

KINDS = {"costliest": "Costliest", "best": "Best", "missed": "Missed men"}
_ENDS = {"offense": "Offense", "defense": "Defense"}
_MEANINGS = {
    "costliest": "A turnover costs all that the possession was worth. A pass or shot is costly where another "
    "likely option was clearly better, even after crediting the pass with what it led to. A shot that he "
    "turned down counts for less than it reads, because he knew what tracking does not show.",
    "best": "Passes and drives that made an advantage: what the possession was worth at the catch or the "
    "shot, less what it was worth as he began. Whether the shot fell makes no difference.",
    "missed": "Costly passes and shots where a teammate was open, and a pass to him was clearly better.",
}
_NONE = {
    "costliest": "No turnover, and no choice that was clearly worse than another.",
    "best": "No pass or drive made a clear advantage.",
    "missed": "No open man was clearly missed.",
}


def show(viewer: Viewer) -> None:
    position, page = viewer.position, address.current()
    game = position.game
    if no_skill := read_card().no_skill:
        st.info(
            shell.plain(f"{no_skill} So it gives no verdicts. Train on more games, or use the shipped model.")
        )
        return
    scores = scoring.game_scores(game.game_id)
    deciders = set(scores.decisions["player_id"].to_pylist())
    subjects = {team.team_id: team.name for team in reversed(game.teams)}
    for player_id in sorted(deciders, key=lambda player_id: full_name(player_id, game.players)):
        subjects[player_id] = full_name(player_id, game.players)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for label, dialog in (
            ("By player", decision_totals.dialog),
            ("Shot quality and luck", report.dialog),
        ):
            st.button(label, size="small", width="stretch", on_click=dialogs.ask, args=(dialog, game))
    value = page.state.whose if page.state.whose in subjects else next(iter(subjects))
    st.selectbox(
        "Whose decisions", label_visibility="collapsed", **page.widget("whose", subjects, value=value)
    )
    whose = {"player_id" if value in deciders else "team_id": value}
    if shell.small_switch("End of the floor", **page.widget("end", _ENDS)) == "defense":
        rotations.show(viewer, **whose)
        return
    kind: Any = shell.small_switch("Decisions", **page.widget("decisions", KINDS))
    found = clear_decisions(scores, kind, **whose)
    if (
        kind == "costliest"
        and value not in deciders
        and (left_out := unjudged_turnovers(game, scores, value))
    ):
        st.caption(left_out)
    if found.empty:
        st.caption(_NONE[kind], help=_MEANINGS[kind])
        return
    total = f"{abs(found['gain'].sum()):.1f} points {'gained' if kind == 'best' else 'given up'}"
    st.caption(
        f"**{counted(len(found), 'decision')}** · {total}",
        help=f"{_MEANINGS[kind]} The model does not know the play that was called, or the score.",
    )
    name = words.name_lookup(game.players)
    rows = listing.Rows(found, lambda decision: _row(position, decision, name))
    listing.show(
        viewer, "Decisions", rows, (game.game_id, value, kind), hint="Expected points gained or lost"
    )


def _row(position: Position, decision: Any, name: words.Name) -> listing.Row:
    game, frame = position.game, decision.frame
    moment = Moment(game.game_id, decision.period, decision.game_clock)
    if game.tracking.game_clock[frame - 1] == game.tracking.game_clock[frame]:  # the search is slow
        moment = moment_of(game, position.plays, decision.possession_id, frame)
    saved = saved_decision(decision, game.players, name)
    return listing.Row(
        moment,
        decision.possession_id,
        decision.team_id,
        when(decision.period, decision.game_clock),
        saved.text,
        figure=words.gain(decision),
        note=saved.why,
        decision=saved,
    )
