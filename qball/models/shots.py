"""What comes of a shot: its type, and whether it is made, fouled or missed.

    P(pays | type)   = sigmoid(spot and motion + shooter's skill - pressure)     made, or fouled
    P(fouled | pays) = sigmoid(spot and motion + pressure)

Defenders enter only through `pressure`, a positively weighted sum of curves that fall with their distance.
Two free throws are worth less than a basket, so a closer defender lowers the shot's value through both lines.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from qball.models.features import SHOOTER_FRESH_CLOCK, Features
from qball.models.layers import CRITICS, EnsembleLinear

OUTCOMES = ("missed", "made", "and_one", "fouled")
_WIDTH = 16
_MIDPOINT_FEET = np.array([2.0, 4.0, 8.0], np.float32)[:, None, None]  # of the three curves of pressure
_WIDTH_FEET = np.array([1.2, 1.3, 2.5], np.float32)[:, None, None]
# Shots from past this range are few and mostly at the buzzer, so a fall with distance is imposed.
_RANGE_FEET = 26.0
_LEAST_FALL = 0.09  # in log-odds for each foot past it
_FEET_BEFORE_RELEASE = (1.5, 4.0)  # at 10 ft/s: for a shot released now, and for one within the second
_MOST_TRUST = 1.5  # a raw percentage also reflects how hard his shots were, so its weight is learned
_SKILLS = ("makes_threes", "makes_jumpers", "makes_at_rim", "free_throw_rate")
# Pressure turns layups and dunks into worse shots, stops each type, and draws fouls on each.
_PRESSURE_SIGN = np.array([0, -1, -1, 0, *[-1] * 4, *[1] * 4], np.float32)[:, None]


@dataclass(frozen=True)
class Shots:
    """Each is (critics, SHOT_TYPES, b, shooters), or broadcasts to it."""

    types: Tensor
    pays: Tensor  # the chance that it is made, or fouled
    fouled: Tensor  # included in `pays`, whether or not the shot goes in
    and_one: Tensor  # given that he is fouled
    worth: Tensor  # 2, plus the chance that it counts three
    free_throw_rate: Tensor

    @cached_property
    def _unlogged(self) -> Tensor:
        """The chance of a fouled miss, which the play-by-play does not log as an attempt."""
        return self.fouled * (1 - self.and_one)

    @property
    def outcomes(self) -> Tensor:
        """(..., OUTCOMES)"""
        return torch.stack(
            [1 - self.pays, self.pays - self.fouled, self.fouled * self.and_one, self._unlogged], -1
        )

    @cached_property
    def type_points(self) -> Tensor:
        """Expected points, free throws included."""
        free_throws = self._unlogged * self.worth + self.fouled * self.and_one
        return (self.pays - self._unlogged) * self.worth + free_throws * self.free_throw_rate

    @cached_property
    def points(self) -> Tensor:
        """(critics, b, shooters)"""
        return (self.types * self.type_points).sum(dim=1)

    @property
    def quality(self) -> Tensor:
        """(critics, b, shooters) field-goal points of a logged attempt."""
        scored = self.types * (self.pays - self._unlogged) * self.worth
        return scored.sum(dim=1) / (self.types * (1 - self._unlogged)).sum(dim=1)

    @property
    def handler_types(self) -> Tensor:
        """(b, SHOT_TYPES) the critics' mean for the first shooter."""
        return self.types[..., 0].mean(dim=0).T


class ShotModel(nn.Module):
    def __init__(self, example: Features) -> None:
        super().__init__()
        inputs = example.shooter.shape[-1] + 1 + example.rebound.shape[-1]
        outputs = len(_PRESSURE_SIGN) + len(_MIDPOINT_FEET)
        self.hidden = EnsembleLinear(inputs, _WIDTH, 0.7)
        self.output = EnsembleLinear(_WIDTH, outputs, 0.05)
        self.linear = EnsembleLinear(inputs, outputs, 0.0)
        self.contest = EnsembleLinear(example.contest.shape[-1], len(_MIDPOINT_FEET), 0.05)
        self.three = EnsembleLinear(4, 1, 0.0)
        self.pressure = nn.Parameter(torch.zeros(CRITICS, len(_PRESSURE_SIGN), 1))
        self.trust = nn.Parameter(torch.zeros(CRITICS, 3, 1))
        self.and_one = nn.Parameter(torch.full((CRITICS, 4, 1, 1), -1.0))
        self.past_range = nn.Parameter(torch.full((CRITICS, 1, 1), -3.0))

    def ignore_fresh_clock(self) -> None:
        """Zero this input's weights. A clock near 24 correlates with put-backs, but improves no shot."""
        for layer in (self.hidden, self.linear):
            layer.weight.data[..., SHOOTER_FRESH_CLOCK] = 0

    def forward(self, features: Features, shooters: list[int], now: np.ndarray | list[bool]) -> Shots:
        """Shots by these attackers, each released `now` or else within the next second."""
        shape = (len(features.spots), len(shooters))
        waits = ~np.broadcast_to(now, shape)
        inward = features.drive.real[:, shooters] * np.take(_FEET_BEFORE_RELEASE, waits)
        beyond = features.beyond_arc[:, shooters]
        line = features.columns(np.clip(beyond, -6, 6), beyond > 0, inward, waits).flatten(0, 1).T
        extra = features.columns(
            np.maximum(features.rim_distance[:, shooters] - inward - _RANGE_FEET, 0),
            *(features.trait(name)[:, shooters] for name in _SKILLS),
        )
        far, skills, free_throw_rate = extra.flatten(0, 1).T.split([1, 3, 1])
        threes, jumpers, at_rim = (_MOST_TRUST * self.trust.sigmoid() * skills).split(1, dim=1)

        rebound = features.rebound.repeat_interleave(len(shooters), dim=0).T
        own = torch.cat([features.shooter[:, shooters].flatten(0, 1).T, line[3:], rebound])
        out = self.linear(own) + self.output(self.hidden(own).tanh())
        logits, reach = out.split([len(_PRESSURE_SIGN), len(_MIDPOINT_FEET)], dim=1)

        gaps = features.gaps[:, shooters].reshape(-1, 5).T
        closeness = features.tensor((_MIDPOINT_FEET - gaps) / _WIDTH_FEET).sigmoid()
        weight = self.contest(features.contest[:, shooters].permute(3, 2, 0, 1).flatten(1)).sigmoid()
        curves = (weight.unflatten(2, (5, -1)) * closeness).sum(dim=2)
        pressure = (curves * softplus(reach)).sum(dim=1, keepdim=True)
        logits = logits + pressure * (2 * softplus(self.pressure) * features.tensor(_PRESSURE_SIGN))

        three = (self.three(line) + line[0]).sigmoid()
        skill = torch.cat([torch.lerp(jumpers, threes, three), at_rim.expand(CRITICS, 3, -1)], dim=1)
        pays = (logits[:, 4:8] + skill - (softplus(self.past_range) + _LEAST_FALL) * far).sigmoid()
        return Shots(
            types=logits[:, :4].softmax(dim=1).unflatten(2, shape),
            pays=pays.unflatten(2, shape),
            fouled=(pays * (logits[:, 8:] - 3).sigmoid()).unflatten(2, shape),
            and_one=self.and_one.sigmoid(),
            worth=2 + nn.functional.pad(three, (0, 0, 0, 3)).unflatten(2, shape),
            free_throw_rate=free_throw_rate.reshape(shape),
        )
