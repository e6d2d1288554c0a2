"""How a model does on games that it was neither trained nor tuned on."""

from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.metrics import auc, roc_curve

from qball import court
from qball.errors import ModelError
from qball.game import HOLD, PASSES, SHOOT
from qball.models.factors import COURT, STAGES
from qball.models.model import Model
from qball.scores import Scores
from qball.training.dataset import Dataset
from qball.training.metrics import bootstrap_games, calibration, value_scores, with_interval

MODELS = ("frequencies", *STAGES, "motion")
TASKS = {"overall": slice(0, 6), "actions": slice(0, HOLD), "passes": PASSES}
OPTION_FLAGS = {"shoot": "shoots", "pass": "passes", "hold": "holds"}  # each kind's column in a `Dataset`
_RELEASE_SECONDS = 0.25  # this close to a release the ball may already be leaving the hand
_ERROR_CELLS = COURT.coarser()
_ROC_POINTS = np.linspace(0, 1, 51) ** 2


def task_rows(
    task: str, probability: np.ndarray, taken: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that a task covers, their probabilities among its options, and the one taken among those."""
    options = TASKS[task]
    rows = np.flatnonzero((taken >= options.start) & (taken < options.stop))
    chances = probability[rows, options]
    return rows, chances / chances.sum(axis=1, keepdims=True), taken[rows] - options.start


def log_losses(task: str, probability: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """(n,) NaN in the rows that the task does not cover."""
    rows, chances, chosen = task_rows(task, probability, taken)
    losses = np.full(len(taken), np.nan)
    losses[rows] = -np.log(chances[np.arange(len(rows)), chosen].clip(1e-12))
    return losses


def can_evaluate(data: Dataset) -> bool:
    return len(data.where("on_beat", "half_court", "passes")) > 0


def evaluate_model(model: Model, data: Dataset) -> dict[str, Any]:
    """Next-action figures are over half-court frames, as in the paper, unless their name says otherwise."""
    half_court = data.where("on_beat", "half_court")
    if not can_evaluate(data):
        raise ModelError("The games to evaluate on hold no half-court play.")
    scores = model.score(data.scenes)
    probabilities = {stage: model.stage_probability(data.scenes, stage) for stage in STAGES}
    frequencies = np.broadcast_to(model.card.training["frequencies"], scores.probability.shape)
    probabilities = {"frequencies": frequencies, **probabilities, "motion": scores.probability}
    taken, games = data.column("next_action"), data.column("game")
    losses = {name: {task: log_losses(task, p, taken) for task in TASKS} for name, p in probabilities.items()}

    def gain(name: str, rows: np.ndarray, over: str = "frequencies") -> dict[str, Any]:
        if not len(rows):
            return {"gain": None, "frames": 0}
        terms = (losses[each]["overall"][rows] for each in (name, over, "frequencies"))
        measured = bootstrap_games(games[rows], lambda ours, theirs, base: (theirs - ours) / base, *terms)
        return {**with_interval("gain", measured), "frames": len(rows)}

    fine, action = data.column("fine")[half_court], taken[half_court]
    probability = scores.probability[half_court]
    _, to_each, receiver = task_rows("passes", probability, action)
    leaving = (data.column("to_release")[half_court] < _RELEASE_SECONDS) & (action != HOLD)
    return {
        "games": data.game_ids,
        "frames": len(half_court),
        "log_loss": {
            name: {task: float(np.nanmean(loss[half_court])) for task, loss in tasks.items()}
            for name, tasks in losses.items()
        },
        "gain": {name: gain(name, half_court) for name in MODELS[1:]},
        "gain_over_stage_before": {name: gain(name, half_court, before) for before, name in pairwise(MODELS)},
        "motion_gain": {
            "fine_tracking": gain("motion", half_court[fine]),
            "coarse_tracking": gain("motion", half_court[~fine]),
            "transition": gain("motion", np.setdiff1d(data.where("on_beat"), half_court)),
            "before_last_quarter_second": gain("motion", half_court[~leaving]),
        },
        "motion_loss_before_last_quarter_second": float(
            losses["motion"]["overall"][half_court[~leaving]].mean()
        ),
        "receiver_ranked_first": float((to_each.argmax(axis=1) == receiver).mean()),
        "calibration": {
            "shot": calibration(probability[:, SHOOT], action == SHOOT),
            "pass": calibration(probability[:, PASSES].sum(axis=1), data.column("passes")[half_court]),
        },
        "value": _values(scores, data),
        "roc": {
            name: {task: _roc(task, p[half_court], action) for task in TASKS}
            for name, p in probabilities.items()
        },
        "error_over_court": _error_over_court(data, half_court, losses),
    }


def _values(scores: Scores, data: Dataset) -> dict[str, Any]:
    games, points = data.column("game"), data.column("points").astype(float)
    shots, frames = data.where("shot_release", "attempt"), data.where("on_beat", "known")
    of_taken = scores.option_points[np.arange(len(data)), data.column("next_action")]
    rows = {kind: data.where("on_beat", "known", flag) for kind, flag in OPTION_FLAGS.items()}
    field_goals = data.column("field_goal_points").astype(float)
    earned = earned_points(data, scores.released_points)
    return {
        "shots": value_scores(games[shots], field_goals[shots], scores.shot_quality[shots].astype(float)),
        "frames": value_scores(games[frames], points[frames], scores.expected_points[frames]),
        "taken": {kind: value_scores(games[at], points[at], of_taken[at]) for kind, at in rows.items()},
        "passes_earned": value_scores(games[rows["pass"]], earned[rows["pass"]], of_taken[rows["pass"]]),
    }


def earned_points(data: Dataset, released_points: np.ndarray) -> np.ndarray:
    """(n,) each row's result without the shooting luck: a tracked shot counts what it was worth."""
    earned = data.possessions["points"].to_numpy(float, copy=True)
    releases = data.where("shot_release", "has_outcome")
    earned[data.column("possession")[releases]] = released_points[releases]
    return earned[data.column("possession")]


def _roc(task: str, probability: np.ndarray, taken: np.ndarray) -> dict[str, Any]:
    """The ROC curve of "this option was taken", over every option of every frame."""
    _, chances, chosen = task_rows(task, probability, taken)
    false, true, _ = roc_curve((chosen[:, None] == np.arange(chances.shape[1])).ravel(), chances.ravel())
    return {
        "area": float(auc(false, true)),
        "false_positive": _ROC_POINTS.round(4).tolist(),
        "true_positive": np.interp(_ROC_POINTS, false, true).round(4).tolist(),
    }


def _error_over_court(
    data: Dataset, rows: np.ndarray, losses: dict[str, dict[str, np.ndarray]]
) -> dict[str, Any]:
    """Frames and mean log loss by where the handler stood, as (x, y) grids. An empty cell holds 0."""
    cells = _ERROR_CELLS.nearest(court.spots_of(data.scenes.handler_xy[rows]))[0]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells, np.nan_to_num(values), _ERROR_CELLS.size).reshape(_ERROR_CELLS.shape)

    frames = {task: total(np.isfinite(losses["motion"][task][rows])) for task in TASKS}
    return {
        "x": _ERROR_CELLS.axis(0).tolist(),
        "y": _ERROR_CELLS.axis(1).tolist(),
        "frames": {task: count.astype(int).tolist() for task, count in frames.items()},
        "log_loss": {
            name: {
                task: (total(loss[rows]) / frames[task].clip(1)).round(3).tolist()
                for task, loss in tasks.items()
            }
            for name, tasks in losses.items()
        },
    }
