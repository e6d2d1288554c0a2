"""The critic: what each action is worth, as expected points and as Q-Ball at both discounts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from qball.game import HORIZON_SECONDS, SHOT_TYPES
from qball.models.actor import ACTIONS, MOVEMENTS, HybridAction, onto_court
from qball.models.features import CLOCKS_FRESH_CLOCK, Features
from qball.models.history import HistoryEncoder
from qball.models.layers import CRITICS, EnsembleLinear, mlp, per_attacker, scaled_log_probability
from qball.models.motion import STATE_WIDTH
from qball.models.predictions import Predictions
from qball.models.recipe import DISCOUNTS, Recipe
from qball.models.roster import Roster
from qball.plays.rewards import TURNOVER_REWARD

_SECONDS_USED = np.array([HORIZON_SECONDS, *[0.7] * 4], np.float32)  # by holding, and by each pass
_BEST_CONTINUATION = 2.0  # no way of playing on is worth more than a sure basket
_TAKES_GOOD_SHOTS = 3.0  # log-odds that a player takes his shot, for each point that it is worth
_MOVEMENT_SCALE = 0.05  # points; about the most that one man's run changes in half a second
_STATE_SCALE = 0.3  # so that the motion network's many outputs do not outweigh the few other inputs


class Critic(nn.Module):
    """A trunk over the history, under the head that the recipe asks for."""

    ball_flight: Tensor

    def __init__(self, recipe: Recipe, roster: Roster, example: Features) -> None:
        super().__init__()
        self.encoder = HistoryEncoder(recipe, roster, example)
        inputs = self.encoder.outputs
        self.head: nn.Module
        if recipe.shot_model:
            self.head = _ShotHead(recipe, inputs, example)
        else:
            self.head = mlp(inputs + ACTIONS + MOVEMENTS, recipe.dense, len(DISCOUNTS), activation=nn.Tanh)
            # The weights of `ball_terms` for each action. Before fitting, the ball keeps its velocity.
            self.register_buffer("ball_flight", torch.eye(3)[0].repeat(ACTIONS, 1))

    def forward(self, predictions: Predictions) -> DenseValues | StructuredValues:
        context = self.encoder(predictions.features)
        if isinstance(self.head, _ShotHead):
            return self.head(predictions, context)
        return DenseValues(self.head, predictions.features, context, self.ball_flight)

    def ignore_fresh_clock(self) -> None:
        """As `ShotModel.ignore_fresh_clock`. The paper's critic reads the raw clock, and keeps it."""
        if isinstance(self.head, _ShotHead):
            self.head.hidden.weight.data[..., self.head.fresh_clock] = 0


def ball_terms(features: Features) -> Tensor:
    """(b, ACTIONS, 3 axes, 3 terms) the ball's velocity as it was, towards the action's target, and up."""
    terms = features.recent_movement.new_zeros(len(features.spots), ACTIONS, 3, 3)
    terms[..., 0] = features.recent_movement[:, None, 10:]
    terms[:, : len(SHOT_TYPES), :2, 1] = features.columns(features.facing_rim[:, :1].conj())
    terms[:, len(SHOT_TYPES) : -1, :2, 1] = features.columns(-features.facing_passer[:, 1:].conj())
    terms[:, :, 2, 2] = 1
    return terms


@dataclass
class DenseValues:
    """The paper's head: the action joins the context, and dense layers give the value."""

    layers: nn.Module
    features: Features
    context: Tensor
    ball_flight: Tensor

    def of(self, action: HybridAction) -> Tensor:
        """(critics, b, DISCOUNTS)"""
        values = self.layers(torch.cat([self.context, action.discrete, action.movement], dim=1))
        return values.expand(CRITICS, -1, -1)

    @cached_property
    def actions(self) -> Tensor:
        """(critics, b, ACTIONS, DISCOUNTS) with everyone moving on as he was, and the ball flying as it does
        on average in that action.
        """
        each = torch.eye(ACTIONS, device=self.context.device)[:, None].expand(-1, len(self.context), -1)
        balls = torch.einsum("baxt,at->abx", ball_terms(self.features), self.ball_flight)
        players = self.features.recent_movement[:, :10]
        actions = (
            HybridAction(one, torch.cat([players, ball], dim=1))
            for one, ball in zip(each, balls, strict=True)
        )
        return torch.stack([self.of(action) for action in actions], dim=2)


