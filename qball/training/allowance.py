"""Estimate the allowance: the selection bias in shots' values, as players pick their shots (Heckman, 1979).

The shot clock makes players take shots that they would otherwise refuse. So over the shots taken, regress

    points ~ 1 + value at 12 s + lambda(p at 12 s) + allowance * (lambda(p) - lambda(p at 12 s))

where p is the chance that he shoots, and lambda is `mills_ratio`. Hurry also spoils a shot, so the estimate
is an upper bound.
"""

from dataclasses import replace

import numpy as np

from qball.game import SHOOT
from qball.models.model import Model, mills_ratio
from qball.training.dataset import Dataset

_UNHURRIED_SECONDS = np.float32(12.0)
_FRESH_SECONDS = 18.0  # with more left, the clock reflects how the possession began, and forces no shot
# A weak prior from NBA games. It dominates with a few games, and thousands of shots outweigh it.
_PRIOR_POINTS, _PRIOR_ERROR = 0.2, 0.15


def estimate_allowance(model: Model, *sets: Dataset) -> tuple[float, dict[str, float]]:
    """The allowance in points, and the regression's own estimate and standard error."""
    terms, points, shots = (
        np.concatenate(parts) for parts in zip(*(_terms(model, d) for d in sets), strict=True)
    )
    inverse = np.linalg.pinv(terms.T @ terms)
    weights = inverse @ terms.T @ points
    # A shot has several frames, so the errors are summed by shot.
    influence = (terms @ inverse[-1]) * (points - terms @ weights)
    variance = float((np.bincount(shots.cumsum(), influence) ** 2).sum())
    if np.linalg.matrix_rank(terms) < terms.shape[1] or shots.sum() < 100:
        return _PRIOR_POINTS, {}
    trust = _PRIOR_ERROR**2 / (_PRIOR_ERROR**2 + variance)
    allowance = max(_PRIOR_POINTS + trust * (weights[-1] - _PRIOR_POINTS), 0.0)
    return float(allowance), {"allowance_estimate": float(weights[-1]), "allowance_error": variance**0.5}


def _terms(model: Model, data: Dataset) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the frames before shots: the regression's terms, the points, and whether each starts a new shot."""
    rows = data.where("on_beat", "shoots", "known")
    rows = rows[np.fmin(data.scenes.shot_clock, data.scenes.game_clock)[rows] <= _FRESH_SECONDS]
    scenes = data.scenes[rows]
    unhurried = replace(
        scenes,
        shot_clock=np.full(len(rows), _UNHURRIED_SECONDS),
        game_clock=np.maximum(scenes.game_clock, 5 * _UNHURRIED_SECONDS),
    )
    real, calm = model.score(scenes), model.score(unhurried)
    ratio, calm_ratio = (mills_ratio(each.probability[:, SHOOT]) for each in (real, calm))
    terms = np.column_stack(
        [np.ones(len(rows)), calm.option_points[:, SHOOT], calm_ratio, ratio - calm_ratio]
    )
    new_shot = np.diff(data.column("possession")[rows], prepend=-1) != 0
    return terms, data.column("points")[rows].astype(float), new_shot
