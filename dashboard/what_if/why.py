"""Why an option is worth what it is: halos on the court, a sentence, and the waterfall."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.what_if import text
from dashboard.what_if.cache import Board, editable_court, explanations, shap_loading
from dashboard.what_if.state import Desk
from qball.analysis.explanations import SAMPLES
from qball.analysis.explanations.reasons import option_title, part_facts, part_labels, sentences
from qball.analysis.options import SCENE
from qball.scores import option_names

_TYPICAL = "typical"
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


def settle(desk: Desk, board: Board) -> tuple[str, str | None]:
    """The option to explain, and the one set against it. They stay for as long as the handler has them."""
    options, case = option_names(desk.scene.handler), desk.case
    if desk.option not in (*options, SCENE):
        same_hands = case.edited.handler == case.original.handler
        desk.option = (same_hands and case.taken) or board.appraisal.best.option
    if desk.versus not in options or desk.option in (desk.versus, SCENE):
        desk.versus = None
    return desk.option or SCENE, desk.versus


def show(desk: Desk, board: Board, court: DeltaGenerator) -> None:
    option, versus = settle(desk, board)
    words, figure = st.columns([10, 14], gap="small")
    words = words.container(gap="xsmall")
    with words:
        _pickers(desk, board, option, versus)
    highlight = None if option == SCENE else option
    if not shap_loading().done():
        with court:
            editable_court(desk, option=highlight)
        with figure, st.spinner("Working out why"):
            shap_loading().result()
        st.rerun()

    explanation = explanations(desk.scene).of(option, desk.measure, versus)
    with court:
        editable_court(desk, option=highlight, halos=explanation.parts[:10])
    said = sentences(explanation, desk.scene, board.names, option, versus, desk.measure)
    worths = board.appraisal.options
    if versus and board.appraisal.too_close(worths[option], worths[versus]):
        said[0] += " That is too close to call."
    with words:
        text.say(*said, kind="reasons")
        with st.popover("Red lifts, blue lowers: the maths", type="tertiary"), st.container(width=520):
            st.markdown(_MATHS)

    from qball.figures.waterfall import waterfall  # Plotly takes a while to import, and the court comes first

    facts = part_facts(explanation, desk.scene, board.names, option, versus)
    ends = ("Gap in a typical set", "Gap here") if versus else ("In a typical set", "Here")
    chart = waterfall(explanation, part_labels(desk.scene, board.names), facts, ends)
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": "q-ball-why", "width": 640, "height": 360, "scale": 3},
    }
    # No key, so that the browser carries no state over from the figure of the scene before.
    figure.plotly_chart(chart, height=_WATERFALL_PIXELS, config=config)


def _pickers(desk: Desk, board: Board, option: str, versus: str | None) -> None:
    titles = {name: option_title(name, board.names) for name in (*option_names(desk.scene.handler), SCENE)}
    others = {name: title for name, title in titles.items() if name not in (option, SCENE)}
    rivals = {_TYPICAL: "A typical set", **others}

    def set_against(rival: str) -> None:
        desk.versus = None if rival == _TYPICAL else rival

    st.selectbox("Explain", **desk.bound("option", option, titles))
    against = desk.bound("versus", versus or _TYPICAL, rivals, set_against)
    st.selectbox("Against", disabled=option == SCENE, **against)
