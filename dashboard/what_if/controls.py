"""The edits that a drag cannot make: who plays, and the clocks."""

import streamlit as st

from dashboard import shell
from dashboard.what_if.cache import Board, everyone
from dashboard.what_if.state import Desk
from qball import league
from qball.analysis.edits import ball_given, steered, swapped, ten_of, with_clocks
from qball.analysis.wording import numbered
from qball.game import Player
from qball.league import PERIOD_SECONDS, SHOT_CLOCK_SECONDS

_AVERAGE = 0  # the id that stands for a league-average player


def show(desk: Desk, board: Board) -> None:
    scene, slot = desk.scene, desk.slot
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        sides = ["offense"] * 5 + ["defense"] * 5
        labels = [f"{name} · {side}" for name, side in zip(numbered(board.names), sides, strict=True)]
        st.selectbox("Player", **desk.bound("player", slot, dict(enumerate(labels))))

        current = ten_of(scene)[slot].player_id or _AVERAGE
        swap = desk.bound(
            "swap", current, _league(current), lambda new: desk.edit(swapped(desk.scene, slot, new))
        )
        st.selectbox("Swap him for", **swap)
        _more(desk, slot)

        st.number_input(
            "Shot clock",
            0.0,
            SHOT_CLOCK_SECONDS,
            value=None,
            step=1.0,
            format="%.1f",
            placeholder="off",
            width=96,
            **desk.bound(
                "clock",
                scene.shot_clock,
                change=lambda left: desk.edit(with_clocks(desk.scene, left, desk.scene.held_seconds)),
            ),
        )
        st.number_input(
            "Seconds held",
            0.0,
            float(PERIOD_SECONDS),
            step=0.5,
            format="%.1f",
            width=96,
            **desk.bound(
                "held",
                scene.held_seconds,
                change=lambda held: desk.edit(with_clocks(desk.scene, desk.scene.shot_clock, held)),
            ),
        )


def _more(desk: Desk, slot: int) -> None:
    with (
        st.popover("", icon=":material/sprint:", help="The ball, and his motion"),
        st.container(width=250, gap="xsmall"),
    ):
        edits = {
            "Give him the ball": lambda: desk.edit(ball_given(desk.scene, slot)),
            "Make him stand still": lambda: desk.edit(steered(desk.scene, slot, (0.0, 0.0))),
            "Make his motion unknown": lambda: desk.edit(steered(desk.scene, slot, None)),
        }
        cannot_catch = slot >= 5 or slot == desk.scene.handler
        for index, (label, edit) in enumerate(edits.items()):
            st.button(
                label, on_click=desk.action(edit), disabled=cannot_catch and index == 0, width="stretch"
            )
        st.caption("To set his speed and direction, select him on the court and drag the tip of his arrow.")


def _league(current: int) -> dict[int, str]:
    """Everyone who can be swapped in, by name."""
    seen = shell.model().card.seen
    players = {current: Player(current, league.unnamed(current)), **everyone()}
    choices = {_AVERAGE: "League-average player"}
    for player in sorted(players.values(), key=lambda player: league.fold(player.name)):
        team = league.team(player.team_id).abbreviation if player.team_id else ""
        about = (
            player.name,
            f"{team} {player.position}".strip(),
            "new to the model" * (player.player_id not in seen),
        )
        choices.setdefault(player.player_id, " · ".join(filter(None, about)))
    return choices
