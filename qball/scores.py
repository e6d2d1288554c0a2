"""A model's output for a batch of scenes, and the rules for calling an option best."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from qball.arrays import Batch
from qball.game import HOLD, HORIZON_SECONDS, PASSES, SHOOT
from qball.scene import TEAMMATES

# Among six noisy values one always looks better, so only options this likely may be called best.
PLAUSIBLE_PROBABILITY = 0.05
# The critics share their biases, so a smaller gap in points is never called, however well they agree.
LEAST_GAP = 0.15


def option_names(handler: int) -> list[str]:
    """The six options in column order: `shoot`, `pass:INDEX` for each teammate, `hold`."""
    return ["shoot", *(f"pass:{slot}" for slot in TEAMMATES[handler]), "hold"]


def is_clear(gap: np.ndarray | float, resampled_gaps: np.ndarray) -> np.ndarray:
    """Whether a lead in points is large enough to call. The last axis of `resampled_gaps` is the critics."""
    return gap > np.maximum(LEAST_GAP, 2 * resampled_gaps.std(axis=-1, ddof=1))


@dataclass(frozen=True)
class Scores(Batch):
    """For b scenes. An option's value assumes that the handler takes it within the next second."""

    probability: np.ndarray  # (b, 6)
    option_points: np.ndarray  # (b, 6) expected points
    q_ball: np.ndarray  # (b, 6) at discount 0.95, for players and options
    team_q_ball: np.ndarray  # (b, 6) at discount 0.8, for teams and lineups
    shot_quality: np.ndarray  # (b,) field-goal points expected of an attempt released now
    shot_type_probability: np.ndarray  # (b, 4) by SHOT_TYPES, given that he shoots
    shot_type_points: np.ndarray  # (b, 4) expected points of each type
    resampled_points: np.ndarray  # (b, critics, 6) `option_points` of critics fitted to resampled games
    released_points: np.ndarray  # (b,) expected points of a shot released now, free throws included
    arrives: np.ndarray  # (b, 4) the chance of each pass; NaN where the recipe has no model of that
    motion_probability: np.ndarray  # (b, 6) by the motion stage, even if `probability` is not; for advice
    seconds_left: np.ndarray  # (b,) on whichever clock runs out first
    # (b,) points to subtract from a shot that was turned down, for selection bias: shot values are learned
    # from players who chose to shoot, knowing things that tracking does not show, such as their balance.
    shot_allowance: np.ndarray
    trusted: np.ndarray  # (b,) False if the model showed no skill; nothing is then best or costly

    @property
    def expected_points(self) -> np.ndarray:
        """(b,) the scene's value: the probability-weighted mean of its options'."""
        return (self.probability * self.option_points).sum(axis=1)

    @property
    def points_if_caught(self) -> np.ndarray:
        """(b, 4) each pass's worth if it arrives. One that is lost scores nothing."""
        return self.option_points[:, PASSES] / np.maximum(self.arrives, 1e-9)

    @property
    def allowance_before_choice(self) -> np.ndarray:
        """(b,) `shot_allowance` before he has chosen. It fades where nearly everyone takes the shot."""
        return self.shot_allowance * np.minimum(2 * (1 - self.motion_probability[:, SHOOT]), 1)

    @cached_property
    def plausible(self) -> np.ndarray:
        """(b, 6) which options are realistic. In the last second a shot always is, and holding is not."""
        plausible = self.motion_probability >= PLAUSIBLE_PROBABILITY
        plausible[:, SHOOT] |= self._out_of_time
        plausible[:, HOLD] &= ~self._out_of_time
        return plausible

    @cached_property
    def contenders(self) -> np.ndarray:
        """(b, 6) the plausible options and, where there is only one, the likeliest other as its rival."""
        chances = self.motion_probability + self.plausible
        chances[self._out_of_time, HOLD] = -1
        return self.plausible | (chances >= np.sort(chances, axis=1)[:, -2:-1])

    @cached_property
    def best_option(self) -> np.ndarray:
        """(b,) column of the contender with the most expected points. Show it only where `best_is_clear`."""
        return np.where(self.contenders, self.option_points, -np.inf).argmax(axis=1)

    @cached_property
    def best_is_clear(self) -> np.ndarray:
        """(b,) whether `best_option` is plausible, and clearly leads every other contender."""
        best = np.arange(HOLD + 1) == self.best_option[:, None]
        points = self.option_points[best] - self.allowance_before_choice * best[:, SHOOT]
        leads = self.clearly_ahead(self.best_option, points[:, None] - self.option_points)
        return (leads | best | ~self.contenders).all(axis=1) & self.plausible[best]

    def clearly_ahead(self, option: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """(b, 6) whether `gaps`, in points between column `option` and each column, are `is_clear`."""
        resampled = self.resampled_points.transpose(0, 2, 1)
        spread = resampled[np.arange(len(option)), option][:, None] - resampled
        return is_clear(gaps, spread) & self.trusted[:, None]

    @property
    def _out_of_time(self) -> np.ndarray:
        return self.seconds_left <= HORIZON_SECONDS

    def answers(self, handlers: np.ndarray) -> list[dict[str, Any]]:
        """Each row in the form that `qball score` prints."""
        answers, expected, if_caught = [], self.expected_points, self.points_if_caught
        for row, handler in enumerate(handlers):
            names = option_names(handler)
            columns = np.column_stack([self.probability[row], self.option_points[row], self.q_ball[row]])
            options: list[dict[str, Any]] = [
                {"option": name, "probability": probability, "expected_points": points, "q_ball": q_ball}
                for name, (probability, points, q_ball) in zip(names, columns.tolist(), strict=True)
            ]
            for index, option in enumerate(options[PASSES]):
                known = not np.isnan(self.arrives[row, index])
                option["arrives"] = float(self.arrives[row, index]) if known else None
                option["points_if_caught"] = float(if_caught[row, index]) if known else None
            answers.append(
                {
                    "expected_points": float(expected[row]),
                    "shot_quality": float(self.shot_quality[row]),
                    "best": names[self.best_option[row]] if self.best_is_clear[row] else None,
                    "options": options,
                }
            )
        return answers


@dataclass(frozen=True)
class Suggestion(Batch):
    """The best option and the actor's movement for b scenes, and the critic's value of both."""

    option: np.ndarray  # (b,) column, or NOBODY where no option is clearly best
    shot_type: np.ndarray  # (b,) index into SHOT_TYPES, meaningful where the option is to shoot
    velocity: np.ndarray  # (b, 5, 2) ft/s for each attacker, in listed order
    expected_points: np.ndarray  # (b,)
    q_ball: np.ndarray  # (b,)
