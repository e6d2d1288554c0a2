"""The slides of Factors, Players and Model."""

from pathlib import Path
from typing import Literal, get_args

import plotly.graph_objects as go

from qball import court
from qball.analysis.factors.surfaces import DEPTH
from qball.analysis.players import HABITS, LEAGUE, Tendencies
from qball.api.notebook import lookup
from qball.api.notebook.display import Slides
from qball.api.workspace import Workspace
from qball.errors import InputError, ModelError
from qball.figures import evaluation, factors, movement, players
from qball.figures.theme import LIGHT, Theme

Topic = Literal[
    "shooting",
    "receiving",
    "passing",
    "shot_defenders",
    "lane_defenders",
    "rim_defenders",
    "time",
    "next_action",
    "calibration",
    "values",
    "movement",
]
_OF_EVALUATION = {
    "next_action": (evaluation.stages_slide, evaluation.court_error_slide),
    "calibration": (evaluation.calibration_slide,),
    "values": (evaluation.values_slide, evaluation.options_slide),
    "movement": (movement.movement_slide,),
}


def slides(topic: Topic, *, theme: Theme = LIGHT, model: str | Path | None = None) -> Slides:
    """What the model learned of the court; or, for the last four topics, how it does on its test games."""
    lookup.check("topic", topic, get_args(Topic))
    workspace = Workspace.at(None, model)
    if topic not in _OF_EVALUATION:
        return Slides(factors.panel_set(workspace.model, topic).grids(theme))
    if not workspace.card.evaluation:
        raise ModelError("This model was trained with no test games, so nothing shows how it does.")
    return Slides(slide(workspace.card.evaluation, theme) for slide in _OF_EVALUATION[topic])


def player_slides(
    player: int | str,
    versus: int | str | None = None,
    *,
    theme: Theme = LIGHT,
    model: str | Path | None = None,
) -> Slides:
    """Where he shoots and gets the ball, beside the league or another player."""
    loaded = Workspace.at(None, model).model
    known = {record.player_id: record for record in loaded.card.players}
    first, second = (
        LEAGUE if who is None else lookup.player_key(who, known, "that the model knows")
        for who in (player, versus)
    )
    habits = [Tendencies(loaded, habit) for habit in HABITS]
    return Slides(slide(habits, first, second, theme) for slide in (players.player_slide, players.mix_slide))


def pass_map(x: float, y: float, *, theme: Theme = LIGHT, model: str | Path | None = None) -> go.Figure:
    """Where passes from a spot go, and where passes to it come from."""
    if not (0 <= x <= DEPTH and 0 <= y <= court.WIDTH):
        raise InputError(f"The map has x from 0 to {DEPTH:g} feet, and y from 0 to {court.WIDTH:g}.")
    return factors.pass_map(Workspace.at(None, model).model, x, y, theme)
