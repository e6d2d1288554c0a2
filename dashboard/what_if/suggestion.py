"""The best option where one is clear, the actor's move for each attacker, and the critic's value of both."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import shell
from dashboard.what_if import text
from dashboard.what_if.cache import ScoredScene, editable_court, scored_scene
from dashboard.what_if.state import WhatIf
from dashboard.what_if.text import tag
from qball.analysis.edits import spots_in
from qball.analysis.explanations.reasons import move
from qball.analysis.options import advise
from qball.analysis.wording import number
from qball.court import spots_of


def show(what_if: WhatIf, scored: ScoredScene, court: DeltaGenerator) -> None:
    if no_skill := shell.model().card.no_skill:
        with court:
            editable_court(what_if)
        text.say(no_skill, "So it suggests nothing.", kind="caution")
        return
    # The suggestion always sees movement, so its gain is measured against a value that does too.
    advice, appraisal = advise(shell.model(), what_if.scene), scored_scene(what_if.scene).appraisal
    with court:
        editable_court(what_if, option=advice.option, suggestions=advice.velocities, velocities=False)

    action = scored.title(advice.option) if advice.option else "No option is clearly best"
    if advice.option == "shoot":
        action += f": a {advice.shot_type.replace('_', ' ')}"
    gain = advice.values["expected_points"] - appraisal.whole.points
    worth, moves = st.columns(2)
    with worth:
        text.card("The model suggests", action, advice.values, _against_usual_play(gain))
    attackers = zip(scored.names, spots_in(what_if.scene), spots_of(advice.velocities), strict=False)
    rows = (
        tag("tr", tag("th", name), tag("td", move(spot, velocity)), tag("td", f"{abs(velocity):.0f} ft/s"))
        for name, spot, velocity in attackers
    )
    moves.html(tag("table.moves", tag("tbody", *rows), data_testid="moves"))
    text.say(
        "Orange arrows are each attacker’s next half second, kept close to what players really do. "
        + (
            "The values are of that option and those moves together."
            if advice.option
            else "The values are of those moves, with the handler choosing as players usually do."
        ),
        kind="quiet",
    )


def _against_usual_play(gain: float) -> str:
    gap = f"{number(abs(gain))} points {'more' if gain > 0 else 'less'} than"
    return f"Worth {gap if round(gain, 2) else 'the same as'} playing on as teams usually do"
