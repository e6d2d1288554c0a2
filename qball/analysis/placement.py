"""Where should he stand? The scene's value with one player at each spot that he could reach."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from qball import court
from qball.analysis.edits import moved, placed, spots_in
from qball.analysis.matchups import defenders_of, following, velocities_in
from qball.analysis.options import MEASURES, Measure, values_of
from qball.analysis.stepping import in_steps
from qball.errors import InputError
from qball.scene import Scene, Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

# A runner's velocity closes on a sprint exponentially (Fujimura and Sugihara's model of reach).
SPRINT_SPEED = 22.0  # ft/s
_GET_GOING_SECONDS = 0.7
REACH_SECONDS = 1.5  # a swing pass and the catch
MAX_REACH_SECONDS = 4.0  # by then he can be anywhere in the half court
_CELLS_TO_THE_EDGE = 15  # about 700 spots, however far he can go
_SHOULDERS_FEET = 2.0  # two players cannot stand closer


@dataclass(frozen=True)
class Placements:
    """A grid of spots, of which his own is one. Arrays are (rows, columns), by y and then x."""

    slot: int
    x: np.ndarray  # (columns,)
    y: np.ndarray  # (rows,)
    values: dict[Measure, np.ndarray]  # NaN out of his reach, or out of bounds
    unfamiliar: np.ndarray  # unlike anything in training
    taken: np.ndarray  # someone else stands there

    def best(self, measure: Measure = "expected_points") -> tuple[float, float, float] | None:
        """(x, y, value) of the best free, familiar spot: for a defender, that is the lowest."""
        values = np.where(self.unfamiliar | self.taken, np.nan, self.values[measure])
        if np.isnan(values).all():
            return None
        row, column = np.unravel_index(np.nanargmax(values if self.slot < 5 else -values), values.shape)
        return float(self.x[column]), float(self.y[row]), float(values[row, column])


def reach(scene: Scene, slot: int, seconds: float) -> tuple[complex, float]:
    """The centre and radius of the circle that he can be anywhere in, `seconds` from now."""
    now, velocity = spots_in(scene)[slot], complex(velocities_in(Scenes.of([scene]))[0, slot])
    velocity *= SPRINT_SPEED / max(abs(velocity), SPRINT_SPEED)
    coasting = _GET_GOING_SECONDS * (1 - np.exp(-seconds / _GET_GOING_SECONDS))
    return complex(now + velocity * coasting), float(SPRINT_SPEED * (seconds - coasting))


def placements(
    model: Model,
    scene: Scene,
    slot: int,
    seconds: float = REACH_SECONDS,
    pause: Callable[[], None] = lambda: None,
) -> Placements:
    """Each spot's value is that of `relocated(scene, slot, x, y)`. `pause` is called between steps."""
    if slot not in range(10):
        raise InputError(f"A player's slot is 0 to 9, the offense first, not {slot}.")
    if not 0 < seconds <= MAX_REACH_SECONDS:
        raise InputError(f"A player's reach is over more than 0 and at most {MAX_REACH_SECONDS:g} seconds.")
    ten, (centre, radius) = spots_in(scene), reach(scene, slot, seconds)
    cell = max(round(radius / _CELLS_TO_THE_EDGE, 2), 0.5)
    own, offset = ten[slot], centre - ten[slot]
    steps = np.arange(-_CELLS_TO_THE_EDGE - 1, _CELLS_TO_THE_EDGE + 2)
    x, y = (
        own.real + (steps + round(offset.real / cell)) * cell,
        own.imag + (steps + round(offset.imag / cell)) * cell,
    )
    x, y = x[(x >= 0) & (x <= court.LENGTH)], y[(y >= 0) & (y <= court.WIDTH)]
    grid = x + 1j * y[:, None]
    reachable = np.abs(grid - centre) <= radius

    spots = _with_him_at(ten, slot, grid[reachable])
    scenes = placed(Scenes.of([scene]), spots)
    values = {measure: np.full(grid.shape, np.nan) for measure in MEASURES}
    unfamiliar, taken = np.zeros(grid.shape, bool), np.zeros(grid.shape, bool)
    if len(scenes):
        scores = [model.score(step) for step in in_steps(scenes, pause)]
        for measure in MEASURES:
            values[measure][reachable] = np.concatenate([values_of(step, measure)[:, -1] for step in scores])
        strange = model.unfamiliar(scenes)
        unfamiliar[reachable] = strange.players[:, slot] | strange.scene
        others = np.delete(ten, [slot, *_follower(ten, slot)])
        taken = np.abs(grid[..., None] - others).min(axis=2) < _SHOULDERS_FEET
    return Placements(slot, x, y, values, unfamiliar, taken)


def relocated(scene: Scene, slot: int, x: float, y: float) -> Scene:
    """The scene with him at a spot, and, if he attacks, with his man following."""
    ten = spots_in(scene)
    spots = _with_him_at(ten, slot, np.array([complex(x, y)]))[0]
    for each in (slot, *_follower(ten, slot)):
        scene = moved(scene, each, round(spots[each].real, 3), round(spots[each].imag, 3))
    return scene


def _follower(ten: np.ndarray, slot: int) -> list[int]:
    return [int(defenders_of(ten)[slot])] if slot < 5 else []


def _with_him_at(ten: np.ndarray, slot: int, his: np.ndarray) -> np.ndarray:
    """(10,) and (n,) -> (n, 10)."""
    spots = np.tile(ten, (len(his), 1))
    spots[:, slot] = his
    for man in _follower(ten, slot):
        spots[:, man] = following(ten[man], ten[slot], his)
    return spots
