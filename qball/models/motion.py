"""The fifth stage: what trajectories, the ball and the clock add to the frozen factor model's scores."""

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from qball.models.features import Features
from qball.models.layers import mlp, per_attacker, scaled_log_probability

_MATCHUP_WIDTH = 32
STATE_WIDTH = 96


class MotionNetwork(nn.Module):
    """One network shared by the five attackers. It pools defenders and teammates, so order is irrelevant."""

    def __init__(self, example: Features) -> None:
        super().__init__()
        inputs = example.attacker.shape[-1] + example.ball.shape[-1] + example.clocks.shape[-1] + 3
        self.matchup = mlp(example.matchups.shape[-1], _MATCHUP_WIDTH, _MATCHUP_WIDTH)
        self.attacker = mlp(inputs + _MATCHUP_WIDTH, STATE_WIDTH, STATE_WIDTH)
        self.team = nn.Linear(2 * STATE_WIDTH, STATE_WIDTH)
        self.own = nn.Linear(STATE_WIDTH, STATE_WIDTH)
        self.to_pass = mlp(STATE_WIDTH, STATE_WIDTH // 2, 1)
        self.to_keep = mlp(STATE_WIDTH, STATE_WIDTH, 2)
        self.temperature = nn.Parameter(torch.ones(()), requires_grad=False)  # set on validation games

    def forward(self, features: Features, factor_scores: Tensor) -> Tensor:
        """(b, 6) scores, the factor model's included."""
        return self.scores(self.attacker_states(features, factor_scores), factor_scores)

    def attacker_states(self, features: Features, factor_scores: Tensor) -> Tensor:
        """(b, 5, STATE_WIDTH)"""
        expected = scaled_log_probability(factor_scores)
        defenders = silu(self.matchup(features.matchups)).sum(dim=2) / 2
        priors = expected[:, :5, None], expected[:, ::5]  # his own option; shooting and holding
        inputs = per_attacker(features.attacker, features.ball, defenders, *priors, features.clocks)
        attackers = silu(self.attacker(inputs))
        team = self.team(torch.cat([attackers[:, 0], attackers[:, 1:].mean(dim=1)], dim=1))
        return attackers + silu(self.own(attackers) + team[:, None])

    def scores(self, attackers: Tensor, factor_scores: Tensor) -> Tensor:
        shoot, hold = self.to_keep(attackers[:, 0]).split(1, dim=1)
        added = torch.cat([shoot, self.to_pass(attackers[:, 1:])[..., 0], hold], dim=1)
        return (factor_scores + added) / self.temperature
