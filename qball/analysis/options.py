"""A scene's options, ranked, each beside what it was before any edit; and the actor's suggestion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from qball.analysis.decisions.words import risk_and_reward
from qball.errors import InputError
from qball.game import NOBODY, SHOOT, SHOT_TYPES
from qball.scene import Scene, Scenes
from qball.scores import Scores, is_clear, option_names

if TYPE_CHECKING:
    from qball.models.model import Model

Measure = Literal["expected_points", "q_ball"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
SCENE = "scene"  # beside the options' names: the probability-weighted mean of them all
OPTIONS = ("shoot", "hold", *(f"pass:{slot}" for slot in range(5)))
OPTION_FORMS = "shoot, hold, or pass:INDEX with INDEX from 0 to 4"


def column_of(option: str, handler: int, or_scene: bool = False) -> int:
    """Where `Scores` and `values_of` keep an option."""
    names = option_names(handler) + [SCENE] * or_scene
    if option in names:
        return names.index(option)
    if option in OPTIONS:
        raise InputError(f"{option} is a pass to the handler himself; choose from {', '.join(names)}.")
    raise InputError(f"“{str(option)[:40]}” is not an option; use {OPTION_FORMS}.")


def receiver_of(option: str) -> int | None:
    return int(option.removeprefix("pass:")) if option.startswith("pass:") else None


def values_of(scores: Scores, measure: Measure) -> np.ndarray:
    """(b, 7) the six options' values, then the scene's."""
    values = scores.q_ball if measure == "q_ball" else scores.option_points
    return np.column_stack([values, (scores.probability * values).sum(axis=1)])


@dataclass(frozen=True)
class Worth:
    """An option of a scene, or the scene as a whole."""

    option: str
    probability: float
    values: dict[Measure, float]
    percentiles: dict[Measure, float]  # 0 to 100, among those of its kind that were taken in the league
    resampled_points: np.ndarray  # (critics,)
    plausible: bool
    allowance: float  # points: see `Scores.allowance_before_choice`; 0 for all but a shot
    arrives: float | None  # a pass's chance

    @property
    def points(self) -> float:
        return self.values["expected_points"]

    @property
    def risk_and_reward(self) -> str:
        """Empty for all but a pass."""
        return risk_and_reward(self.points, self.arrives) if self.arrives else ""


@dataclass(frozen=True)
class ShotType:
    name: str  # one of SHOT_TYPES
    probability: float  # given that he shoots
    points: float  # a shot ends the possession, so this is its Q-Ball too
    percentile: float  # among all shots


@dataclass(frozen=True)
class Appraisal:
    """The model's full output for one scene."""

    options: dict[str, Worth]  # by expected points, the plausible ones first
    whole: Worth
    best: Worth  # the most points among the contenders: call it best only where `best_is_clear`
    best_is_clear: bool
    shot_types: list[ShotType]  # the likeliest first
    out_of_distribution_players: list[int]  # slots: hardly anyone stands there in such a scene
    out_of_distribution: bool  # the scene as a whole is far from real play
    scores: Scores

    @property
    def likeliest(self) -> Worth:
        return max(self.options.values(), key=lambda worth: worth.probability)

    def caution(self, names: Sequence[str]) -> str:
        """Why its numbers deserve less trust than usual, if they do. `names` are those of the ten."""
        if self.out_of_distribution:
            return "This scene is far from real play, so treat its numbers as guesses."
        odd = " or ".join(names[slot] for slot in self.out_of_distribution_players)
        return odd and f"Hardly anyone stands where {odd} does in real games: trust these numbers less."

    def best_besides(self, option: str) -> Worth:
        """The best of the other options; the likeliest of them, where none is plausible."""
        others = [worth for worth in self.options.values() if worth.option != option]
        plausible = (worth for worth in others if worth.plausible)
        return next(plausible, max(others, key=lambda worth: worth.probability))

    def too_close(
        self, first: Worth, second: Worth, first_taken: bool = False, measure: Measure = "expected_points"
    ) -> bool:
        """Whether neither clearly leads, as in `Scores.best_is_clear`. They may be of different scenes.

        A shot leads only by what is left after its allowance. With `first_taken` he really chose `first`,
        so as a shot it needs none, and a shot that he refused for it needs the whole. The critics' spread in
        points serves for either `measure`.
        """
        gap = first.values[measure] - second.values[measure]
        (ahead, behind), lead = (first, second) if gap >= 0 else (second, first), abs(gap)
        if ahead.option == "shoot" != behind.option:  # between two shots the bias cancels
            refused = float(self.scores.shot_allowance[0]) * (ahead is second)
            lead -= refused if first_taken else ahead.allowance
        return not (
            self.scores.trusted[0] and is_clear(lead, ahead.resampled_points - behind.resampled_points)
        )


def appraise(model: Model, scene: Scene, motion: bool = True) -> Appraisal:
    """Without `motion`, the probabilities are those of the factor model alone."""
    batch = Scenes.of([scene])
    scores, unusual = model.score(batch, motion), model.out_of_distribution(batch)
    values = {measure: values_of(scores, measure)[0].tolist() for measure in MEASURES}
    probability = scores.probability[0]
    resampled = np.column_stack([scores.resampled_points[0], scores.resampled_points[0] @ probability])
    arrives = {column: chance for column, chance in enumerate(scores.arrives[0].tolist(), 1) if chance > 0}
    *six, whole = (
        Worth(
            option=name,
            probability=1.0 if name == SCENE else float(probability[column]),
            values={measure: values[measure][column] for measure in MEASURES},
            percentiles={
                measure: model.percentile(name, measure, values[measure][column]) for measure in MEASURES
            },
            resampled_points=resampled[:, column],
            plausible=name == SCENE or bool(scores.plausible[0, column]),
            allowance=float(scores.allowance_before_choice[0]) * (column == SHOOT),
            arrives=arrives.get(column),
        )
        for column, name in enumerate([*option_names(scene.handler), SCENE])
    )
    types = zip(
        SHOT_TYPES, scores.shot_type_probability[0].tolist(), scores.shot_type_points[0].tolist(), strict=True
    )
    shots = [ShotType(*shot, model.percentile("shoot", "expected_points", shot[2])) for shot in types]
    return Appraisal(
        options={w.option: w for w in sorted(six, key=lambda w: (not w.plausible, -w.points))},
        whole=whole,
        best=six[scores.best_option[0]],
        best_is_clear=bool(scores.best_is_clear[0]),
        shot_types=sorted(shots, key=lambda shot: -shot.probability),
        out_of_distribution_players=np.flatnonzero(unusual.players[0]).tolist(),
        out_of_distribution=bool(unusual.scene[0]),
        scores=scores,
    )


@dataclass(frozen=True)
class Advice:
    """The best option and the actor's movement, and the critic's value of both."""

    option: str | None  # None where none is clearly best
    shot_type: str  # meaningful where the option is to shoot
    velocities: np.ndarray  # (5, 2) ft/s for each attacker
    values: dict[Measure, float]


def advise(model: Model, scene: Scene) -> Advice:
    suggestion = model.suggest(Scenes.of([scene]))
    return Advice(
        option=None if suggestion.option[0] == NOBODY else option_names(scene.handler)[suggestion.option[0]],
        shot_type=SHOT_TYPES[suggestion.shot_type[0]],
        velocities=suggestion.velocity[0].astype(np.float64),
        values={measure: float(getattr(suggestion, measure)[0]) for measure in MEASURES},
    )
