"""Why an option is worth what it is: halos on the court, a sentence, and the waterfall."""

from concurrent.futures import wait
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.what_if import text
from dashboard.what_if.cache import ScoredScene, cached, editable_court, give_way, shap_loading
from dashboard.what_if.state import WhatIf
from qball.analysis.explanations import SAMPLES, explain_scene
from qball.analysis.explanations.reasons import part_facts, part_labels, sentences
from qball.analysis.options import SCENE
from qball.analysis.react import is_simulated
from qball.scores import option_names

_WATERFALL_PIXELS = 320
_MATHS = f"""
**The comparison** is a typical half-court set between the same teams: league-average players at the usual
spots for their roles, each defender the usual distance off his man, and the usual time on the clocks.

**Each part** is a Shapley value: how much it matters that this part is as it is here rather than typical,
averaged over the orders in which the parts could be put back. The parts add up exactly.
`shap.KernelExplainer` estimates them from {SAMPLES} seeded sets of parts, over four typical formations.

- **An attacker** is who he is, where he is and how he got there. His man goes where he goes.
- **A defender** is who he is, and how he stands and moves against his man.
- **With the ball** is who has it, and so how well he shoots, and for how long.
  The handler’s own part is his spot and path.

**The words** cite a part only if changing it alone, in this very scene, moves the value the same way.

It explains the model, which learned from what players did. It does not prove cause.
"""


def explained(what_if: WhatIf, scored: ScoredScene) -> tuple[str, str | None]:
    """The option to explain, and the one set against it."""
    opened, state = what_if.opened, what_if.state
    option = state.option or opened.still_taken or scored.appraisal.best.option
    # Kept in the state, so that a drag does not change the subject.
    what_if.page.state = replace(state, option=option)
    return option, None if option in (state.versus, SCENE) else state.versus


def show(what_if: WhatIf, scored: ScoredScene, court: DeltaGenerator) -> None:
    option, versus = explained(what_if, scored)
    words, figure = st.columns([10, 14], gap="small")
    words = words.container(gap="xsmall", key="what_if_why")
    with words:
        _pickers(what_if, scored, option, versus)
    highlight = None if option == SCENE else option
    if not shap_loading().done():
        with court:
            editable_court(what_if, option=highlight)
        with figure, st.spinner("Working out why"):
            wait([shap_loading()])  # had it failed, explaining imports shap again
        st.rerun()

    explanations = cached(explain_scene, what_if.scene, pause=give_way, motion=what_if.motion)
    explanation = explanations.of(option, what_if.measure, versus)
    with court:
        editable_court(what_if, option=highlight, halos=explanation.parts[:10])
    said = sentences(explanation, what_if.scene, scored.names, option, versus, what_if.measure, scored.doing)
    worths = scored.appraisal.options
    if versus and scored.appraisal.too_close(worths[option], worths[versus], measure=what_if.measure):
        said[0] += " That is too close to call."
    with words:
        text.say(*said, kind="reasons")
        with st.popover("Red lifts, blue lowers: the maths", type="tertiary"), st.container(width=520):
            st.markdown(_MATHS)

    from qball.figures.waterfall import waterfall  # Plotly takes a while to import, and the court comes first

    facts = part_facts(explanation, what_if.scene, scored.names, option, versus)
    ends = ("Gap in a typical set", "Gap here") if versus else ("In a typical set", "Here")
    chart = waterfall(explanation, part_labels(what_if.scene, scored.names), facts, ends)
    if is_simulated(what_if.opened):  # in the figure, so that it is in its download too
        corner = {"x": 1, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "top"}
        chart.add_annotation(corner, text="Simulated defense", showarrow=False, opacity=0.7)
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": "q-ball-why", "width": 640, "height": 360, "scale": 3},
    }
    # No key, so that the browser carries no state over from the figure of the scene before.
    figure.plotly_chart(chart, height=_WATERFALL_PIXELS, config=config)


def _pickers(what_if: WhatIf, scored: ScoredScene, option: str, versus: str | None) -> None:
    titles = {name: scored.title(name) for name in (*option_names(what_if.scene.handler), SCENE)}
    others = {name: title for name, title in titles.items() if name not in (option, SCENE)}
    rivals = {"": "A typical set", **others}
    st.selectbox("Explain", **what_if.page.widget("option", titles))
    against = what_if.widget(
        "versus", versus or "", rivals, lambda rival: what_if.page.set(versus=rival or None)
    )
    st.selectbox("Against", disabled=option == SCENE, **against)
