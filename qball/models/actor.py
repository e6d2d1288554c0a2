"""The actor of Yanai et al.: a discrete action, and a velocity for each attacker and for the ball."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from qball.models.features import SPEED_SCALE, Features
from qball.models.geometry import TOP_SPEED
from qball.models.history import HistoryEncoder
from qball.models.layers import mlp, per_attacker
from qball.models.recipe import Recipe
from qball.models.roster import Roster

if TYPE_CHECKING:
    from qball.models.predictions import Predictions

# The discrete actions: four shot types, a pass to each teammate, and hold.
OPTION_OF_ACTION = [0, 0, 0, 0, 1, 2, 3, 4, 5]
ACTIONS = len(OPTION_OF_ACTION)
MOVEMENTS = 13


@dataclass(frozen=True)
class HybridAction:
    discrete: Tensor  # (b, ACTIONS) probabilities
    movement: Tensor  # (b, MOVEMENTS) as `Features.recent_movement`, over the next step


def action_probabilities(options: Tensor, shot_types: Tensor) -> Tensor:
    """(b, 6) and (b, 4) -> (b, ACTIONS)"""
    return torch.cat([options[:, :1] * shot_types, options[:, 1:]], dim=1)


def onto_court(features: Features, facing_rim: Tensor) -> Tensor:
    """(b, 5, 2) vectors as each attacker sees them, facing the rim -> (b, 10) in court coordinates."""
    turned = torch.view_as_complex(facing_rim.contiguous()) * features.tensor(features.facing_rim.conj())
    return torch.view_as_real(turned).flatten(1)


class Actor(nn.Module):
    def __init__(self, recipe: Recipe, roster: Roster, example: Features) -> None:
        super().__init__()
        self.encoder = HistoryEncoder(recipe, roster, example)
        if recipe.relative_inputs:
            inputs = self.encoder.outputs + example.attacker.shape[-1] + example.clocks.shape[-1] + 1
            self.head = mlp(inputs, 2 * recipe.dense, 7)
        else:
            self.head = mlp(self.encoder.outputs, recipe.dense, ACTIONS + MOVEMENTS, activation=nn.Tanh)

    def forward(self, predictions: Predictions) -> HybridAction:
        """The paper's actor reads only the history. Ours adds an offset to the log-odds of what players
        usually do, and does not choose the shot's type or the ball's flight.
        """
        features = predictions.features
        context = self.encoder(features)
        if not self.encoder.relative:
            logits, movement = self.head(context).split([ACTIONS, MOVEMENTS], dim=1)
            return HybridAction(logits.softmax(dim=1), movement.tanh() * TOP_SPEED / SPEED_SCALE)
        shot_points = predictions.shots.points[:, :, :5].mean(dim=0)
        out = self.head(per_attacker(features.attacker, shot_points[..., None] - 1, context, features.clocks))
        tilt = torch.cat([out[:, :1, 0], out[:, 1:, 1], out[:, :1, 2]], dim=1)[:, OPTION_OF_ACTION]
        carried, change = out[..., 3:5].sigmoid(), out[..., 5:].tanh()
        attackers = onto_court(features, features.columns(features.drive) * carried + change)
        return HybridAction(
            (predictions.usual_actions.clamp(min=1e-9).log() + tilt).softmax(dim=1),
            torch.cat([attackers, features.recent_movement[:, 10:]], dim=1),
        )
