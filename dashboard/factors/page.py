"""Factors: what the next-action model learned of the court, as slides."""

from dataclasses import dataclass, field
from typing import Annotated

import streamlit as st
from msgspec import Meta

from dashboard import address, shell
from dashboard.components import slides
from dashboard.components.slides import SlideView
from qball import court
from qball.analysis.factors.surfaces import DEPTH
from qball.figures.courts import spot_at
from qball.figures.panels import EVERY_PANEL, PanelSet
from qball.models.card import read_card

PASS_MAP = "Pass map"
TOPICS = {
    "Shooting": "shooting",
    "Receiving": "receiving",
    "Pass pairs": "passing",
    PASS_MAP: "",
    "Shot defense": "shot_defenders",
    "Lane defense": "lane_defenders",
    "Rim-side defense": "rim_defenders",
    "Time": "time",
}
LEFT_WING = (22.0, 43.0)
Spot = tuple[Annotated[float, Meta(ge=0, le=DEPTH)], Annotated[float, Meta(ge=0, le=court.WIDTH)]]


@dataclass(frozen=True)
class FactorsState:
    topic: str = "Shooting"
    factor: str = EVERY_PANEL
    spot: Spot = LEFT_WING
    slides: SlideView = field(default_factory=SlideView)


page = address.page(FactorsState)


@st.cache_resource(max_entries=2 * len(TOPICS), show_spinner=shell.LOADING)
def panels(fingerprint: str, name: str) -> PanelSet:
    model = shell.model()  # imports torch, so only once the controls are on screen
    from qball.figures.factors import panel_set

    return panel_set(model, name)


@st.cache_resource(max_entries=64, show_spinner=False)
def deck(fingerprint: str, name: str, panel: str) -> list[str]:
    found = panels(fingerprint, name)
    return slides.pack(found.grids() if panel == EVERY_PANEL else [found.single(panel)])


def move_spot(click: slides.Click) -> None:
    page.set(spot=tuple(round(float(feet), 1) for feet in spot_at(click.across, click.down)))


def choose(topic: str) -> None:
    page.set(topic=topic, factor=EVERY_PANEL)


# Spinners go among the controls, so that a deck that is being presented keeps its place on the page.
controls = st.container(horizontal=True, vertical_alignment="center")
with controls:
    topic = shell.switch("Topic", **page.widget("topic", list(TOPICS), choose))
topics = slides.Topics(list(TOPICS), topic, choose)

if topic == PASS_MAP:
    controls.caption("Click either court to move the ✕.")
    with controls, st.spinner(shell.LOADING):
        model = shell.model()
    from qball.figures.factors import pass_map

    slides.show(slides.pack([pass_map(model, *page.state.spot)]), "factor_slides", move_spot, topics=topics)
else:
    fingerprint, name = read_card().fingerprint, TOPICS[topic]
    with controls:
        found = panels(fingerprint, name).panels
    names = page.widget("factor", [EVERY_PANEL, *(panel.name for panel in found)])
    panel = controls.selectbox("Panel", width=320, label_visibility="collapsed", **names)
    shown = deck(fingerprint, name, panel)
    slides.show(shown, "factor_slides", lambda click: page.set(factor=click.name), topics=topics)

with st.expander("How these maps are made"):
    st.markdown(
        "The model scores each option, and turns the scores into chances. A score is a sum of products of "
        "two small tables, neither of them negative: a player's liking for a factor times that factor's map, "
        "or a defender's spot times the part of the court. Nobody draws the maps. They are learned from "
        "half-court play, and named for where they are strongest. The rim is at the top, so left is the "
        "shooter's left. The method is that of Yue et al. (2014).\n\n"
        "A map is one term of a score, so it is no count of what players do. Dots, rings, names and shares "
        "are: they are counted in the training games, inside the area that the map's name covers."
    )
    st.latex(
        r"F(\text{shoot}) = w_s(\text{range}) + B \cdot L"
        r" - \sum_{\text{defenders}} (v + D \cdot \tilde L) + T_s \cdot V"
    )
    st.latex(
        r"F(\text{pass}) = w_p(\text{length}) + P \cdot M + Q_1 \cdot Q_2"
        r" - \sum_{\text{defenders, views}} (v + C \cdot \tilde M) + T_p \cdot V"
    )
