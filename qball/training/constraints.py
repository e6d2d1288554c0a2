"""Monotonicity constraints: pairs of scenes that differ by a defender's move whose effect is known.

Recorded play confounds these: a defender is close *because* a shot is coming. Training penalises a model that
gets the direction wrong, so that dragging a defender changes the values the right way.
"""

from dataclasses import dataclass, replace

import numpy as np

from qball import court
from qball.scene import TEAMMATES, Scenes

_JUMP_SHOT_FEET = (12.0, 28.0)
_HARD_CLOSEOUT_FEET = (10.0, 2.0)
_CLEAR_OF_LANE_FEET = 3.0
_AT_RIM_FEET = 5.0
_ALONE_FEET = 8.0
_WAITING_PACE = 0.25  # at most, of the pace that he really had
_ENTRY_PASS_FEET = (12.0, 32.0)
_TIME_TO_PASS_SECONDS = 3.0


@dataclass(frozen=True)
class Constraint:
    """The defender hinders option `column` more in `after` than in `before`, in each row that `applies`."""

    before: Scenes
    after: Scenes
    column: np.ndarray
    applies: np.ndarray

    def __add__(self, other: "Constraint") -> "Constraint":
        return Constraint(
            Scenes.join([self.before, other.before]),
            Scenes.join([self.after, other.after]),
            np.concatenate([self.column, other.column]),
            np.concatenate([self.applies, other.applies]),
        )


def _placed(scenes: Scenes, slots: np.ndarray | int, spots: np.ndarray) -> Scenes:
    rows = np.arange(len(scenes))
    shift = spots - scenes.spots[rows, slots]
    players = scenes.players.copy()
    players[rows, :, slots] += court.xy_of(shift)[:, None]
    return replace(scenes, players=players)


def closeout(scenes: Scenes, random: np.random.Generator) -> Constraint:
    """The nearest defender moves closer to a jump shooter, from roughly the rim's direction."""
    angle, near = random.normal(0, 0.35, len(scenes)), random.uniform(1.5, 8, len(scenes))
    return _closeout(scenes, near + random.uniform(1.5, 6, len(scenes)), near, angle)


def _closeout(
    scenes: Scenes, far: np.ndarray | float, near: np.ndarray | float, angle: np.ndarray | float
) -> Constraint:
    spots, count = scenes.spots, len(scenes)
    handler = spots[np.arange(count), scenes.handler]
    defender = 5 + np.abs(spots[:, 5:] - handler[:, None]).argmin(axis=1)
    to_rim = court.RIM_SPOT - handler
    direction = np.exp(1j * (np.angle(to_rim) + angle))
    return Constraint(
        _placed(scenes, defender, handler + far * direction),
        _placed(scenes, defender, handler + near * direction),
        np.zeros(count, np.int64),
        (np.abs(to_rim) > _JUMP_SHOT_FEET[0]) & (np.abs(to_rim) < _JUMP_SHOT_FEET[1]),
    )


def into_lane(scenes: Scenes, random: np.random.Generator) -> Constraint:
    """A defender who is nearest to neither end of a pass steps into its lane."""
    spots, count = scenes.spots, len(scenes)
    rows, column = np.arange(count), random.integers(1, 5, count)
    handler, receiver = spots[rows, scenes.handler], spots[rows, TEAMMATES[scenes.handler, column - 1]]
    lane = receiver - handler + 1e-6
    along = ((spots[:, 5:] - handler[:, None]) / lane[:, None]).real.clip(0, 1)
    clearance = np.abs(spots[:, 5:] - handler[:, None] - along * lane[:, None])
    free = clearance > _CLEAR_OF_LANE_FEET
    for end in (handler, receiver):
        free[rows, np.abs(spots[:, 5:] - end[:, None]).argmin(axis=1)] = False
    helper = 5 + (random.random((count, 5)) * free).argmax(axis=1)
    after = _placed(scenes, helper, handler + lane * random.uniform(0.3, 0.7, count))
    return Constraint(scenes, after, column, free.any(axis=1) & (np.abs(lane) > 8))


def hard_closeout(scenes: Scenes) -> Constraint:
    """The nearest defender closes out fully on a shooter behind the arc."""
    constraint = _closeout(scenes, *_HARD_CLOSEOUT_FEET, 0.0)
    return replace(constraint, applies=constraint.applies & (court.beyond_arc(scenes.handler_xy) > 0))


def _around(
    centre: np.ndarray, feet: tuple[float, float], widest: float, random: np.random.Generator
) -> np.ndarray:
    turn = random.uniform(-widest, widest, len(centre))
    return centre + random.uniform(*feet, len(centre)) * np.exp(1j * turn)


def alone_at_rim(scenes: Scenes, slots: np.ndarray, random: np.random.Generator) -> Scenes:
    """An attacker waits at the rim with nobody near him. Real play has too few such cases to learn from."""
    rows = np.arange(len(scenes))
    spot = _around(np.full(len(scenes), court.RIM_SPOT), (0.5, _AT_RIM_FEET), 1.8, random)
    alone = _placed(scenes, slots, spot)
    path = alone.players[rows, :, slots]
    slowed = random.random((len(scenes), 1, 1)) * _WAITING_PACE
    alone.players[rows, :, slots] = path[:, :1] + (path - path[:, :1]) * slowed
    for defender in range(5, 10):
        his, away = alone.spots[:, defender], _around(spot, (_ALONE_FEET, 16), 1.5, random)
        alone = _placed(alone, defender, np.where(np.abs(his - spot) < _ALONE_FEET, away, his))
    return alone


def double_team(scenes: Scenes, random: np.random.Generator) -> Constraint:
    """The two nearest defenders get to a teammate who was alone at the rim."""
    rows, column = np.arange(len(scenes)), random.integers(1, 5, len(scenes))
    receiver = TEAMMATES[scenes.handler, column - 1]
    alone = doubled = alone_at_rim(scenes, receiver, random)
    spots = alone.spots
    for defender in 5 + np.abs(spots[:, 5:] - spots[rows, receiver, None]).argsort(axis=1).T[:2]:
        doubled = _placed(doubled, defender, _around(spots[rows, receiver], (1.5, 3.2), np.pi, random))
    feet_out = np.abs(spots[rows, scenes.handler] - court.RIM_SPOT)
    in_range = (feet_out > _ENTRY_PASS_FEET[0]) & (feet_out < _ENTRY_PASS_FEET[1])
    return Constraint(alone, doubled, column, in_range & ~(scenes.shot_clock < _TIME_TO_PASS_SECONDS))
