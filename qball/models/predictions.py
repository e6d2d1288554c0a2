"""The predictions of the next-action and shot models, which are the inputs of the critic and the actor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from qball.models.actor import action_probabilities
from qball.models.factors import STAGES
from qball.models.features import Features
from qball.models.shots import Shots

if TYPE_CHECKING:
    from qball.models.networks import Networks

_RELEASED_NOW = 5  # the shooter of `Predictions.shots` after the five attackers


@dataclass
class Predictions:
    """Each part is computed lazily and without gradients, because those models are fitted first."""

    networks: Networks
    features: Features

    @cached_property
    @torch.no_grad()
    def shots(self) -> Shots:
        """Each attacker's shot within the next second, then the handler's if he released it now."""
        return self.networks.shot_model(self.features, [0, 1, 2, 3, 4, 0], [False] * 5 + [True])

    @property
    def released_points(self) -> Tensor:
        """(b,) of the handler's shot released now, free throws included."""
        return self.shots.points[:, :, _RELEASED_NOW].mean(dim=0)

    @property
    def released_quality(self) -> Tensor:
        """(b,) the field-goal points of that shot, given that it is logged as an attempt."""
        return self.shots.quality[:, :, _RELEASED_NOW].mean(dim=0)

    @cached_property
    @torch.no_grad()
    def factor_scores(self) -> Tensor:
        """(b, 6) by the whole factor model."""
        return self.networks.stages[STAGES[-1]](self.features)

    @cached_property
    @torch.no_grad()
    def attacker_states(self) -> Tensor:
        """(b, 5, n) the motion network's last hidden layer: how it reads each attacker's situation."""
        return self.networks.motion.attacker_states(self.features, self.factor_scores)

    @cached_property
    @torch.no_grad()
    def next_action(self) -> Tensor:
        """(b, 6) scores by the motion stage."""
        return self.networks.motion.scores(self.attacker_states, self.factor_scores)

    @cached_property
    def usual_actions(self) -> Tensor:
        """(b, ACTIONS) the probabilities of what players really do."""
        return action_probabilities(self.next_action.softmax(dim=1), self.shots.handler_types)
