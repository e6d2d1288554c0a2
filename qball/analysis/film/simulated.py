"""The clip that a playlist shows for a saved run or a drawn play."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from qball.analysis.drawing.answers import answer
from qball.analysis.drawing.outcomes import Outcome
from qball.analysis.react import shown
from qball.analysis.replay import Clip
from qball.analysis.runs import play_out_choice, possible
from qball.analysis.runs.clips import run_clip
from qball.drawing import Drawing
from qball.edited_scene import EditedScene, RunChoice
from qball.game import Player
from qball.simulation.engine import no_pause

if TYPE_CHECKING:
    from qball.models.model import Model


def saved_run_clip(
    model: Model,
    saved: EditedScene,
    choice: RunChoice,
    players: Mapping[int, Player],
    pause: Callable[[], None] = no_pause,
) -> Clip:
    scene = shown(model, saved)
    choice = possible(scene, choice)
    return play_out_choice(model, scene, choice, players=players, pause=pause).clip(choice.run)


def drawn_clip(model: Model, drawing: Drawing, players: Mapping[int, Player]) -> Clip:
    """As it was drawn, against the usual defense."""
    return typical_clip(model, answer(model, drawing).defenses[0].drawn, players)


def typical_clip(model: Model, outcome: Outcome, players: Mapping[int, Player]) -> Clip:
    return run_clip(model, outcome.play, outcome.runs, outcome.typical, players)
