"""Where should he stand? The map on the court, and its best spot in words."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import shell
from dashboard.court.still import HeatMap
from dashboard.what_if import text
from dashboard.what_if.cache import ScoredScene, cached, editable_court, give_way
from dashboard.what_if.state import WhatIf
from qball.analysis.edits import spots_in
from qball.analysis.explanations.reasons import amount, whereabouts
from qball.analysis.placement import LEAST_GAIN, REACH_SECONDS, placements, sent_to
from qball.analysis.wording import numbered, signed

_LEAST_SPREAD = 2 * LEAST_GAIN  # points that the colours span, so that noise stays pale


def show(what_if: WhatIf, scored: ScoredScene, court: DeltaGenerator) -> None:
    slot, scene, measure, seconds = what_if.slot, what_if.scene, what_if.measure, what_if.state.reach
    name, now = scored.names[slot], scored.appraisal.whole.values[measure]
    labels = [shell.plain(each) for each in numbered(scored.names)]
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(f"Where should {name} stand?", kind="heading")
        reaches = sorted({1.0, REACH_SECONDS, 2.5, seconds})  # a link may name another
        reach = what_if.page.widget("reach", {each: f"{each:g} s away" for each in reaches})
        shell.switch("Time to get there", **reach)

    def select(picked: int | None) -> None:  # a second click on a pill reports None
        what_if.page.set(player=slot if picked is None else picked)

    with st.container(gap="xxsmall"):
        for side, five in (("Offense", range(5)), ("Defense", range(5, 10))):
            titles = {each: labels[each] for each in five}
            pick = what_if.widget(side, slot if slot in five else None, titles, select)
            st.pills(side, label_visibility="collapsed", **pick)
    opened = what_if.opened
    settings = {"slot": slot, "seconds": seconds, "pause": give_way, "motion": what_if.motion}
    spots = cached(placements, opened.edited, **settings, original=opened.original if opened.react else None)
    best = spots.better.get(measure)
    values, greyed = spots.values[measure], spots.out_of_distribution
    heat = HeatMap(spots.x, spots.y, values, now, greyed, best and best[:2], _LEAST_SPREAD)
    with court:
        note = " · ".join(["Scripted"] * opened.scripted + ["Simulated"] * (slot < 5))
        editable_court(what_if, heat=heat if spots.x.size and spots.y.size else None, note=note)

    if no_skill := shell.model().card.no_skill:
        text.say(no_skill, "So no spot is recommended.")
    elif not spots.has_choices:
        text.say(f"No spot that {name} can reach is like real play. Bring the scene closer to a real one.")
    elif best is None:
        text.say(
            f"No spot within {name}’s reach is clearly better than where he is.",
            "The map’s differences are too small to be sure of, or at spots where he may not stand.",
            kind="reasons",
        )
    else:
        x, y, value = best
        feet = abs(complex(x, y) - spots_in(scene)[slot])
        text.say(
            f"The best spot, marked ×, is {whereabouts(complex(x, y))}, {feet:.0f} ft from where he is.",
            f"With him there the scene is worth {amount(value, measure)} ({signed(value - now)}).",
            kind="reasons",
        )
        st.button(
            "Move him there", type="primary", on_click=what_if.action(_move), args=(what_if, slot, x, y)
        )
    text.say(
        "Red is better for the offense. On this map he runs to each spot, and a simulated defense answers."
        if slot < 5
        else "He defends, so lower is better: look for blue. Nobody else moves.",
        "Grey, hatched spots are unlike anything in the training games.",
        kind="quiet",
    )


def _move(what_if: WhatIf, slot: int, x: float, y: float) -> None:
    what_if.update(sent_to(shell.model(), what_if.opened, slot, x, y))