@dataclass
class StructuredValues:
    """Values built from the shot model's.

        situation(i) = time to act * (share * his shot + (1 - share) * playing on)
        hold         = situation(handler)
        pass i       = P(arrives) * situation(i),   where a defender near the lane can only lower P(arrives)
        Q-Ball       = points * expected discount + turnover reward * discounted chance of one

    Movement adds a term that is linear in how far each attacker departs from the usual, so it averages to 0.
    """

    actions: Tensor  # (critics, b, ACTIONS, DISCOUNTS) at average execution
    arrives: Tensor  # (critics, b, 4) log-odds
    movement: nn.Module
    features: Features
    inputs: Tensor

    @cached_property
    def usual_and_slope(self) -> tuple[Tensor, Tensor]:
        """(b, 10) each: how the attackers usually move from here, and what departing from that gains."""
        change, slope = (
            onto_court(self.features, half) for half in self.movement(self.inputs).split(2, dim=2)
        )
        return self.features.recent_movement[:, :10] + change, slope * _MOVEMENT_SCALE

    def gain(self, action: HybridAction) -> Tensor:
        """(b,) points that the movement adds. A shot's value is the shot model's alone."""
        usual, slope = self.usual_and_slope
        gained = (slope * (action.movement[:, :10] - usual.detach())).sum(dim=1)
        return gained * action.discrete[:, len(SHOT_TYPES) :].sum(dim=1)

    def of(self, action: HybridAction) -> Tensor:
        """(critics, b, DISCOUNTS)"""
        return (self.actions * action.discrete[..., None]).sum(dim=2) + self.gain(action)[:, None]


class _ShotHead(nn.Module):
    def __init__(self, recipe: Recipe, context: int, example: Features) -> None:
        super().__init__()
        inputs = example.attacker.shape[-1] + example.clocks.shape[-1] + context + 3
        self.fresh_clock = inputs - example.clocks.shape[-1] + CLOCKS_FRESH_CLOCK
        self.hidden = EnsembleLinear(inputs + example.rebound.shape[-1] + 1 + STATE_WIDTH, recipe.dense, 0.5)
        self.receiver = EnsembleLinear(recipe.dense, 6, 0.1)
        self.handler = EnsembleLinear(recipe.dense, 6, 0.1)
        self.pass_risk = EnsembleLinear(example.pass_risk.shape[-1] + 1, 1, 0.0)
        self.interception = nn.Parameter(torch.full((CRITICS, 1, example.pass_cover.shape[-1]), -0.5))
        self.hurry = nn.Parameter(torch.zeros(CRITICS, 2, 1))
        self.movement = mlp(inputs, 2 * recipe.dense, 4)

    def forward(self, predictions: Predictions, context: Tensor) -> StructuredValues:
        features, shots = predictions.features, predictions.shots
        shot = shots.points[..., :5]
        edge = (shot.mean(dim=0) - 1) * 3
        threats = torch.stack([edge[:, 0], edge[:, 1:].logsumexp(dim=1) - 1.4], dim=1)
        inputs = per_attacker(features.attacker, edge[..., None], threats, context, features.clocks)
        # The log probability of his shot, or of the pass to him. Unlikely passes are more often lost.
        expected = scaled_log_probability(predictions.next_action)[:, :5, None]
        every = per_attacker(inputs, features.rebound, expected, predictions.attacker_states * _STATE_SCALE)
        hidden = self.hidden(every.permute(2, 1, 0).flatten(1)).tanh()
        handler, receivers = hidden.tensor_split([len(context)], dim=2)
        out = torch.cat([self.handler(handler), self.receiver(receivers)], dim=2).unflatten(2, (5, -1))

        spare = softplus(features.tensor(features.seconds_left - _SECONDS_USED[:, None]), beta=4)
        in_time = 1 - torch.exp(-spare * softplus(self.hurry + 1)[:, [0, 1, 1, 1, 1]])
        playing_on = _BEST_CONTINUATION * out[:, 1].sigmoid()
        share = (out[:, 0] - 1 + _TAKES_GOOD_SHOTS * (shot.mT - 1)).sigmoid()
        points = (in_time * torch.lerp(playing_on, shot.mT, share))[:, None]
        q_ball = points * out[:, 2:4].sigmoid() + TURNOVER_REWARD * (out[:, 4:] - 3).sigmoid()
        situation = torch.cat([points, q_ball], dim=1)  # (critics, DISCOUNTS, attacker, b)

        risk = torch.cat([features.pass_risk, expected[:, 1:]], dim=2)
        risk, cover = (each.permute(2, 1, 0).flatten(1) for each in (risk, features.pass_cover))
        arrives = (4.5 + self.pass_risk(risk) - softplus(self.interception) @ cover).unflatten(2, (4, -1))
        turnover = arrives.new_tensor([0.0, TURNOVER_REWARD, TURNOVER_REWARD])[:, None, None]
        passes = torch.lerp(turnover, situation[:, :, 1:], arrives.sigmoid())
        shooting = shots.type_points[:, None, ..., 0].expand(-1, len(DISCOUNTS), -1, -1)
        actions = torch.cat([shooting, passes, situation[:, :, :1]], dim=2).permute(0, 3, 2, 1)
        return StructuredValues(actions, arrives[:, 0].mT, self.movement, features, inputs.detach())
