"""Fitting the shot model by maximum likelihood, to releases and to the second before them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from qball.game import NOBODY, SHOT_TYPES
from qball.models.features import Features
from qball.training.decisions import Decisions
from qball.training.disguise import disguised
from qball.training.loop import Fitting, descend, mean_over

_EPOCHS = 12
_WEIGHT_DECAY = 1.5  # at this the slope of real points on predicted is 1, across folds of the training games


def fit_shots(fitting: Fitting) -> dict[str, Any]:
    networks, training, validation = fitting.networks, fitting.training, fitting.validation
    model, drawn = networks.shot_model, fitting.resampled_games()
    rows, now = _examples(training)
    held_rows, held_now = _examples(validation)

    def surprise(features: Features, data: Decisions, chosen: np.ndarray, released: np.ndarray) -> Tensor:
        """(critics, rows) negative log likelihood. A fouled miss has no type, and counts under all four."""
        shots = model(features, [0], released[:, None])
        shot_type, value = data.column("shot_type")[chosen], data.column("shot_value")[chosen]
        outcome = fitting.tensor(data.column("outcome")[chosen])
        joint = (shots.types[..., 0] * shots.outcomes[:, :, torch.arange(len(chosen)), 0, outcome]).mT
        possible = (shot_type[:, None] == np.arange(len(SHOT_TYPES))) | (shot_type[:, None] == NOBODY)
        likelihood = (joint * fitting.tensor(possible)).sum(dim=2) + 1e-9
        three = fitting.tensor(value == 3).float().expand_as(likelihood)
        line = binary_cross_entropy(
            (shots.worth[:, 0, :, 0] - 2).clamp(1e-6, 1 - 1e-6), three, reduction="none"
        )
        return line * fitting.tensor(shot_type == 0) - likelihood.log()

    def loss(examples: np.ndarray) -> Tensor:
        chosen = rows[examples]
        features = fitting.features(disguised(training.scenes[chosen], fitting.random), chosen)
        weights = drawn[:, fitting.tensor(training.column("game")[chosen])]
        return (weights * surprise(features, training, chosen, now[examples])).mean()

    def held_out(examples: np.ndarray) -> Tensor:
        chosen = held_rows[examples]
        return surprise(
            networks.features(validation.scenes[chosen]), validation, chosen, held_now[examples]
        ).mean()

    decayed = [model.hidden.weight, model.output.weight, model.linear.weight, model.contest.weight]
    free = [parameter for parameter in model.parameters() if all(parameter is not other for other in decayed)]
    groups = [
        {"params": decayed, "weight_decay": _WEIGHT_DECAY},
        {"params": free, "weight_decay": 0.0, "lr": 0.03},
    ]
    validation_loss = descend(
        fitting,
        "Fitting shots",
        model,
        torch.optim.AdamW(groups, lr=0.01),
        loss,
        np.arange(len(rows)),
        epochs=_EPOCHS,
        batch=256,
        validation_loss=lambda: mean_over(np.arange(len(held_rows)), held_out),
    )
    return {"shot_validation_loss": validation_loss}


def _examples(data: Decisions) -> tuple[np.ndarray, np.ndarray]:
    """Rows that lead to a shot with a known result, and whether each stands for a release now."""
    known = data.column("outcome") != NOBODY
    releases, before = (
        rows[known[rows]] for rows in (data.where("release"), data.where("regular", "shoots"))
    )
    return np.concatenate([releases, before]), np.repeat([True, False], [len(releases), len(before)])
