"""What no network may overrule: players stay on the court, within a sprint, and out of each other's way.

Spots are complex numbers, and every move is taken to be straight and steady.
"""

import numpy as np

from qball import court
from qball.arrays import capped
from qball.game import NOBODY
from qball.league import SPRINT_SPEED
from qball.plays.ball import segment_distance

BODY_FEET = 1.5  # between two chests in contact
_LINE_FEET = 0.3  # how near the boundary a player goes
_STEP_IN_SPEED = 9.0  # ft/s, at least, for a player who is out of bounds
_SPARE_FEET = 0.03  # each push goes this much further than it must, so that a crowd settles
_HANDLER_GIVE = 0.15  # of what another player gives way
_ROUNDS = 10
_FIRST, _SECOND = np.triu_indices(10, 1)
_IS_FIRST, _IS_SECOND = (np.eye(10, dtype=np.float32)[members] for members in (_FIRST, _SECOND))


def limited(
    before: np.ndarray,
    wanted: np.ndarray,
    free: np.ndarray,
    seconds: float,
    handler: np.ndarray | int = NOBODY,
) -> np.ndarray:
    """(b, 10) the legal spots nearest to `wanted`, `seconds` after `before`.

    Only `free` players give way, and the `handler` (b,) hardly does, or contact would stop most drives.
    """
    give = free * np.where(np.arange(10) == np.reshape(handler, (-1, 1)), _HANDLER_GIVE, 1)
    after = np.where(free, _reachable(before, wanted, seconds), wanted)
    rows = np.arange(len(after))
    for attempt in range(2 * _ROUNDS):
        colliding = _collisions(before[rows], after[rows], free[rows], seconds)
        crowded = colliding.any(axis=1)
        rows, colliding = rows[crowded], colliding[crowded]
        if not len(rows):
            break
        start, end, movable = before[rows], after[rows], free[rows]
        if attempt < _ROUNDS:
            end = _reachable(start, end + _pushes(start, end, give[rows], colliding, seconds), seconds)
        else:  # a pile-up that pushing did not clear: those in it stand still
            stuck = colliding & movable[:, _FIRST] & movable[:, _SECOND]
            end = np.where(stuck @ (_IS_FIRST + _IS_SECOND) > 0, start, end)
        after[rows] = np.where(movable, end, after[rows])
    return after


def closest_approach(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """(..., 10) twice -> (..., 45) the least distance between each two players on the way."""
    start, end = _offsets(before), _offsets(after)
    return segment_distance(-start, end - start)


def _offsets(spots: np.ndarray) -> np.ndarray:
    return spots[..., _FIRST] - spots[..., _SECOND]


def _reachable(before: np.ndarray, wanted: np.ndarray, seconds: float) -> np.ndarray:
    margin = np.minimum(court.feet_inside(before) + _STEP_IN_SPEED * seconds, _LINE_FEET)
    x, y = wanted.real.clip(margin, court.LENGTH - margin), wanted.imag.clip(margin, court.WIDTH - margin)
    return before + capped(x + 1j * y - before, SPRINT_SPEED * seconds)


def _room(apart: np.ndarray, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """The feet that a pair must keep on the way, and at its end. Two who start too close step apart."""
    return np.minimum(apart, BODY_FEET), np.minimum(apart + _STEP_IN_SPEED * seconds / 3, BODY_FEET)


def _collisions(before: np.ndarray, after: np.ndarray, free: np.ndarray, seconds: float) -> np.ndarray:
    on_the_way, at_the_end = _room(np.abs(_offsets(before)), seconds)
    close = (closest_approach(before, after) < on_the_way - 1e-3) | (
        np.abs(_offsets(after)) < at_the_end - 1e-3
    )
    return close & (free[:, _FIRST] | free[:, _SECOND])


def _pushes(
    before: np.ndarray, after: np.ndarray, give: np.ndarray, colliding: np.ndarray, seconds: float
) -> np.ndarray:
    """(b, 10) the least change of each colliding pair's ends that lets them brush past each other.

    Seen from one player, the other must end beyond a tangent to his body that the start is also beyond.
    """
    row, pair = np.nonzero(colliding)
    first, second = _FIRST[pair], _SECOND[pair]
    start, end = before[row, first] - before[row, second], after[row, first] - after[row, second]
    apart = np.maximum(np.abs(start), 1e-6)
    on_the_way, at_the_end = _room(apart, seconds)
    widest = np.arccos(on_the_way / apart)
    normal = np.exp(1j * (np.angle(start) + np.angle(end * start.conj()).clip(-widest, widest)))
    push = normal * (at_the_end + _SPARE_FEET - (end * normal.conj()).real)
    push /= give[row, first] + give[row, second]
    pushes = np.zeros_like(after)
    np.add.at(pushes, (row, first), push)
    np.add.at(pushes, (row, second), -push)
    return pushes * give
