"""Every learned part of a model, and how the parts feed each other."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor, nn

from qball.models.actor import Action, Actor, action_probabilities
from qball.models.critic import Critic
from qball.models.factors import STAGES, FactorModel
from qball.models.familiarity import Familiarity
from qball.models.features import Features, blank_features
from qball.models.motion import MotionNetwork
from qball.models.recipe import Recipe
from qball.models.roster import Roster
from qball.models.shots import ShotModel, Shots
from qball.scene import Scenes

_RELEASED_NOW = 5  # the column of `Networks.shots` after the five attackers'


class Networks(nn.Module):
    def __init__(self, recipe: Recipe, roster: Roster) -> None:
        super().__init__()
        self.recipe, self.roster = recipe, roster
        sizes = blank_features(roster)
        self.stages = nn.ModuleDict({stage: FactorModel(stage, len(roster.player_ids)) for stage in STAGES})
        self.motion = MotionNetwork(sizes)
        self.shot_model = ShotModel(sizes)
        self.critic = Critic(recipe, roster, sizes)
        self.actor = Actor(recipe, roster, sizes)
        self.familiarity = Familiarity()

    @property
    def device(self) -> torch.device:
        return self.familiarity.means.device

    def features(self, scenes: Scenes, fold: np.ndarray | int = 0) -> Features:
        return Features(scenes, self.roster, fold, self.device)

    def next_action(self, features: Features, stage: str = "motion") -> Tensor:
        """(b, 6) scores by one of `STAGES`, or by "motion"."""
        if stage != "motion":
            return self.stages[stage](features)
        return self.motion(features, self.stages[STAGES[-1]](features))

    def shots(self, features: Features) -> Shots:
        """Each attacker's shot within the next second, then the handler's if he released it now."""
        return self.shot_model(features, [0, 1, 2, 3, 4, 0], [False] * 5 + [True])

    def released_now(self, per_shooter: Tensor) -> Tensor:
        """(critics, b, shooters) -> (b,) the critics' mean for the handler's shot released now."""
        return per_shooter[:, :, _RELEASED_NOW].mean(dim=0)

    def usual_actions(self, features: Features, shots: Shots) -> Tensor:
        """(b, ACTIONS) what players really do."""
        with torch.no_grad():
            return action_probabilities(self.next_action(features).softmax(1), shots.handler_types)

    def act(self, actor: Actor, features: Features, shots: Shots, usual: Tensor) -> Action:
        return actor(features, usual, shots.points[:, :, :5].mean(dim=0))
