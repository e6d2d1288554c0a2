"""Fitting the shot model by maximum likelihood, to releases and to the second before them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, relu

from qball.game import NOBODY, SHOT_TYPES
from qball.models.features import Features
from qball.scene import Scenes
from qball.training.augmentation import masked
from qball.training.constraints import alone_at_rim, hard_closeout
from qball.training.dataset import Dataset
from qball.training.loop import Fitting, mean_over, run_epochs

_EPOCHS = 12
_WEIGHT_DECAY = 1.2  # near this, real points have a slope of 1 on predicted ones in held-out folds
_CONSTRAINED_ROWS = 48
_CONSTRAINT_WEIGHT = 0.5
_CLOSEOUT_COST = 0.26
_OPEN_AT_RIM_POINTS = 1.55
_TYPE_WEIGHT = 0.2  # the logged shot type is subjective, so it weighs less than the result


def fit_shots(fitting: Fitting) -> dict[str, Any]:
    networks, training, validation = fitting.networks, fitting.training, fitting.validation
    model, drawn = networks.shot_model, fitting.resampled_games()
    rows, now = _examples(training)
    held_rows, held_now = _examples(validation)

    def log_loss(features: Features, data: Dataset, chosen: np.ndarray, released: np.ndarray) -> Tensor:
        """(critics, rows) negative log likelihood. A fouled miss has no type, and counts under all four."""
        shots = model(features, [0], released[:, None])
        shot_type, value = data.column("shot_type")[chosen], data.column("shot_value")[chosen]
        outcome = fitting.tensor(data.column("outcome")[chosen])
        joint = (shots.types[..., 0] * shots.outcomes[:, :, torch.arange(len(chosen)), 0, outcome]).mT
        possible = (shot_type[:, None] == np.arange(len(SHOT_TYPES))) | (shot_type[:, None] == NOBODY)
        result = (joint.sum(dim=2) + 1e-9).log()
        typed = ((joint * fitting.tensor(possible)).sum(dim=2) + 1e-9).log()
        three = fitting.tensor(value == 3).float().expand_as(result)
        line = binary_cross_entropy(
            (shots.worth[:, 0, :, 0] - 2).clamp(1e-6, 1 - 1e-6), three, reduction="none"
        )
        return line * fitting.tensor(shot_type == 0) - result - _TYPE_WEIGHT * (typed - result)

    def loss(examples: np.ndarray) -> Tensor:
        chosen = rows[examples]
        scenes = masked(training.scenes[chosen], fitting.random)
        weights = drawn[:, fitting.column("game", chosen)]
        fit = (weights * log_loss(fitting.features(scenes, chosen), training, chosen, now[examples])).mean()
        few = slice(_CONSTRAINED_ROWS)
        return fit + _CONSTRAINT_WEIGHT * _constraint_loss(fitting, scenes[few], chosen[few])

    def held_out(examples: np.ndarray) -> Tensor:
        chosen = held_rows[examples]
        features = networks.features(validation.scenes[chosen])
        return log_loss(features, validation, chosen, held_now[examples]).mean()

    decayed = [model.hidden.weight, model.output.weight, model.linear.weight, model.contest.weight]
    free = [parameter for parameter in model.parameters() if all(parameter is not other for other in decayed)]
    groups = [
        {"params": decayed, "weight_decay": _WEIGHT_DECAY},
        {"params": free, "weight_decay": 0.0, "lr": 0.03},
    ]
    validation_loss = run_epochs(
        fitting,
        "Fitting shots",
        model,
        torch.optim.AdamW(groups, lr=0.01),
        loss,
        np.arange(len(rows)),
        epochs=_EPOCHS,
        batch=256,
        validation_loss=lambda: mean_over(np.arange(len(held_rows)), held_out),
        after_step=model.ignore_fresh_clock,
    )
    return {"shot_validation_loss": validation_loss}


def _constraint_loss(fitting: Fitting, scenes: Scenes, rows: np.ndarray) -> Tensor:
    """Points by which a hard closeout on a three costs too little, and an open layup pays too little."""
    constraint = hard_closeout(scenes)
    open_layups = alone_at_rim(scenes, scenes.handler, fitting.random)
    every = Scenes.join([constraint.before, constraint.after, open_layups])
    shots = fitting.networks.shot_model(fitting.features(every, np.tile(rows, 3)), [0, 0], [False, True])
    free, closed, alone = shots.points.chunk(3, dim=1)
    too_little = relu(_CLOSEOUT_COST - free + closed) * fitting.tensor(constraint.applies[:, None])
    return (too_little + relu(_OPEN_AT_RIM_POINTS - alone)).mean()


def _examples(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Rows that lead to a shot with a known result, and whether each is the release itself."""
    releases = data.where("shot_release", "has_outcome")
    before = data.where("on_beat", "shoots", "has_outcome")
    return np.concatenate([releases, before]), np.repeat([True, False], [len(releases), len(before)])
