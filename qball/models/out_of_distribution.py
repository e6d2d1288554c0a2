"""Out-of-distribution detection: how far a player's spot, or a whole scene, is from the training games."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from qball.arrays import Batch
from qball.models.features import Features

COMPONENTS = 24
ROLES = (slice(0, 1), slice(1, 5), slice(5, 10))  # handler, teammates, defenders
_ROLE_OF_SLOT = [0, 1, 1, 1, 1, 2, 2, 2, 2, 2]
_MEASURES = 5


@dataclass(frozen=True)
class OutOfDistribution(Batch):
    players: np.ndarray  # (b, 10) bool, in the scene's order: hardly anyone stands there in such a scene
    scene: np.ndarray  # (b,) bool


def position_features(features: Features) -> Tensor:
    """(b, 10, 5) in feet: his x and |y|, the handler's rim distance, his nearest opponent and teammate."""
    opponent = np.concatenate([features.gaps.min(axis=2), features.gaps.min(axis=1)], axis=1)
    sides = features.spots.reshape(-1, 2, 5)
    teammate = np.sort(np.abs(sides[..., None] - sides[:, :, None]), axis=3)[..., 1].reshape(-1, 10)
    spots = features.spots
    return features.columns(spots.real, np.abs(spots.imag), features.rim_distance[:, :1], opponent, teammate)


class DensityModel(nn.Module):
    """A Gaussian mixture for each role, and the log densities below which real play is rare."""

    log_weights: Tensor
    means: Tensor
    whitening: Tensor
    player_floor: Tensor
    scene_floor: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("log_weights", torch.zeros(len(ROLES), COMPONENTS))
        self.register_buffer("means", torch.zeros(len(ROLES), COMPONENTS, _MEASURES))
        self.register_buffer("whitening", torch.zeros(len(ROLES), COMPONENTS, _MEASURES, _MEASURES))
        self.register_buffer("player_floor", torch.zeros(10))
        self.register_buffer("scene_floor", torch.zeros(()))

    def log_density(self, features: Features) -> Tensor:
        """(b, 10) up to a constant, handler first."""
        offsets = position_features(features)[:, :, None] - self.means[_ROLE_OF_SLOT]
        whitened = torch.einsum("bpcm,pcmn->bpcn", offsets, self.whitening[_ROLE_OF_SLOT])
        return (self.log_weights[_ROLE_OF_SLOT] - whitened.square().sum(dim=3) / 2).logsumexp(dim=2)

    def forward(self, features: Features, margin: float = 0.0) -> OutOfDistribution:
        density = self.log_density(features) - margin
        players = np.take_along_axis((density < self.player_floor).numpy(), features.order.argsort(), axis=1)
        return OutOfDistribution(players, (density.mean(dim=1) < self.scene_floor).numpy())
