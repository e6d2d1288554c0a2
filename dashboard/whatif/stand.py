"""Where should he stand? The map on the court, and its best spot in words."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.court.still import HeatMap
from dashboard.whatif import table
from dashboard.whatif.desk import REACHES, Desk
from dashboard.whatif.working import Board, editable_court, placement_map
from qball.analysis.edits import spots_in
from qball.analysis.placement import relocated
from qball.analysis.reasons import WORTH_SAYING, amount, signed, whereabouts

_LEAST_SPREAD = 0.02  # points: one player off the ball seldom moves a scene by much more


def show(desk: Desk, board: Board, court: DeltaGenerator) -> None:
    slot, scene, measure = desk.slot, desk.scene, desk.measure
    name, now = board.names[slot], board.appraisal.whole.values[measure]
    with st.container(horizontal=True, vertical_alignment="center"):
        table.say(f"Where should {name} stand?", kind="heading")
        st.segmented_control(
            "Time to get there",
            REACHES,
            format_func="{:g} s away".format,
            required=True,
            label_visibility="collapsed",
            **desk.bound("reach", desk.reach),
        )
    spots = placement_map(scene, slot, desk.reach)
    best = spots.best(measure)
    heat = HeatMap(
        spots.x, spots.y, spots.values[measure], now, spots.unfamiliar, best and best[:2], _LEAST_SPREAD
    )
    with court:
        editable_court(desk, heat=heat if spots.x.size and spots.y.size else None)

    if best is None:
        table.say(
            f"No spot that {name} can reach is like anything in real games. Bring the scene closer to real play."
        )
    elif (best[2] - now) * (1 if slot < 5 else -1) < WORTH_SAYING:
        table.say(
            f"{name} is about as well placed as he can be: no spot within reach is clearly better.",
            kind="reasons",
        )
    else:
        x, y, value = best
        feet = abs(complex(x, y) - spots_in(scene)[slot])
        table.say(
            f"The best spot, marked ×, is {whereabouts(complex(x, y))}, {feet:.0f} ft from where he is.",
            f"With him there the scene is worth {amount(value, measure)} ({signed(value - now)}).",
            kind="reasons",
        )
        move = desk.action(lambda: desk.edit(relocated(scene, slot, x, y)))
        st.button("Move him there", type="primary", on_click=move)
    table.say(
        "Red is better for the offense. On this map his man follows him, and nobody else moves."
        if slot < 5
        else "He defends, so lower is better: look for blue. Nobody else moves.",
        "Grey, hatched spots are unlike anything in the training games. Click any player to see his map.",
        kind="quiet",
    )
