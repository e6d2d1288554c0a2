"""Gradient-boosted trees on hand-made features: the strong, ordinary alternative to each of our models."""

from collections.abc import Callable
from typing import Any

import lightgbm
import numpy as np
from scipy.special import softmax

from qball.game import HOLD
from qball.models.features import Features
from qball.models.roster import Roster
from qball.training.dataset import Dataset
from qball.training.traits import fold_of_game

_TENDENCIES = ("shoots", "passes", "receives")
_SHOOTING: tuple[str, ...] = (
    "makes_threes",
    "makes_jumpers",
    "makes_at_rim",
    "three_share",
    "height",
    "dunk_share",
)
_SHOOTING += ("draws_fouls", "free_throw_rate", "turns_over", "assists")
_CATCH_SECONDS = 0.4
_PASSING_TREES = {"num_leaves": 63, "learning_rate": 0.08, "min_data_in_leaf": 100, "feature_fraction": 0.7}


def _columns(*columns: np.ndarray) -> np.ndarray:
    parts = [part for c in columns for part in ((c.real, c.imag) if np.iscomplexobj(c) else (c,))]
    return np.stack(np.broadcast_arrays(*parts), axis=-1).astype(np.float32)


class Table:
    """The trees' inputs for every row of a data set. Training rows get out-of-fold rates, as ours do."""

    def __init__(self, data: Dataset, roster: Roster, training: bool) -> None:
        self.data = data
        g = Features(data.scenes, roster, fold_of_game(data.column("game")) if training else 0)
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
        shooting = _columns(*(g.trait(name)[:, :5] for name in _SHOOTING))
        self.shooters = np.dstack(
            [self.attackers, shooting, g.contest.numpy()[rows, range(5), nearest[..., 0]]]
        )
        self.rebound = g.rebound.numpy()

    def pass_inputs(self, rows: np.ndarray) -> np.ndarray:
        """(rows * 4, n)"""
        handler = self.handler[rows, None].repeat(4, axis=1)
        return np.concatenate(
            np.concatenate([handler, self.attackers[rows, 1:], self.passes[rows, 1:]], axis=2)
        )

    def shot_inputs(self, rows: np.ndarray | slice, shooter: int = 0) -> np.ndarray:
        """A teammate's are those of a shot off the catch, with the ball's place unknown."""
        ball_and_clocks = self.handler[rows, self.attackers.shape[2] :].copy()
        if shooter:
            ball_and_clocks[:, :-3], ball_and_clocks[:, -3] = np.nan, _CATCH_SECONDS
        return np.column_stack([self.shooters[rows, shooter], self.rebound[rows], ball_and_clocks])

    def frame_inputs(self, shot_value: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The handler, each one's shot, the two teammates whose shots are best, and the range of all four."""
        shots = np.column_stack([shot_value(self.shot_inputs(slice(None), slot)) for slot in range(5)])
        teammates = np.dstack([shots, self.shooters, self.passes])[:, 1:].astype(np.float32)
        ranked = np.take_along_axis(teammates, np.argsort(-shots[:, 1:])[..., None], axis=1)
        parts = [self.shot_inputs(slice(None)), shots[:, 0], ranked[:, 2:, 0], ranked[:, 0], ranked[:, 1]]
        return np.column_stack([*parts, teammates.min(axis=1), teammates.max(axis=1)]).astype(np.float32)


def _fit(settings: dict[str, Any], *sets: tuple[np.ndarray, np.ndarray]) -> lightgbm.Booster:
    training, validation = (lightgbm.Dataset(*each) for each in sets)
    stop = lightgbm.early_stopping(40, verbose=False)
    return lightgbm.train(
        {"seed": 0, "verbose": -1, **settings}, training, 1500, [validation], callbacks=[stop]
    )


def next_action(training: Table, validation: Table, test: Table, rows: np.ndarray) -> np.ndarray:
    """(rows, 6): one model for a shot against holding, and one shared by the four passes against holding."""

    def shots(table: Table) -> tuple[np.ndarray, np.ndarray]:
        frames = table.data.where("on_beat")
        frames = frames[~table.data.column("passes")[frames]]
        return table.handler[frames], table.data.column("shoots")[frames]

    def passes(table: Table) -> tuple[np.ndarray, np.ndarray]:
        frames = table.data.where("on_beat")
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
