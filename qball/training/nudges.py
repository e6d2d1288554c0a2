"""Pairs of scenes that differ by one defender's move, whose effect any coach knows.

Recorded play confounds these: a defender is close *because* a shot is coming. Training penalises a model that
gets the direction wrong, which is what makes a drag mean what it shows.
"""

from dataclasses import dataclass, replace

import numpy as np

from qball import court
from qball.scene import TEAMMATES, Scenes

_JUMP_SHOT_FEET = (12.0, 28.0)
_CLEAR_OF_LANE_FEET = 3.0
_AT_RIM_FEET = 5.0
_ALONE_FEET = 8.0
_WAITING_PACE = 0.25  # at most, of the pace that he really had
_ENTRY_PASS_FEET = (12.0, 32.0)
_TIME_TO_PASS_SECONDS = 3.0


@dataclass(frozen=True)
class Nudge:
    """The defender hinders option `column` more in `after` than in `before`, in each row that `applies`."""

    before: Scenes
    after: Scenes
    column: np.ndarray
    applies: np.ndarray

    def __add__(self, other: "Nudge") -> "Nudge":
        return Nudge(
            Scenes.join([self.before, other.before]),
            Scenes.join([self.after, other.after]),
            np.concatenate([self.column, other.column]),
            np.concatenate([self.applies, other.applies]),
        )


def _spots(scenes: Scenes) -> np.ndarray:
    return scenes.players[:, 0, :, 0] + 1j * scenes.players[:, 0, :, 1]


def _placed(scenes: Scenes, slots: np.ndarray, spots: np.ndarray) -> Scenes:
    rows = np.arange(len(scenes))
    shift = spots - _spots(scenes)[rows, slots]
    players = scenes.players.copy()
    players[rows, :, slots] += np.column_stack([shift.real, shift.imag])[:, None]
    return replace(scenes, players=players)


def closeout(scenes: Scenes, random: np.random.Generator) -> Nudge:
    """The nearest defender comes at a jump shooter, from the side of the rim."""
    spots, count = _spots(scenes), len(scenes)
    handler = spots[np.arange(count), scenes.handler]
    defender = 5 + np.abs(spots[:, 5:] - handler[:, None]).argmin(axis=1)
    to_rim = complex(*court.RIM) - handler
    direction = np.exp(1j * (np.angle(to_rim) + random.normal(0, 0.35, count)))
    near = random.uniform(1.5, 8, count)
    far = near + random.uniform(1.5, 6, count)
    return Nudge(
        _placed(scenes, defender, handler + far * direction),
        _placed(scenes, defender, handler + near * direction),
        np.zeros(count, np.int64),
        (np.abs(to_rim) > _JUMP_SHOT_FEET[0]) & (np.abs(to_rim) < _JUMP_SHOT_FEET[1]),
    )


def into_lane(scenes: Scenes, random: np.random.Generator) -> Nudge:
    """A defender who is nearest to neither end of a pass steps into its lane."""
    spots, count = _spots(scenes), len(scenes)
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
    return Nudge(scenes, after, column, free.any(axis=1) & (np.abs(lane) > 8))


def double_team(scenes: Scenes, random: np.random.Generator) -> Nudge:
    """Two defenders get to a teammate who was waiting alone at the rim. Real play has too few such men."""
    count, rim = len(scenes), complex(*court.RIM)
    rows, column = np.arange(count), random.integers(1, 5, count)
    receiver = TEAMMATES[scenes.handler, column - 1]

    def around(centre: np.ndarray | complex, nearest: float, farthest: float, widest: float) -> np.ndarray:
        feet = random.uniform(nearest, farthest, count)
        return centre + feet * np.exp(1j * random.uniform(-widest, widest, count))

    spot = around(rim, 0.5, _AT_RIM_FEET, 1.8)
    alone = _placed(scenes, receiver, spot)
    path = alone.players[rows, :, receiver]
    slowed = random.random((count, 1, 1)) * _WAITING_PACE
    alone.players[rows, :, receiver] = path[:, :1] + (path - path[:, :1]) * slowed
    nearest = 5 + np.abs(_spots(alone)[:, 5:] - spot[:, None]).argsort(axis=1)
    for defender in nearest.T:
        his, away = _spots(alone)[rows, defender], around(spot, _ALONE_FEET, 18, 1.5)
        alone = _placed(alone, defender, np.where(np.abs(his - spot) < _ALONE_FEET, away, his))
    doubled = alone
    for defender in nearest.T[:2]:
        doubled = _placed(doubled, defender, around(spot, 1.5, 3.2, np.pi))
    feet_out = np.abs(_spots(scenes)[rows, scenes.handler] - rim)
    in_range = (feet_out > _ENTRY_PASS_FEET[0]) & (feet_out < _ENTRY_PASS_FEET[1])
    return Nudge(alone, doubled, column, in_range & ~(scenes.shot_clock < _TIME_TO_PASS_SECONDS))
