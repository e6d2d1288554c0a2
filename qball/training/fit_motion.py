"""Fitting the motion stage on top of the frozen factor model, over all live play, transition included."""

from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn.functional import cross_entropy, relu

from qball.models.factors import STAGES
from qball.scene import Scenes
from qball.training.augmentation import masked, mirrored
from qball.training.constraints import closeout, into_lane
from qball.training.loop import Fitting, chunks, run_epochs

_EPOCHS = 20
_BATCH = 512
_CONSTRAINED_ROWS = 24  # scenes of each kind in a batch
_CONSTRAINT_WEIGHT = 0.15
_CONSTRAINT_MARGIN = 0.1  # in log probability


def fit_motion(fitting: Fitting) -> dict[str, Any]:
    networks, training, random = fitting.networks, fitting.training, fitting.random

    def loss(rows: np.ndarray) -> Tensor:
        scenes = masked(training.scenes[rows], random)
        few = min(_CONSTRAINED_ROWS, len(rows))
        constraint = closeout(scenes[:few], random) + into_lane(scenes[-few:], random)
        constrained = np.concatenate([rows[:few], rows[-few:]])
        every = Scenes.join([scenes, constraint.before, constraint.after])
        origin = np.concatenate([rows, constrained, constrained])
        with torch.no_grad():
            factor_scores = networks.next_action(fitting.features(every, origin), STAGES[-1])
        # Mirror scenes at random: the factors already model left against right.
        flipped = random.random(len(rows) + len(constrained)) < 0.5
        features = fitting.features(mirrored(every, np.concatenate([flipped, flipped[len(rows) :]])), origin)
        scores, paired = networks.motion(features, factor_scores).tensor_split([len(rows)])
        before, after = paired.log_softmax(dim=1).chunk(2)
        rise = (after - before).gather(1, fitting.tensor(constraint.column)[:, None])
        wrong_way = (relu(rise[:, 0] + _CONSTRAINT_MARGIN) * fitting.tensor(constraint.applies)).mean()
        return cross_entropy(scores, fitting.column("next_action", rows)) + _CONSTRAINT_WEIGHT * wrong_way

    validation_loss = run_epochs(
        fitting,
        "Fitting motion",
        networks.motion,
        torch.optim.AdamW(networks.motion.parameters(), lr=6e-3, weight_decay=0.2),
        loss,
        training.where("on_beat"),
        epochs=_EPOCHS,
        batch=_BATCH,
        validation_loss=lambda: fitting.next_action_loss(networks.next_action, "on_beat"),
    )
    return {"motion_validation_loss": validation_loss, "motion_temperature": _set_temperature(fitting)}


@torch.no_grad()
def _set_temperature(fitting: Fitting) -> float:
    """Temperature scaling: one divisor of the scores, fitted on validation games, corrects overconfidence."""
    networks, validation = fitting.networks, fitting.validation
    rows = validation.where("on_beat")
    scores = torch.cat([networks.next_action(networks.features(validation.scenes[c])) for c in chunks(rows)])
    taken = fitting.tensor(validation.column("next_action")[rows])
    best = minimize_scalar(lambda t: float(cross_entropy(scores / t, taken)), bounds=(0.8, 3.0)).x
    networks.motion.temperature.fill_(best)
    return float(best)
