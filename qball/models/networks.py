"""Every learned part of a model, and how the parts feed each other."""

import numpy as np
import torch
from torch import Tensor, nn

from qball.models.actor import Actor
from qball.models.critic import Critic
from qball.models.factors import STAGES, FactorModel
from qball.models.features import Features, blank_features
from qball.models.motion import MotionNetwork
from qball.models.out_of_distribution import DensityModel
from qball.models.predictions import Predictions
from qball.models.recipe import Recipe
from qball.models.roster import Roster
from qball.models.shots import ShotModel
from qball.scene import Scenes


class Networks(nn.Module):
    def __init__(self, recipe: Recipe, roster: Roster) -> None:
        super().__init__()
        self.recipe, self.roster = recipe, roster
        example = blank_features(roster)
        self.stages = nn.ModuleDict({stage: FactorModel(stage, len(roster.player_ids)) for stage in STAGES})
        self.motion = MotionNetwork(example)
        self.shot_model = ShotModel(example)
        self.critic = Critic(recipe, roster, example)
        self.actor = Actor(recipe, roster, example)
        self.density_model = DensityModel()

    @property
    def device(self) -> torch.device:
        return self.density_model.means.device

    def features(self, scenes: Scenes, fold: np.ndarray | int = 0) -> Features:
        return Features(scenes, self.roster, fold, self.device)

    def next_action(self, features: Features, stage: str = "motion") -> Tensor:
        """(b, 6) scores by one of `STAGES`, or by "motion"."""
        if stage != "motion":
            return self.stages[stage](features)
        return self.motion(features, self.stages[STAGES[-1]](features))

    def predictions(self, features: Features) -> Predictions:
        return Predictions(self, features)
