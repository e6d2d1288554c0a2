"""The edits that a drag cannot make: who plays, and the clocks."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard import shell
from dashboard.people import everyone
from dashboard.what_if.cache import ScoredScene
from dashboard.what_if.state import WhatIf
from qball import league
from qball.analysis.edits import ball_given, steered, swapped, ten_of, with_clocks
from qball.analysis.wording import numbered
from qball.game import Player
from qball.league import PERIOD_SECONDS, SHOT_CLOCK_SECONDS

_AVERAGE = 0  # the id that stands for a league-average player


def show(what_if: WhatIf, scored: ScoredScene) -> None:
    scene, slot = what_if.scene, what_if.slot
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        sides = ["offense"] * 5 + ["defense"] * 5
        labels = [f"{name} · {side}" for name, side in zip(numbered(scored.names), sides, strict=True)]
        st.selectbox("Player", **what_if.widget("player", slot, dict(enumerate(labels))))

        current = ten_of(scene)[slot].player_id or _AVERAGE
        swap = what_if.widget("swap", current, _league(current), partial(what_if.edit, swapped, slot))
        st.selectbox("Swap him for", **swap)
        _more(what_if, slot)
        _seconds(what_if, "Shot clock", "shot_clock", SHOT_CLOCK_SECONDS, 1.0, value=None, placeholder="off")
        _seconds(what_if, "Seconds held", "held_seconds", PERIOD_SECONDS, 0.5)


def _seconds(what_if: WhatIf, label: str, field: str, most: float, step: float, **more: Any) -> None:
    def change(seconds: float | None) -> None:
        what_if.edit(with_clocks, **{field: seconds})

    widget = what_if.widget(field, getattr(what_if.scene, field), change=change)
    st.number_input(label, 0.0, float(most), step=step, format="%.1f", width=96, **widget, **more)


def _more(what_if: WhatIf, slot: int) -> None:
    with (
        st.popover("", icon=":material/sprint:", help="The ball, and his motion"),
        st.container(width=250, gap="xsmall"),
    ):
        button = partial(st.button, on_click=what_if.action(what_if.edit), width="stretch")
        button(
            "Give him the ball", args=(ball_given, slot), disabled=slot >= 5 or slot == what_if.scene.handler
        )
        button("Make him stand still", args=(steered, slot, (0.0, 0.0)))
        button("Make his motion unknown", args=(steered, slot, None))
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
