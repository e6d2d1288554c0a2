"""A frame in 27 bytes, so that a season's can be held and searched, and the distance between two of them."""

import numpy as np
import pyarrow as pa

from qball import court
from qball.matchups import HANDLER_WEIGHT, pairing_costs
from qball.scene import TEAMMATES, Scenes

_STEPS_A_FOOT = 2
_CENTRE = np.array([court.HALF_COURT, court.WIDTH / 2], np.float32)  # a byte then reaches 63 ft each way
_UNKNOWN = -128
_WIDTH = 21  # nine players, the handler's last step, and the shot clock
_FEET_A_SECOND = 0.5  # two seconds of shot clock count as one player a foot away
_WEIGHTS = HANDLER_WEIGHT + 9
_NEAREST_HANDLERS = 20_000  # frames whose other nine players are compared
_MATCHED = 1500  # and of those, the frames whose players are paired off exactly


def situation_columns(scenes: Scenes) -> dict[str, np.ndarray | pa.Array]:
    """`x` and `y` of the handler, `others` (all the rest that is compared) and `game_clock`."""
    handler, others = _encoded(scenes)
    packed = pa.Array.from_buffers(pa.binary(_WIDTH), len(scenes), [None, pa.py_buffer(others.tobytes())])
    x, y = handler.T.copy()
    return {"x": x, "y": y, "others": packed, "game_clock": scenes.game_clock}


def nearest(
    scenes: Scenes, situations: pa.Table, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The rows most like the one scene in `scenes`, nearest first, and their distances in feet a player.

    Teammates are paired with teammates and defenders with defenders, whichever way is nearest, so that their
    order does not count. A sum of nearest neighbours is a lower bound of that, and prunes the search first.
    `among` marks the rows to search, by default all.
    """
    (spot,), (own,) = _encoded(scenes)
    x, y = (situations[name].to_numpy().astype(np.float32) for name in "xy")
    squares = (x - spot[0]) ** 2 + (y - spot[1]) ** 2
    if among is None:
        rows = np.sort(least(squares, _NEAREST_HANDLERS))
    else:
        rows = np.sort(np.flatnonzero(among)[least(squares[among], _NEAREST_HANDLERS)])
    others = _others(situations, rows)

    gaps = np.where((others == _UNKNOWN) | (own == _UNKNOWN), 0, others.astype(np.float32) - own)
    fixed = HANDLER_WEIGHT * np.sqrt(squares[rows]) + np.hypot(gaps[:, 18], gaps[:, 19])
    fixed += np.abs(gaps[:, 20]) * _FEET_A_SECOND
    theirs, ours = (spots[..., :18].astype(np.float32).view(np.complex64) for spots in (others, own))
    groups = [np.abs(theirs[:, group, None] - ours[group]) for group in (slice(0, 4), slice(4, 9))]
    lower_bound = fixed + sum(
        np.maximum(g.min(axis=1).sum(axis=1), g.min(axis=2).sum(axis=1)) for g in groups
    )
    kept = least(lower_bound, _MATCHED)
    distances = fixed[kept] + sum(pairing_costs(group[kept]).min(axis=1) for group in groups)
    order = np.argsort(distances, kind="stable")
    return rows[kept][order], distances[order] / (_STEPS_A_FOOT * _WEIGHTS)


def handler_spots(situations: pa.Table) -> np.ndarray:
    """(n,) complex feet."""
    return _spots(np.column_stack([situations[name].to_numpy() for name in "xy"]))[:, 0]


def teammate_spots(situations: pa.Table, rows: np.ndarray) -> np.ndarray:
    """(len(rows), 4) complex feet. `rows` must rise."""
    return _spots(_others(situations, rows)[:, :8])


def _spots(steps: np.ndarray) -> np.ndarray:
    spots = np.multiply(steps, np.float32(1 / _STEPS_A_FOOT)).view(np.complex64)
    spots += _CENTRE.view(np.complex64)  # in place: a season has four million
    return spots


def _others(situations: pa.Table, rows: np.ndarray) -> np.ndarray:
    """(len(rows), `_WIDTH`) int8. `rows` must rise."""
    chosen = np.zeros(len(situations), bool)
    chosen[rows] = True
    packed = situations["others"].filter(pa.array(chosen)).combine_chunks()
    return np.frombuffer(packed.buffers()[1] or b"", np.int8)[: len(rows) * _WIDTH].reshape(-1, _WIDTH)


def _encoded(scenes: Scenes) -> tuple[np.ndarray, np.ndarray]:
    """(b, 2) the handler, and (b, `_WIDTH`) the rest, as int8."""
    rows, now = np.arange(len(scenes)), scenes.players[:, 0] - _CENTRE
    step = scenes.handler_xy - scenes.players[rows, 1, scenes.handler]
    teammates = now[rows[:, None], TEAMMATES[scenes.handler]]
    parts = [now[rows, scenes.handler], teammates.reshape(-1, 8), now[:, 5:].reshape(-1, 10), step]
    steps = np.clip(np.rint(np.column_stack([*parts, scenes.shot_clock]) * _STEPS_A_FOOT), -127, 127)
    encoded = np.nan_to_num(steps, nan=_UNKNOWN).astype(np.int8)
    return encoded[:, :2], encoded[:, 2:]


def least(values: np.ndarray, count: int) -> np.ndarray:
    """Where the `count` smallest are, in no order."""
    return np.arange(len(values)) if len(values) <= count else np.argpartition(values, count)[:count]
