"""What-if: edit one frozen moment, and see what each option is worth, and why."""

from pathlib import Path

import streamlit as st

from dashboard import shell
from dashboard.draw.opening import draw_from
from dashboard.what_if import compare, controls, files, play, stand, suggestion, table, text, why
from dashboard.what_if.cache import ScoredScene, scored_scene, shap_loading
from dashboard.what_if.state import WhatIf, current_what_if
from qball.analysis.cases import note_of

VIEWS = {
    "why": "Why",
    "stand": "Where should he stand?",
    "suggestion": "Suggestion",
    "compare": "Side by side",
    "play": "Play it out",
}
SHOWN = {"probability": "Likely", "points": "Points", "q_ball": "Q-Ball score"}


def toolbar(what_if: WhatIf) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="what_if_toolbar"):
        files.scene_picker(what_if)
        files.save(what_if)
        files.upload(what_if)
        if st.button("Draw", icon=":material/draw:", help="Draw a play from this scene"):
            draw_from(what_if.scene, what_if.opened.title)
        st.space("stretch")
        shell.switch("View", **what_if.page.widget("view", VIEWS))
        playing = what_if.state.view == "play"  # a run's court has its own switches
        shell.switch("Numbers on the court", disabled=playing, **what_if.page.widget("shown", SHOWN))
        st.toggle("Factor model", disabled=playing, **what_if.page.widget("factor_model"))


def one_court(what_if: WhatIf, before: ScoredScene, scored: ScoredScene) -> None:
    opened, view = what_if.opened, what_if.state.view
    with st.container(key="what_if_layout"):
        left, beside = st.container(gap="xxsmall"), st.container(gap="xsmall")
    court = left.container()
    with left:
        text.cautions(what_if.opened, scored)
        if note := note_of(opened):
            text.say(note, kind="note")
    with beside:
        controls.show(what_if, scored)
        with st.container(key=f"what_if_table_{view}"):
            table.show(
                scored,
                before.appraisal if opened.is_edited else None,
                marked=why.explained(what_if, scored) if view == "why" else (),
                taken=opened.still_taken,
            )
        {"why": why, "stand": stand, "suggestion": suggestion}[view].show(what_if, scored, court)


what_if = current_what_if()
st.html(Path(why.__file__).with_name("style.css"))
with st.container(key="what_if_page", gap="xsmall"):
    toolbar(what_if)
    with st.container():
        what_if.show_error()
        with st.spinner(shell.LOADING):
            before = scored_scene(what_if.opened.original, what_if.motion, what_if.opened.doing)
            scored = scored_scene(what_if.scene, what_if.motion, what_if.opened.still_doing)
    if what_if.state.view == "compare":
        compare.show(what_if, before, scored)
    elif what_if.state.view == "play":
        play.show(what_if)
    else:
        one_court(what_if, before, scored)
what_if.errors.clear()
if what_if.state.view != "play":
    shap_loading()
