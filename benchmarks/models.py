"""The model in use beside LightGBM and distance alone, on its own test games.

The library must hold the games that the model's card lists. Other bundles, such as one trained by the paper's
recipe, are scored beside it: `python -m benchmarks.models [BUNDLE...]`.
"""

import sys

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from benchmarks import boosted_values, boosting
from qball.league import known_players
from qball.library.outcomes import no_progress
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.training.dataset import Dataset
from qball.training.evaluation import TASKS, earned_points, log_losses
from qball.training.metrics import bootstrap_games, skill_over, value_scores
from qball.training.train import read_dataset
from qball.training.traits import build_roster

_ROLES = ("train", "validation", "test")


def _shown(measured: tuple[float, list[float]], form: str) -> str:
    value, (low, high) = measured
    return f"{value:{form}} [{low:{form}}, {high:{form}}]"


def _compare_values(
    title: str, games: np.ndarray, real: np.ndarray, predictions: dict[str, np.ndarray]
) -> None:
    print(f"\n{title} ({len(real):,}): skill, slope, and our skill less theirs")
    for name, predicted in predictions.items():
        scores = value_scores(games, real, predicted.astype(float))
        skill = _shown((scores["skill"], scores["skill_interval"]), ".2%")
        lead = (
            "" if name == "ours" else _shown(skill_over(games, real, predictions["ours"], predicted), "+.2%")
        )
        print(f"{name:<18}{skill:<32}{scores['slope']:<8.2f}{lead}")


def main() -> None:
    model, library = load_model(), Library()
    roles = model.card.games
    if not set(roles) <= {game.game_id for game in library.games()}:
        print("Skipped: the library lacks games that the model was trained on. Import the real data first.")
        return
    sets = [read_dataset(library, [g for g in roles if roles[g] == r], no_progress, "") for r in _ROLES]
    logs = [library.table(game_id, "play_by_play") for game_id in sets[0].game_ids]
    roster, _ = build_roster(known_players() | library.players(), sets[0], logs)
    training, validation, test = (boosting.Table(data, roster, data is sets[0]) for data in sets)
    data, games = test.data, test.data.column("game")
    scores = model.score(data.scenes)
    others = {
        other.card.recipe: (other.score(validation.data.scenes), other.score(data.scenes))
        for other in map(load_model, sys.argv[1:])
    }

    rows = data.where("on_beat", "half_court")
    taken, trees = data.column("next_action")[rows], boosting.next_action(training, validation, test, rows)
    base = log_losses("overall", np.tile(model.card.training["frequencies"], (len(rows), 1)), taken).mean()
    print(f"Next action ({len(rows):,} frames): log loss of ours, of LightGBM, and theirs less ours")
    for task in TASKS:
        ours, theirs = (log_losses(task, p, taken) for p in (scores.probability[rows], trees))
        covered = np.isfinite(ours)
        lead = bootstrap_games(games[rows][covered], lambda gap: gap, (theirs - ours)[covered])
        print(f"{task:<16}{np.nanmean(ours):<8.3f}{np.nanmean(theirs):<8.3f}{_shown(lead, '+.3f')}")
        if task == "overall":
            print(f"{'  gain':<16}{1 - ours.mean() / base:<8.1%}{1 - theirs.mean() / base:<8.1%}")

    held_out = validation.data
    rows, attempts = data.where("shot_release", "attempt"), training.data.where("shot_release", "attempt")
    distance = HistGradientBoostingRegressor(max_depth=2, min_samples_leaf=200, max_iter=60, random_state=0)
    distance.fit(training.handler[attempts, 2:3], training.data.column("field_goal_points")[attempts])
    shot_trees = boosted_values.shot_quality(training, validation)
    shots = {
        "ours": scores.shot_quality[rows],
        "LightGBM": shot_trees(test.shot_inputs(rows)),
        "distance alone": distance.predict(test.handler[rows, 2:3]),
    }
    at = held_out.where("shot_release", "attempt")
    for name, (on_validation, on_test) in others.items():
        shots[name] = on_test.shot_quality[rows]
        real = held_out.column("field_goal_points")[at]
        shots[f"{name}, rescaled"] = _rescaled(shots[name], on_validation.shot_quality[at], real)
    _compare_values("Shots", games[rows], data.column("field_goal_points")[rows].astype(float), shots)

    rows, at = data.where("on_beat", "known"), held_out.where("on_beat", "known")
    released = [_released_points(model, each) for each in sets[:2]]
    frames = {
        "ours": scores.expected_points[rows],
        "LightGBM": boosted_values.expected_points([training, validation, test], released, shot_trees, rows),
    }
    for name, (on_validation, on_test) in others.items():
        frames[name] = on_test.expected_points[rows]
        real = held_out.column("points")[at]
        frames[f"{name}, rescaled"] = _rescaled(frames[name], on_validation.expected_points[at], real)
    _compare_values("All frames", games[rows], data.column("points")[rows].astype(float), frames)
    earned = earned_points(data, scores.released_points)[rows]
    _compare_values("All frames, against earned points", games[rows], earned, frames)


def _rescaled(predicted: np.ndarray, on_validation: np.ndarray, real: np.ndarray) -> np.ndarray:
    """By the straight line that is best on the validation games: a model's order without its bias."""
    return np.polyval(np.polyfit(on_validation, real.astype(float), 1), predicted)


def _released_points(model: Model, data: Dataset) -> np.ndarray:
    points, releases = np.full(len(data), np.nan), data.where("shot_release")
    points[releases] = model.score(data.scenes[releases]).released_points
    return points


if __name__ == "__main__":
    main()
