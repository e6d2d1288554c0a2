"""What a model says of a batch of scenes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from qball.scene import TEAMMATES

# The best of six noisy numbers always finds a mistake, so only plausible options may be called best.
PLAUSIBLE_PROBABILITY = 0.05


def option_names(handler: int) -> list[str]:
    """The six options in column order: `shoot`, `pass:INDEX` for each teammate, `hold`."""
    return ["shoot", *(f"pass:{slot}" for slot in TEAMMATES[handler]), "hold"]


@dataclass(frozen=True)
class Scores:
    """For b scenes. An option's value is given that he takes it within the next second."""

    probability: np.ndarray  # (b, 6)
    option_points: np.ndarray  # (b, 6) expected points
    q_ball: np.ndarray  # (b, 6) at discount 0.95, for players and options
    team_q_ball: np.ndarray  # (b, 6) at discount 0.8, for teams and lineups
    shot_quality: np.ndarray  # (b,) field-goal points expected of an attempt released now
    shot_type_probability: np.ndarray  # (b, 4) by SHOT_TYPES, given that he shoots
    shot_type_points: np.ndarray  # (b, 4) expected points of each type
    resampled_points: np.ndarray  # (b, critics, 6) `option_points` of critics fitted to resampled games

    @property
    def expected_points(self) -> np.ndarray:
        """(b,) the scene's value: the probability-weighted mean of its options'."""
        return (self.probability * self.option_points).sum(axis=1)

    @property
    def best_option(self) -> np.ndarray:
        """(b,) column of the plausible option with the most expected points."""
        return np.where(self.probability >= PLAUSIBLE_PROBABILITY, self.option_points, -np.inf).argmax(axis=1)

    def too_close(self, first: np.ndarray | int, second: np.ndarray | int) -> np.ndarray:
        """(b,) whether two columns' expected points are within two standard errors of each other."""
        rows = np.arange(len(self.probability))
        gap = self.option_points[rows, first] - self.option_points[rows, second]
        resampled = self.resampled_points[rows, :, first] - self.resampled_points[rows, :, second]
        return np.abs(gap) <= 2 * resampled.std(axis=1, ddof=1)

    def answer(self, row: int, handler: int) -> dict[str, Any]:
        """One row in the form that `qball score` prints."""
        columns = (self.probability[row], self.option_points[row], self.q_ball[row])
        return {
            "expected_points": float(self.probability[row] @ self.option_points[row]),
            "shot_quality": float(self.shot_quality[row]),
            "options": [
                {
                    "option": name,
                    "probability": float(p),
                    "expected_points": float(points),
                    "q_ball": float(q),
                }
                for name, p, points, q in zip(option_names(handler), *columns, strict=True)
            ],
        }


@dataclass(frozen=True)
class Suggestion:
    """The actor's choice for b scenes, and the critic's value of it."""

    option: np.ndarray  # (b,) column
    shot_type: np.ndarray  # (b,) index into SHOT_TYPES, meaningful where the option is to shoot
    velocity: np.ndarray  # (b, 5, 2) ft/s for each attacker, in listed order
    expected_points: np.ndarray  # (b,)
    q_ball: np.ndarray  # (b,)
