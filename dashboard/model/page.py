"""Model: how it does on games that it never saw, and what it was trained on."""

from dataclasses import dataclass, field

import streamlit as st

from dashboard import address
from dashboard.components import slides
from dashboard.components.slides import SlideView
from qball.figures import evaluation, movement
from qball.models.card import read_card
from qball.models.provenance import games_table, summary

TRAINED_ON = "Trained on"
TOPICS = {
    "Next action": (evaluation.stages_slide, evaluation.court_error_slide),
    "Calibration": (evaluation.calibration_slide,),
    "Values": (evaluation.values_slide, evaluation.options_slide),
    "Movement": (movement.movement_slide,),
}

card = read_card()


@dataclass(frozen=True)
class ModelState:
    view: str = "Next action" if card.evaluation else TRAINED_ON
    slides: SlideView = field(default_factory=SlideView)


@st.cache_resource(max_entries=2 * len(TOPICS), show_spinner=False)
def deck(fingerprint: str, test_games: list[str], topic: str) -> list[str]:
    return slides.pack(slide(card.evaluation) for slide in TOPICS[topic])


controls = st.container(horizontal=True, vertical_alignment="center")
page = address.page(ModelState)
views = page.widget("view", [*TOPICS, TRAINED_ON])
topic = controls.segmented_control("Topic", required=True, label_visibility="collapsed", **views)
games = games_table(card)
roles = games["Role"].value_counts()
controls.caption(
    f"Trained on {roles.get('Training', 0)} games, tuned on {roles.get('Validation', 0)}, "
    f"and measured on {roles.get('Test', 0)} others."
)

if card.no_skill:
    st.warning(f"{card.no_skill} So it gives no verdicts and no ratings.")

if topic == TRAINED_ON:
    figures = summary(card)
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, figure, border=True)
    table, notes = st.columns([3, 2], gap="large")
    table.dataframe(games, hide_index=True, height=470)
    notes.markdown(
        "##### What that means\n"
        "- Games are split whole, so nothing from a test game is ever learned from.\n"
        "- A game counts for as much of it as was tracked. Most of the shipped model's are first "
        "quarters only, with a frame every half second.\n"
        "- Passes, shots and possessions are model-labelled from the tracking; results come from the "
        "play-by-play.\n"
        "- An offensive rebound starts a new possession, so values leave out second chances.\n"
        "- A player outside the training games gets the habits of his position and size, if listed.\n"
        "##### Your own games\n"
        "`qball evaluate` measures this model on your library, and `qball train --out FOLDER` fits a "
        "new one. Set `QBALL_MODEL` to that folder to use it here."
    )
    notes.caption(
        f"Model {card.fingerprint}, {card.recipe} recipe, seed {card.seed}. "
        "Tracking by STATS SportVU for the NBA; play-by-play by the NBA's scorers."
    )
elif card.evaluation:
    topics = slides.Topics(list(TOPICS), topic, lambda topic: page.set(view=topic))
    slides.show(deck(card.fingerprint, card.evaluation["games"], topic), "model_slides", topics=topics)
else:
    st.info(
        "This model was trained with no test games. Train it again with `--test GAME_ID` to see how it does."
    )
