"""Why an option is worth what it is: SHAP over thirteen parts of a scene.

The value of a set of parts is the model's value with those parts as they are and the others typical, averaged
over the bundle's typical formations:

    an attacker   an average player at the nearest role's spot, his motion unknown. Whoever guards him
                  goes along, so that a defender's part is how he guards, and not where his man took him
    a defender    an average player, as far off his man as is usual for that role, his motion unknown
    the ball      in the hands of an average player, for the usual time. So the handler's own part is his spot
                  and path alone, and "having the ball" is that it is he who has it
    a clock       at its usual time

The teams and the period stay as they are, and so belong to the base.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np

from qball.analysis.edits import SLOT_NAMES, placed
from qball.analysis.explanations.shooters import Shooters, shooters_in
from qball.analysis.options import MEASURES, SCENE, Measure, column_of, values_of
from qball.analysis.stepping import score_in_steps
from qball.court import spots_of
from qball.matchups import defenders_of, following
from qball.models.formations import Formation
from qball.scene import Scene, Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

PARTS = (*SLOT_NAMES, "ball", "shot_clock", "game_clock")
BALL, SHOT_CLOCK, GAME_CLOCK = 10, 11, 12
SAMPLES = 240  # of the 8,190 sets of parts; benchmarks/explaining.py gives the error that is left
_DOUBLE_TEAM_FEET = 4.0  # this near another's man, a defender is guarding him

_sampling = threading.Lock()  # shap draws from NumPy's global generator


@dataclass(frozen=True)
class Checks:
    """What changes in this very scene when one thing alone is made typical.

    A Shapley value averages over scenes that are partly typical, so it can have the other sign: a centre's
    part is poor for the jump shots that he would take elsewhere, though he stands at the rim. Words are
    held to these.
    """

    parts: np.ndarray  # (13,) by PARTS
    handler: float  # of the ball's part: that it is he who has it
    held: float  # and for how long
    shooters: Shooters


@dataclass(frozen=True)
class Explanation:
    """`base` plus the parts is `value`."""

    base: float
    value: float
    parts: np.ndarray  # (13,) by PARTS
    checks: Checks

    def answer(self) -> dict[str, Any]:
        """In the form that `qball score --explain` prints."""
        parts = dict(zip(PARTS, self.parts.tolist(), strict=True))
        return {"base": self.base, "value": self.value, "parts": parts}


@dataclass(frozen=True)
class Explanations:
    """Of every option and of the scene as a whole, in both measures: one run of SHAP gives them all."""

    handler: int
    base: np.ndarray  # (MEASURES, 7): the six options, then the scene
    value: np.ndarray  # (MEASURES, 7)
    parts: np.ndarray  # (13, MEASURES, 7)
    alone: np.ndarray  # (15, MEASURES, 7) `Checks.parts`, then its `handler` and `held`
    shooters: Shooters

    def of(
        self, option: str = SCENE, measure: Measure = "expected_points", versus: str | None = None
    ) -> Explanation:
        """With `versus`, why this and not that: the parts of a gap are the gaps of the parts."""
        weights = np.zeros(self.base.shape[1])
        weights[column_of(option, self.handler, or_scene=True)] = 1
        if versus is not None:
            weights[column_of(versus, self.handler, or_scene=True)] -= 1
        row = MEASURES.index(measure)
        *alone, handler, held = (self.alone[:, row] @ weights).tolist()
        return Explanation(
            float(self.base[row] @ weights),
            float(self.value[row] @ weights),
            self.parts[:, row] @ weights,
            Checks(np.array(alone), handler, held, self.shooters),
        )


class Coalitions:
    """The game whose Shapley values are wanted: a scene, with any of its parts made typical.

    Players are put in an order of their own, the handler first, so that the file's order changes nothing.
    """

    def __init__(
        self, model: Model, scene: Scene, pause: Callable[[], None] = lambda: None, motion: bool = True
    ) -> None:
        self.model, self.pause, self.formations = model, pause, model.card.typical_formations
        self.score = partial(model.score, motion=motion)
        self.given = given = Scenes.of([scene])
        paths = np.nan_to_num(given.players[0]).transpose(0, 2, 1).reshape(-1, 10)
        roles = np.where(np.arange(10) == scene.handler, 0, 1 + np.arange(10) // 5)
        self.order = np.lexsort((given.player_ids[0], *paths[::-1], roles))
        self.scene = replace(
            given,
            players=given.players[:, :, self.order],
            player_ids=given.player_ids[:, self.order],
            handler=np.zeros(1, np.int64),
        )
        self.spots = spots_of(self.scene.players[0, 0].astype(np.float64))
        self.man = defenders_of(self.spots).argsort()  # (5,) the attacker whom each defender guards
        gaps = np.abs(self.spots[5:, None] - self.spots[:5])
        helping = (gaps.argmin(axis=1) == 0) | (gaps.min(axis=1) < _DOUBLE_TEAM_FEET)
        self.follows = np.where(helping, gaps.argmin(axis=1), self.man)

    def scenes(self, present: np.ndarray, formation: Formation) -> Scenes:
        """(n, 13) bool -> n scenes, each with the parts that are not present taken from `formation`."""
        typical = formation.spots_for(self.spots[:5])
        attackers = np.where(present[:, :5], self.spots[:5], typical[:5])
        as_he_guards = following(self.spots[5:], self.spots[self.follows], attackers[:, self.follows])
        as_is_usual = following(typical[5 + self.man], typical[self.man], attackers[:, self.man])
        defenders = np.where(present[:, 5:10], as_he_guards, as_is_usual)
        scenes = placed(self.scene, np.column_stack([attackers, defenders]))
        scenes.players.transpose(0, 2, 1, 3)[~present[:, :10], 1:] = np.nan
        scenes.ball[~present[:, BALL]] = np.nan
        scenes.ball[~present[:, 0], 1:] = np.nan  # its path is his
        scenes.player_ids[~present[:, [BALL, *range(1, 10)]]] = 0
        scenes.held_seconds[~present[:, BALL]] = formation.held_seconds
        scenes.shot_clock[~present[:, SHOT_CLOCK]] = formation.shot_clock
        scenes.game_clock[~present[:, GAME_CLOCK] & ~np.isnan(scenes.game_clock)] = formation.game_clock
        return scenes

    def values(self, present: np.ndarray) -> np.ndarray:
        """(n, 13) -> (n, MEASURES * 7)."""
        formations = self.formations
        scenes = Scenes.join([self.scenes(present > 0, formation) for formation in formations])
        scores = score_in_steps(self.score, scenes, self.pause)
        each = np.hstack([values_of(scores, measure) for measure in MEASURES])
        each = each.reshape(len(formations), len(present), -1)
        return np.average(each, axis=0, weights=[formation.share for formation in formations])

    def alone(self) -> np.ndarray:
        """(15, MEASURES * 7) what is lost without each part; then without who has the ball, and how long."""
        without = self.values(np.vstack([~np.eye(len(PARTS), dtype=bool), np.ones(len(PARTS), bool)]))
        two = self.scene[np.zeros(2, np.int64)]
        two.player_ids[0, 0], two.held_seconds[1] = 0, self.formations[0].held_seconds
        scores = self.score(two)
        return without[-1] - np.vstack([without[:-1], np.hstack([values_of(scores, m) for m in MEASURES])])

    def exact(self) -> Explanations:
        """Shapley values from every set of parts. It takes seconds: for checking `explain_scene`."""
        count = len(PARTS)
        sets = np.arange(2**count)
        present = sets[:, None] >> np.arange(count) & 1
        values = self.values(present)
        weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
        parts = []
        for part in range(count):
            without = sets[present[:, part] == 0]
            parts.append(
                weights[present[without].sum(axis=1)] @ (values[without | 1 << part] - values[without])
            )
        return self.as_listed(values[0], np.array(parts))

    def as_listed(self, base: np.ndarray, parts: np.ndarray) -> Explanations:
        """(MEASURES * 7,) and (13, MEASURES * 7), back in the order of the scene's file."""
        columns = np.r_[0, 1 + self.order[1:5].argsort(), 5, 6]
        base = base.reshape(len(MEASURES), -1)[:, columns]
        rows = np.r_[self.order.argsort(), BALL, SHOT_CLOCK, GAME_CLOCK]
        parts = parts.reshape(len(PARTS), len(MEASURES), -1)[rows][..., columns]
        alone = self.alone().reshape(len(PARTS) + 2, len(MEASURES), -1)[np.r_[rows, -2, -1]][..., columns]
        shooters = shooters_in(self.model, self.given)
        return Explanations(int(self.order[0]), base, base + parts.sum(axis=0), parts, alone, shooters)


def explain_scene(
    model: Model, scene: Scene, pause: Callable[[], None] = lambda: None, motion: bool = True
) -> Explanations:
    """Seeded, so a scene always gets one answer. `pause` goes to `score_in_steps`."""
    from shap import KernelExplainer

    game = Coalitions(model, scene, pause, motion)
    present, typical = np.ones(len(PARTS)), np.zeros((1, len(PARTS)))
    present[GAME_CLOCK] = scene.game_clock is not None  # shap gives exactly 0 to a part that does not vary
    explainer = KernelExplainer(game.values, typical)
    with _sampling:
        state = np.random.get_state()  # noqa: NPY002
        np.random.seed(0)  # noqa: NPY002
        try:
            parts = explainer.shap_values(present, nsamples=SAMPLES, l1_reg=False)
        finally:
            np.random.set_state(state)  # noqa: NPY002
    return game.as_listed(explainer.expected_value, parts)
