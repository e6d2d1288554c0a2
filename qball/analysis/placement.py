"""The placement map: the scene's value with one player at each spot that he could reach.

An attacker runs to each spot and the defense answers, as with React. Nobody answers a defender.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from qball import court
from qball.analysis.edits import moved, placed, spots_in
from qball.analysis.options import MEASURES, Measure, values_of
from qball.analysis.react import ROUNDING_FEET, SHOULDERS_FEET, reacted_scenes, reaction, with_room
from qball.analysis.stepping import score_in_steps
from qball.edited_scene import EditedScene
from qball.errors import InputError
from qball.league import SPRINT_SPEED
from qball.matchups import velocities_in
from qball.scene import Scene, Scenes
from qball.scores import Scores

if TYPE_CHECKING:
    from qball.models.model import Model

# A runner's velocity closes on a sprint exponentially (Fujimura and Sugihara's model of reach).
_GET_GOING_SECONDS = 0.7
REACH_SECONDS = 1.5  # a swing pass and the catch
MAX_REACH_SECONDS = 4.0  # by then he can be anywhere in the half court
_CELLS_TO_THE_EDGE = 15  # about 700 spots, however far he can go
LINE_FEET = 1.0  # a man who is nearer a line may have a foot on it
_IN_THE_PLAY_FEET = 30.0  # from the rim. Further out he takes no part, whatever the map says
_CORNER_Y = (court.RIM[1] - court.CORNER_OFFSET) / 2  # midway between the sideline and the arc
# The critics share the shot and next-action models, so a smaller gain is never called, even if they agree.
LEAST_GAIN = 0.02
_CRITIC_SPREADS = 3.0  # not two: there are few critics, and the best of hundreds of spots is biased upward
_STEP_FEET = 1.0  # a defender who answers by less is still where he chose to stand
_ROUGH_QUANTILE = 0.9


@dataclass(frozen=True)
class Placements:
    """A grid of spots, of which his own is one. Its arrays are (rows, columns), by y and then x."""

    slot: int
    x: np.ndarray  # (columns,)
    y: np.ndarray  # (rows,)
    values: dict[Measure, np.ndarray]  # NaN out of his reach, or out of bounds
    out_of_distribution: np.ndarray  # unlike anything in training
    own: dict[Measure, tuple[float, float, float]]  # (x, y, value) as he stands
    better: dict[Measure, tuple[float, float, float]]  # the best spot, for each measure that clearly has one
    has_choices: bool  # some spot within his reach is allowed and in distribution

    def best(self, measure: Measure = "expected_points") -> tuple[float, float, float] | None:
        """(x, y, value) of where he should be: where he is, unless somewhere is clearly better.

        For a defender that is the lowest value. None if he can reach no spot that is like real play, or
        would be left out of bounds.
        """
        x, y, value = self.better.get(measure, self.own[measure])
        in_bounds = 0 <= x <= court.LENGTH and 0 <= y <= court.WIDTH
        return (x, y, value) if self.has_choices and in_bounds else None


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
    motion: bool = True,
    original: Scene | None = None,
) -> Placements:
    """Each spot's value is that of the scene that `sent_to` shows. `pause` is called between steps.

    With React on, give the `original` of which `scene` is an edit.
    """
    if slot not in range(10):
        raise InputError(f"A player's slot is 0 to 9, the offense first, not {slot}.")
    if not 0 < seconds <= MAX_REACH_SECONDS:
        raise InputError(f"A player's reach is over more than 0 and at most {MAX_REACH_SECONDS:g} seconds.")
    edited, scene = scene, (original and reaction(model, original, scene)) or scene
    ten, (centre, radius) = spots_in(scene), reach(scene, slot, seconds)
    cell = max(round(radius / _CELLS_TO_THE_EDGE, 2), 0.5)
    own, offset = ten[slot], centre - ten[slot]
    steps = np.arange(-_CELLS_TO_THE_EDGE - 1, _CELLS_TO_THE_EDGE + 2)
    x = own.real + (steps + round(offset.real / cell)) * cell
    y = own.imag + (steps + round(offset.imag / cell)) * cell
    x, y = x[(x >= 0) & (x <= court.LENGTH)], y[(y >= 0) & (y <= court.WIDTH)]
    grid = x + 1j * y[:, None]
    reachable = np.abs(grid - centre) <= radius

    # A grid can step right over the narrow corners, so their middles are tried too.
    corners = (x[x < court.CORNER_END_X, None] + 1j * np.array([_CORNER_Y, court.WIDTH - _CORNER_Y])).ravel()
    his = np.r_[grid[reachable], corners[np.abs(corners - centre) <= radius]]
    if slot < 5:
        tried = reacted_scenes(
            model, original or edited, edited, _with_him_at(spots_in(edited), slot, his), pause
        )
    else:
        tried = placed(Scenes.of([scene]), _with_him_at(ten, slot, his))
    # Row 0 is the scene as it is. Row 1 has him there too, with the room that any run gives him.
    room = np.where((np.arange(10) == slot) & (slot < 5), SHOULDERS_FEET, 0) * np.ones((1, 10, 1))
    staying = placed(Scenes.of([scene]), np.vstack([ten, with_room(ten[None], room)]))
    scenes, on_grid = Scenes.join([staying, tried]), slice(2, 2 + reachable.sum())
    spots = scenes.spots.astype(complex)
    spots[:, slot] = np.r_[own, own, his]
    scores = score_in_steps(lambda step: model.score(step, motion), scenes, pause)
    unusual = model.out_of_distribution(scenes)
    unusual_rows = unusual.players[:, slot] | unusual.scene
    choices = _allowed(spots, slot) & ~unusual_rows & (spots[:, slot] != own)

    out_of_distribution = np.zeros(grid.shape, bool)
    out_of_distribution[reachable] = unusual_rows[on_grid]
    values, own_spot, better = {}, {}, {}
    for measure in MEASURES:
        worth = values_of(scores, measure)[:, -1]
        values[measure] = np.full(grid.shape, np.nan)
        values[measure][reachable] = worth[on_grid]
        own_spot[measure] = own.real, own.imag, float(worth[0])
        gains = worth if slot < 5 else -worth
        gains = gains - gains[:2].max()
        clear = choices & (gains > _noise(scores, values[measure]))
        if clear.any():
            row = np.where(clear, gains, -np.inf).argmax()
            better[measure] = float(spots[row, slot].real), float(spots[row, slot].imag), float(worth[row])
    return Placements(slot, x, y, values, out_of_distribution, own_spot, better, bool(choices.any()))


def _noise(scores: Scores, grid_values: np.ndarray) -> np.ndarray:
    """(n,) the gain over row 0 that each spot must pass. A model with no skill has no gain large enough."""
    critics = np.einsum("bco,bo->bc", scores.resampled_points, scores.probability)
    spread = (critics - critics[0]).std(axis=1, ddof=1)
    noise = np.maximum(LEAST_GAIN, _CRITIC_SPREADS * spread + roughness(grid_values))
    return np.where(scores.trusted[0], noise, np.inf)


def roughness(values: np.ndarray) -> float:
    """The map's noise: a high quantile of the gaps between each cell and the mean of its four neighbours."""
    neighbours = (values[2:, 1:-1] + values[:-2, 1:-1] + values[1:-1, 2:] + values[1:-1, :-2]) / 4
    bumps = np.abs(values[1:-1, 1:-1] - neighbours)
    bumps = bumps[np.isfinite(bumps)]
    return float(np.quantile(bumps, _ROUGH_QUANTILE)) if bumps.size else 0.0


