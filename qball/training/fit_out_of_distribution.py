"""Fit the density of real players' positions, which flags scenes that are far from real play."""

import numpy as np
import torch
from sklearn.mixture import GaussianMixture

from qball.models.out_of_distribution import COMPONENTS, ROLES, position_features
from qball.training.loop import Fitting

_SAMPLE = 12_000
_RARE_PLAYER = 0.001  # the share of real positions that count as out of distribution
_RARE_SCENE = 0.002


@torch.no_grad()
def fit_out_of_distribution(fitting: Fitting, seed: int) -> None:
    density_model = fitting.networks.density_model
    rows = fitting.random.choice(fitting.training.where("on_beat"), _SAMPLE)
    features = fitting.networks.features(fitting.training.scenes[rows])
    placed = position_features(features).double().cpu().numpy()
    for role, slots in enumerate(ROLES):
        points = fitting.random.permutation(placed[:, slots].reshape(-1, placed.shape[2]))[:_SAMPLE]
        points += fitting.random.normal(0, 0.5, points.shape)  # noise, so that no recorded frame is memorised
        mixture = GaussianMixture(COMPONENTS, reg_covar=1.0, tol=0.02, random_state=seed).fit(points)
        log_scale = np.log(np.diagonal(mixture.precisions_cholesky_, axis1=1, axis2=2)).sum(axis=1)
        density_model.log_weights[role] = torch.tensor(np.log(mixture.weights_) + log_scale)
        density_model.means[role] = torch.tensor(mixture.means_)
        density_model.whitening[role] = torch.tensor(mixture.precisions_cholesky_)
    density = density_model.log_density(features)
    for slots in ROLES:
        density_model.player_floor[slots] = density[:, slots].quantile(_RARE_PLAYER)
    density_model.scene_floor.copy_(density.mean(dim=1).quantile(_RARE_SCENE))
