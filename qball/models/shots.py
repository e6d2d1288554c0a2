"""What comes of a shot: its type, and whether it is made, fouled or missed.

    P(pays | type)   = sigmoid(spot and motion + shooter's skill - pressure)     made, or fouled
    P(fouled | pays) = sigmoid(spot and motion + pressure)

Defenders enter only through `pressure`, a positively weighted sum of curves that fall with their distance. Two free
throws are worth less than a basket, so a closer defender lowers the shot's value through both lines.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from qball.models.features import Features
from qball.models.layers import CRITICS, Separate

OUTCOMES = ("missed", "made", "and_one", "fouled")
_WIDTH = 16
_REACH = np.array([[2.0, 1.2], [4.0, 1.3], [8.0, 2.5]], np.float32)  # each curve's midpoint and width, in ft
_RANGE_FEET = 26.0  # past here few shots are tried, and the chance can only fall
_SKILLS = ("makes_threes", "makes_jumpers", "makes_at_rim", "free_throw_rate")


@dataclass(frozen=True)
class Shots:
    """Each is (critics, b, shooters, ...)."""

    types: Tensor  # (..., 4) by SHOT_TYPES
    outcomes: Tensor  # (..., 4, 4) by type, then OUTCOMES
    three: Tensor  # (...,) the chance that a jump shot counts three
    free_throw_rate: Tensor  # (b, shooters)

    @cached_property
    def _worth(self) -> Tensor:
        return 2 + nn.functional.pad(self.three[..., None], (0, 3))

    @cached_property
    def type_points(self) -> Tensor:
        """(..., 4) expected points, free throws included."""
        _, made, and_one, fouled = self.outcomes.unbind(dim=-1)
        worth, rate = self._worth, self.free_throw_rate[..., None]
        return (made + and_one + fouled * rate) * worth + and_one * rate

    @cached_property
    def points(self) -> Tensor:
        return (self.types * self.type_points).sum(dim=-1)

    @cached_property
    def quality(self) -> Tensor:
        """Field-goal points of a logged attempt. A fouled miss is not logged."""
        _, made, and_one, fouled = self.outcomes.unbind(dim=-1)
        return (self.types * (made + and_one) * self._worth).sum(-1) / (self.types * (1 - fouled)).sum(-1)


class ShotModel(nn.Module):
    def __init__(self, sizes: Features) -> None:
        super().__init__()
        inputs, outputs = sizes.shooter.shape[-1] + 1, 12 + len(_REACH)
        self.hidden = Separate(inputs, _WIDTH, 0.7)
        self.output = Separate(inputs + _WIDTH, outputs, 0.05)
        self.contest = Separate(sizes.contest.shape[-1], len(_REACH), 0.05)
        self.three = Separate(4, 1, 0.0)
        # How far pressure turns layups and dunks into worse shots, stops each type, and draws fouls.
        self.pressure = nn.Parameter(torch.zeros(CRITICS, 1, 12))
        self.and_one = nn.Parameter(torch.full((CRITICS, 1, 4), -1.0))
        self.past_range = nn.Parameter(torch.full((CRITICS, 1), -2.0))
        self.register_buffer(
            "pressure_sign", torch.tensor([0.0, -1, -1, 0, *[-1] * 4, *[1] * 4]), persistent=False
        )
        self.pressure_sign: Tensor

    def forward(self, features: Features, shooters: list[int], now: np.ndarray | list[bool]) -> Shots:
        """Shots by these attackers, each released `now` or else within the next second."""
        shape = (len(features.spots), len(shooters))
        waits = ~np.broadcast_to(now, shape)
        inward = features.drive.real[:, shooters] * np.where(
            waits, 4.0, 1.5
        )  # feet gained before the release
        beyond = features.beyond_arc[:, shooters]
        line = features.columns(np.clip(beyond, -6, 6), beyond > 0, inward, waits).flatten(0, 1)
        extra = features.columns(
            np.maximum(features.rim_distance[:, shooters] - inward - _RANGE_FEET, 0),
            *(features.trait(name)[:, shooters] for name in _SKILLS),
        )
        far, threes, jumpers, at_rim, free_throw_rate = extra.flatten(0, 1).unbind(dim=1)

        own = torch.cat([features.shooter[:, shooters].flatten(0, 1), line[:, 3:]], dim=1)
        hidden = torch.cat([own.expand(CRITICS, -1, -1), self.hidden(own).tanh()], dim=2)
        logits, reach = self.output(hidden).split([12, len(_REACH)], dim=2)

        closeness = features.tensor(
            (_REACH[:, 0] - features.gaps[:, shooters, :, None]) / _REACH[:, 1]
        ).sigmoid()
        weight = self.contest(features.contest[:, shooters].flatten(0, 2)).sigmoid().unflatten(1, (-1, 5))
        pressure = ((weight * closeness.flatten(0, 1)).sum(dim=2) * softplus(reach) * 2).sum(
            dim=2, keepdim=True
        )
        logits = logits + pressure * softplus(self.pressure) * self.pressure_sign

        three = (self.three(line)[..., 0] + line[:, 0]).sigmoid()
        jump_skill = three * threes + (1 - three) * jumpers
        skill = torch.stack([jump_skill, *[at_rim.expand_as(three)] * 3], dim=2)
        pays = (logits[..., 4:8] + skill - (softplus(self.past_range) * far)[..., None]).sigmoid()
        fouled, and_one = pays * (logits[..., 8:] - 3).sigmoid(), self.and_one.sigmoid()
        outcomes = torch.stack([1 - pays, pays - fouled, fouled * and_one, fouled * (1 - and_one)], dim=3)
        return Shots(
            types=logits[..., :4].softmax(dim=2).unflatten(1, shape),
            outcomes=outcomes.unflatten(1, shape),
            three=three.unflatten(1, shape),
            free_throw_rate=free_throw_rate.reshape(shape),
        )