def _allowed(spots: np.ndarray, slot: int) -> np.ndarray:
    """(n, 10) -> (n,) where a coach could send him. Row 0 is where everyone stands now."""
    his = spots[:, slot]
    allowed = np.abs(court.beyond_arc(court.xy_of(his))) >= LINE_FEET + ROUNDING_FEET
    allowed &= np.abs(his.real - court.HALF_COURT) >= LINE_FEET + ROUNDING_FEET
    if slot < 5:
        allowed &= np.abs(his - court.RIM_SPOT) <= max(_IN_THE_PLAY_FEET, abs(his[0] - court.RIM_SPOT))
    movers = (np.abs(spots - spots[0]) > _STEP_FEET) | (np.arange(10) == slot)
    gaps = np.abs(spots[:, :, None] - spots[:, None]) + np.diag(np.full(10, np.inf))
    has_room = gaps.min(axis=2) >= SHOULDERS_FEET + ROUNDING_FEET / 2
    is_inside = court.feet_inside(spots) >= LINE_FEET + ROUNDING_FEET
    return allowed & ((has_room & is_inside) | ~movers).all(axis=1)


def sent_to(model: Model, case: EditedScene, slot: int, x: float, y: float) -> EditedScene:
    """With him at a spot of the map, and the defense as the map had it.

    For an attacker that takes React. It is turned on, unless it would also answer earlier drags: then the
    answer to this one is made an edit.
    """
    there = moved(case.edited, slot, round(x, 3), round(y, 3))
    if slot >= 5 or case.react or not case.is_edited:
        return replace(case, edited=there, react=case.react or slot < 5)
    return replace(case, edited=reaction(model, case.edited, there) or there)


def _with_him_at(ten: np.ndarray, slot: int, his: np.ndarray) -> np.ndarray:
    """(10,) and (n,) -> (n, 10)."""
    spots = np.tile(ten, (len(his), 1))
    spots[:, slot] = his
    return spots
