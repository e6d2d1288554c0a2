"""The chances of a shot, a pass or a lost dribble within one step.

The next-action model gives chances within a second, and a step is about half of that. Halving would be
wrong both ways: a sure release is nearly always in the first half, and a shot off the catch in the second.
So each is a logistic regression on real beats. `python -m benchmarks.simulation validation hazards` fits the
weights, and `corrections` in its place the corrections.
"""

import numpy as np

from qball import court
from qball.game import HOLD, PASSES, SHOOT
from qball.scene import Scenes

# Of the columns of `release_terms` and of `loss_terms`.
SHOT_WEIGHTS = np.array([-1.25, 0.88, -3.49, 1.72, 0.64, 0.68, 0.18, -0.90])
PASS_WEIGHTS = np.array([-1.19, 1.01, -0.73, 0.45, -0.03, 0.46, 0.13, -0.29])
LOSS_WEIGHTS = np.array([-6.97, 1.32, 4.26])
# A sampled handler has no plan: he pulls up on more drives than a real one, sets up for fewer threes, and
# loses more balls. These are added to the weights, so that whole runs have the real length and endings.
SHOT_CORRECTION = np.array([-0.14, 0, 0, 0, 0, 0.39, 0.6, -0.4])
PASS_CORRECTION = np.array([0.14, 0, 0, 0, 0, 0, 0, 0])
LOSS_CORRECTION = np.array([-0.1, 0, 0])
CONSTANT, NEAR_RIM, BEYOND_ARC = 0, 5, 6  # columns of `release_terms`
_GATHER_FEET = 10.0  # from the rim, a beat before a layup leaves his hand


def release_terms(odds: np.ndarray, scenes: Scenes) -> np.ndarray:
    """(b, 8): 1; the log of `odds` (against holding, within a second); a recent catch, twice; a low clock;
    being near the rim; being beyond the arc; driving.
    """
    held, left = scenes.held_seconds, np.nan_to_num(seconds_left(scenes), nan=np.inf)
    now, before = court.rim_distance(scenes.players[np.arange(len(scenes)), :2, scenes.handler]).T
    return np.column_stack(
        [
            np.ones(len(odds)),
            np.log(odds.clip(1e-9, 1e9)),
            np.exp(-held / 0.3),
            np.exp(-held),
            np.exp(-left),
            0.5 + 0.5 * np.tanh((_GATHER_FEET - now) / 3),
            0.5 + 0.5 * np.tanh(court.beyond_arc(scenes.handler_xy) * 2),
            np.nan_to_num(before - now).clip(0, 8) / 8,
        ]
    )


def loss_terms(spots: np.ndarray, handlers: np.ndarray) -> np.ndarray:
    """(b, 3): 1; the crowd around the handler; how deep he is, where strips and charges happen."""
    handler = spots[np.arange(len(spots)), handlers]
    crowd = np.exp(-np.abs(spots[:, 5:] - handler[:, None]) / 4).sum(axis=1)
    return np.column_stack([np.ones(len(spots)), crowd, np.exp(-np.abs(handler - court.RIM_SPOT) / 15)])


def step_probability(probability: np.ndarray, scenes: Scenes) -> np.ndarray:
    """(b, 6) each option's chance within a second -> (b, 6) within a step."""
    odds = probability / np.maximum(probability[:, HOLD:], 1e-9)
    passing = np.maximum(odds[:, PASSES].sum(axis=1), 1e-30)
    odds[:, SHOOT] = np.exp(release_terms(odds[:, SHOOT], scenes) @ (SHOT_WEIGHTS + SHOT_CORRECTION))
    in_step = np.exp(release_terms(passing, scenes) @ (PASS_WEIGHTS + PASS_CORRECTION))
    odds[:, PASSES] *= (in_step / passing)[:, None]
    odds[:, HOLD] = 1
    return odds / odds.sum(axis=1, keepdims=True)


def loss_probability(spots: np.ndarray, handlers: np.ndarray) -> np.ndarray:
    """(b,) that a handler who neither passes nor shoots in this step turns the ball over."""
    return 1 / (1 + np.exp(-loss_terms(spots, handlers) @ (LOSS_WEIGHTS + LOSS_CORRECTION)))


def seconds_left(scenes: Scenes) -> np.ndarray:
    """(b,) on whichever clock runs out first; NaN with neither."""
    return np.fmin(scenes.shot_clock, scenes.game_clock)
