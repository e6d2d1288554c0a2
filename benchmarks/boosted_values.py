"""The strongest value models that we can make of gradient-boosted trees.

They get what ours get: every attacker's shooting, a shot model's value for each of them, and targets with the
shooting luck taken out. Their settings are searched on the validation games.
"""

from typing import Any

import lightgbm
import numpy as np
from sklearn.model_selection import ParameterSampler

from benchmarks.boosting import Table
from qball.game import NOBODY
from qball.training.evaluation import earned_points

Examples = tuple[np.ndarray, np.ndarray]

_SEARCHED = {
    "num_leaves": [3, 4, 6, 8, 16, 32],
    "feature_fraction": [0.2, 0.4, 0.7],
    "lambda_l2": [10, 100, 1000],
    "extra_trees": [False, True],
}
_FIXED = {"objective": "l2", "bagging_fraction": 0.6, "bagging_freq": 1, "max_bin": 63, "verbose": -1}
_SEEDS = 3  # the chosen settings are fitted this often, and averaged
_LOOKAHEAD_SECONDS = (1.0, 2.0, 4.0)


class Tuned:
    """The best of `tries` settings by validation error, each stopped early."""

    def __init__(self, training: Examples, validation: Examples, tries: int, **searched: list[Any]) -> None:
        sets = [
            lightgbm.Dataset(*each, params={"feature_pre_filter": False}) for each in (training, validation)
        ]

        def fit(settings: dict[str, Any], seed: int = 0) -> lightgbm.Booster:
            stop = lightgbm.early_stopping(40, verbose=False)
            return lightgbm.train(
                _FIXED | settings | {"seed": seed}, sets[0], 2000, [sets[1]], callbacks=[stop]
            )

        tried = [(fit(each), each) for each in ParameterSampler(_SEARCHED | searched, tries, random_state=0)]
        best, self.settings = min(tried, key=lambda pair: pair[0].best_score["valid_0"]["l2"])
        self._boosters = [best, *(fit(self.settings, seed) for seed in range(1, _SEEDS))]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return np.mean([booster.predict(inputs) for booster in self._boosters], axis=0)


def shot_quality(training: Table, validation: Table) -> Tuned:
    """From `Table.shot_inputs`. Like ours, it also learns from the second before each release."""

    def examples(table: Table, rows: np.ndarray) -> Examples:
        return table.shot_inputs(rows), table.data.column("field_goal_points")[rows].astype(float)

    releases, held_out = (table.data.where("shot_release", "attempt") for table in (training, validation))
    more = np.union1d(releases, training.data.where("on_beat", "shoots", "attempt"))
    candidates = [
        Tuned(examples(training, rows), examples(validation, held_out), 16, **_few(50, 150, 400, rate=0.03))
        for rows in (releases, more)
    ]
    inputs, real = examples(validation, held_out)
    return min(candidates, key=lambda trees: float(np.mean((trees(inputs) - real) ** 2)))


def expected_points(
    tables: list[Table], released_points: list[np.ndarray], shots: Tuned, rows: np.ndarray
) -> np.ndarray:
    """For `rows` of the last table, from the first two. `released_points` are our shot model's for those two.

    A first fit is to earned points. A second is to what the first says a few seconds on, which is less noisy
    still, as our critic's targets are. The better on the validation games is used.
    """
    inputs = [table.frame_inputs(shots) for table in tables]
    fitted, held_out = (table.data.where("on_beat", "known") for table in tables[:2])
    earned = [
        earned_points(table.data, points) for table, points in zip(tables, released_points, strict=False)
    ]
    validation = inputs[1][held_out], earned[1][held_out]
    searched = _few(300, 1000, 3000, rate=0.06) | {"num_leaves": [8, 16, 32, 64]}
    first = Tuned((inputs[0][fitted], earned[0][fitted]), validation, 6, **searched)
    targets = _bootstrapped(tables[0], fitted, first(inputs[0][fitted]), earned[0][fitted])
    second = Tuned((inputs[0][fitted], targets), validation, 6, **searched)
    best = min((first, second), key=lambda trees: float(np.mean((trees(validation[0]) - validation[1]) ** 2)))
    return best(inputs[2][rows])


def _few(*leaf_rows: int, rate: float) -> dict[str, list[Any]]:
    return {"min_data_in_leaf": list(leaf_rows), "learning_rate": [rate]}


def _bootstrapped(table: Table, rows: np.ndarray, values: np.ndarray, earned: np.ndarray) -> np.ndarray:
    seconds, possession = (table.data.column(name)[rows] for name in ("seconds", "possession"))
    targets = []
    for lookahead in _LOOKAHEAD_SECONDS:
        later = np.searchsorted(seconds, seconds + lookahead)
        goes_on = np.append(possession, NOBODY)[later] == possession
        targets.append(np.where(goes_on, np.append(values, 0)[later], earned))
    return np.mean(targets, axis=0)
