"""Review: this game's best and costliest decisions, for a team or a player."""

from __future__ import annotations

from typing import Any

import streamlit as st

from dashboard import indexing
from dashboard.moments import Moment
from dashboard.panels import dialogs, listing, report
from dashboard.playhead import Playhead
from dashboard.replaying import Viewer
from qball.analysis.replay import frames_at_clock
from qball.analysis.review import clear_decisions
from qball.analysis.wording import full_name, short_names, signed, when

KINDS = {"costliest": "Costliest", "best": "Best"}


def show(viewer: Viewer) -> None:
    playhead = viewer.playhead
    game = playhead.game
    scores = indexing.game_scores(game.game_id)
    deciders = set(scores.decisions["player_id"].to_pylist())
    subjects = {("team_id", team.team_id): team.name for team in reversed(game.teams)}
    for player_id in sorted(deciders, key=lambda player_id: full_name(player_id, game.players)):
        subjects["player_id", player_id] = full_name(player_id, game.players)
    st.button(
        "Points against expected",
        icon=":material/bar_chart:",
        width="stretch",
        on_click=dialogs.ask,
        args=(report.dialog, game),
    )
    field, value = st.selectbox(
        "Whose decisions",
        subjects,
        format_func=subjects.__getitem__,
        key="review_subject",
        persist_state="session",
        label_visibility="collapsed",
    )
    kind: Any = st.segmented_control(
        "Decisions",
        KINDS,
        default="costliest",
        required=True,
        format_func=KINDS.__getitem__,
        key="review_kind",
        persist_state="session",
        label_visibility="collapsed",
        width="stretch",
        size="small",
    )
    found = clear_decisions(scores, kind, **{field: value})
    if found.empty:
        st.caption("No pass or shot differs from its best rival by more than the model's uncertainty.")
        return
    st.caption(
        f"**{len(found)}** beyond the model's uncertainty",
        help="Each pass and shot is set against the best other option that had a chance of 5% or more. "
        "It is listed only where the gap is over twice the model's standard error. "
        "Tips and put-backs are left out, and the model does not know the play that was called.",
    )
    rows = listing.Rows(found, lambda decision: _row(playhead, decision))
    listing.show(
        viewer, "Decisions", rows, (game.game_id, value, kind), hint="Expected points against its rival"
    )


def _row(playhead: Playhead, decision: Any) -> listing.Row:
    game, clock = playhead.game, playhead.game.tracking.game_clock

    short = short_names(game.players)

    def name(player_id: int) -> str:
        return short.get(player_id) or full_name(player_id, game.players)

    nth = 0
    if decision.frame and clock[decision.frame - 1] == clock[decision.frame]:
        places = frames_at_clock(game, playhead.plays, decision.period, decision.game_clock)
        place = (decision.possession_id, decision.frame)
        nth = places.index(place) if place in places else 0
    taken = f"passes to {name(decision.taken_id)}" if decision.taken == "pass" else "shoots"
    rival = {"shoot": "shooting", "hold": "holding"}.get(
        decision.rival
    ) or f"a pass to {name(decision.rival_id)}"
    return listing.Row(
        Moment(game.game_id, decision.period, decision.game_clock, nth=nth),
        decision.possession_id,
        decision.team_id,
        when(decision.period, decision.game_clock),
        f"{name(decision.player_id)} {taken}",
        figure=signed(decision.gain),
        note=f"Worth {decision.taken_points:.2f}, against {decision.rival_points:.2f} for {rival}",
    )
