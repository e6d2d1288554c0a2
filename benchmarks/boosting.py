"""Gradient-boosted trees on hand-made features: the strong, ordinary alternative to each of our models."""

from typing import Any

import lightgbm
import numpy as np
from scipy.special import softmax

from qball.game import HOLD
from qball.models.geometry import Geometry
from qball.models.roster import Roster
from qball.training.decisions import Decisions
from qball.training.traits import fold_of_game

_TENDENCIES = ("shoots", "passes", "receives")
_SHOOTING = ("makes_threes", "makes_jumpers", "makes_at_rim", "three_share", "height")
_PASSING_TREES = {"num_leaves": 63, "learning_rate": 0.08, "min_data_in_leaf": 100, "feature_fraction": 0.7}
_VALUE_TREES = {"num_leaves": 8, "learning_rate": 0.03, "feature_fraction": 0.5, "lambda_l2": 50}


def _columns(*columns: np.ndarray) -> np.ndarray:
    parts = [part for c in columns for part in ((c.real, c.imag) if np.iscomplexobj(c) else (c,))]
    return np.stack(np.broadcast_arrays(*parts), axis=-1).astype(np.float32)


class Table:
    """The trees' inputs for every row of a data set. Training rows get out-of-fold rates, as ours do."""

    def __init__(self, data: Decisions, roster: Roster, training: bool) -> None:
        self.data = data
        g = Geometry(data.scenes, roster, fold_of_game(data.column("game")) if training else 0)
        velocity, rows = g.velocity_history[:, 0], np.arange(len(data))[:, None]
        nearest = g.gaps.argsort(axis=2)
        two_nearest = np.take_along_axis(g.rim_view, nearest[..., :2], axis=2)
        his_man = nearest[..., 0] + 5
        self.attackers = _columns(
            g.attackers,
            g.rim_distance,
            g.beyond_arc,
            *two_nearest.transpose(2, 0, 1),
            *np.abs(two_nearest).transpose(2, 0, 1),
            velocity[:, :5] * g.facing_rim,
            np.abs(velocity[:, :5]),
            np.abs(g.velocity_history[:, 1, :5]),
            np.abs(velocity[rows, his_man]),
            np.abs(g.history[rows, 1, his_man] - g.history[:, 1, :5]),
            *(g.trait(name)[:, :5] for name in _TENDENCIES),
        )
        ball = g.ball_history[:, 0] - g.attackers[:, 0]
        self.handler = np.column_stack(
            [
                self.attackers[:, 0],
                _columns(
                    ball * g.facing_rim[:, 0],
                    np.abs(ball),
                    *data.scenes.ball[:, :2, 2].T,
                    data.scenes.held_seconds,
                    data.scenes.shot_clock,
                    g.seconds_left,
                ),
            ]
        )
        along = [velocity[:, :5], velocity[:, :1], ball[:, None]]
        self.passes = _columns(g.pass_length, g.lane_gaps.min(axis=2), *(v * g.facing_passer for v in along))
        self.shooting = _columns(*(g.trait(name)[:, 0] for name in _SHOOTING))

    def pass_inputs(self, rows: np.ndarray) -> np.ndarray:
        """(rows * 4, n)"""
        handler = self.handler[rows, None].repeat(4, axis=1)
        return np.concatenate(
            np.concatenate([handler, self.attackers[rows, 1:], self.passes[rows, 1:]], axis=2)
        )

    def shot_inputs(self, rows: np.ndarray) -> np.ndarray:
        return np.column_stack([self.handler[rows], self.shooting[rows]])

    def frame_inputs(self, rows: np.ndarray) -> np.ndarray:
        teammates = self.attackers[rows, 1:]
        return np.column_stack([self.shot_inputs(rows), teammates.min(axis=1), teammates.max(axis=1)])


def _fit(settings: dict[str, Any], *sets: tuple[np.ndarray, np.ndarray]) -> lightgbm.Booster:
    training, validation = (lightgbm.Dataset(*each) for each in sets)
    stop = lightgbm.early_stopping(40, verbose=False)
    return lightgbm.train(
        {"seed": 0, "verbose": -1, **settings}, training, 1500, [validation], callbacks=[stop]
    )


def next_action(training: Table, validation: Table, test: Table, rows: np.ndarray) -> np.ndarray:
    """(rows, 6): one model for a shot against holding, and one shared by the four passes against holding."""

    def shots(table: Table) -> tuple[np.ndarray, np.ndarray]:
        frames = table.data.where("regular")
        frames = frames[~table.data.column("passes")[frames]]
        return table.handler[frames], table.data.column("shoots")[frames]

    def passes(table: Table) -> tuple[np.ndarray, np.ndarray]:
        frames = table.data.where("regular")
        taken = table.data.column("next_action")[frames, None]
        chosen = (taken == np.arange(1, 5)).ravel()
        kept = chosen | (taken == HOLD).repeat(4)
        return table.pass_inputs(frames)[kept], chosen[kept]

    settings = {"objective": "binary", **_PASSING_TREES}
    shoot = _fit(settings, shots(training), shots(validation)).predict(test.handler[rows], raw_score=True)
    passing = _fit(settings, passes(training), passes(validation)).predict(
        test.pass_inputs(rows), raw_score=True
    )
    return softmax(np.column_stack([shoot, np.reshape(passing, (-1, 4)), np.zeros(len(rows))]), axis=1)


def points(training: Table, validation: Table, test: Table, at_shots: bool) -> np.ndarray:
    """Field-goal points of each logged attempt in the test, or else the possession's in each known frame."""

    def examples(table: Table) -> tuple[np.ndarray, np.ndarray]:
        if at_shots:
            rows = table.data.where("release", "attempt")
            return table.shot_inputs(rows), table.data.column("field_goal_points")[rows].astype(float)
        rows = table.data.where("regular", "known")
        return table.frame_inputs(rows), table.data.column("points")[rows].astype(float)

    settings = {"objective": "l2", "min_data_in_leaf": 100 if at_shots else 1000, **_VALUE_TREES}
    return np.asarray(_fit(settings, examples(training), examples(validation)).predict(examples(test)[0]))
