"""Smooth maps from a model's coarse tables, and the places on them in a coach's words.

A map is an (x, y) array of half-foot cells over the first `DEPTH` feet of the attacked half.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from qball import court
from qball.analysis.wording import numbered

DEPTH = 38.0  # little happens beyond it, and the rest is drawn larger for the cut
CELL_FEET = 0.5
SMOOTHING_FEET = 1.7  # about a knot of the model's tables, and less than a stride
X = np.arange(CELL_FEET / 2, DEPTH, CELL_FEET)
Y = np.arange(CELL_FEET / 2, court.WIDTH, CELL_FEET)
SPOTS = np.stack(np.meshgrid(X, Y, indexing="ij"), axis=-1)

_SECOND_PLACE_SHARE = 0.7  # of the best place's strength: any weaker, and a name leaves it out
_MIRROR_SHARE = 0.5  # likewise for the same place on the other side
_RING_SHARE = 0.25  # and for most of a ring of places, which is then named as one
_RINGS = {
    "whole arc": ("corner three", "wing three", "top of the arc"),
    "whole mid-range": ("baseline", "mid-range", "elbow", "free-throw line"),
}


def blend(knots: np.ndarray, points: np.ndarray, spread: float) -> np.ndarray:
    """(points, knots) Gaussian weights, whose standard deviation `spread` is in the knots' own unit."""
    weights = np.exp(-0.5 * ((points[:, None] - knots) / spread) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)


def resampled(
    table: np.ndarray, x_knots: np.ndarray, y_knots: np.ndarray, spread: float = SMOOTHING_FEET
) -> np.ndarray:
    """(..., x knots, y knots) -> (..., X, Y)."""
    return blend(x_knots, X, spread) @ table @ blend(y_knots, Y, spread).T


def shares(values: np.ndarray) -> np.ndarray:
    """Values as shares of their peak; a map of nothing stays nothing."""
    return values / max(float(np.abs(values).max()), 1e-9)


def above_floor(surface: np.ndarray) -> np.ndarray:
    """A map less the level of its quietest third, which says nothing of where. A stack loses the lowest."""
    return np.maximum(surface - np.quantile(surface, 1 / 3, axis=(-2, -1)).min(), 0)


def highlights(surface: np.ndarray) -> np.ndarray:
    """0 to 1, from the map's floor up to its peak."""
    return shares(above_floor(surface))


@dataclass(frozen=True)
class Place:
    one: str
    both: str = ""  # for a place that each side has
    side: str = ""

    @property
    def name(self) -> str:
        return f"{self.side} {self.one}".strip().replace(f"{self.side} deep", f"deep {self.side}")


@cache
def _places() -> tuple[list[Place], np.ndarray]:
    """The places from the outside in and from left to right, and each cell's index among them."""
    x, wide, feet = SPOTS[..., 0], np.abs(SPOTS[..., 1] - court.RIM[1]), court.rim_distance(SPOTS)
    three = court.beyond_arc(SPOTS) > -0.5
    angle = np.degrees(np.arctan2(wide, x - court.RIM[0]))
    # A cell belongs to the first that holds it.
    regions = [
        (Place("deep wing", "deep wings"), (feet > 29) & (angle > 16)),
        (Place("deep top"), feet > 29),
        (Place("corner three", "corner threes"), three & (x < court.CORNER_END_X)),
        (Place("wing three", "wing threes"), three & (angle > 22)),
        (Place("top of the arc"), three),
        (Place("baseline", "baselines"), (feet > 12) & (x < 11)),
        (Place("mid-range", "mid-range wings"), (feet > 13) & (wide > 11.5)),
        (Place("elbow", "elbows"), (x > 14.5) & (wide > 4)),
        (Place("free-throw line"), x > 15.5),
        (Place("low post", "low posts"), wide > 4.5),
        (Place("lane"), x > 9),
        (Place("rim"), x > 0),
    ]
    places, masks = [], []
    left = SPOTS[..., 1] > court.RIM[1]
    for place, cells in regions:
        sides = {"left": left, "right": ~left} if place.both else {"": True}
        for side, half in sides.items():
            places.append(Place(place.one, place.both, side))
            masks.append(cells & half)
    return places, np.argmax(masks, axis=0)


def place_at(x: float, y: float) -> str:
    places, cells = _places()
    return places[cells[np.abs(X - x).argmin(), np.abs(Y - y).argmin()]].name


def _strengths(surface: np.ndarray) -> np.ndarray:
    """How much of each place is hot. Dividing by the root of its area stops a large one winning on size."""
    _, cells = _places()
    heat = highlights(surface) ** 3
    return np.bincount(cells.ravel(), heat.ravel()) / np.sqrt(np.bincount(cells.ravel()))


def order_key(surface: np.ndarray) -> tuple[bool, int]:
    """Sorts maps from the arc in, left before right and the deep ones last, however a model lists them."""
    index = int(_strengths(surface).argmax())
    return "deep" in _places()[0][index].one, index


def _hot_places(surface: np.ndarray) -> list[tuple[str, float]]:
    """Every place, hottest first, with its share of the hottest's strength. Matching sides are one."""
    places, strengths = _places()[0], shares(_strengths(surface))
    found: dict[str, tuple[str, float]] = {}
    for index in np.argsort(-strengths, kind="stable"):
        place = places[index]
        if place.one not in found:
            found[place.one] = place.name, float(strengths[index])
        elif strengths[index] >= _MIRROR_SHARE * found[place.one][1]:
            found[place.one] = place.both, found[place.one][1]
    return list(found.values())


def where(surface: np.ndarray, places: Literal[1, 2] | None = None) -> str:
    """Where a map is hot, as in "left corner three". By default a close second is named too."""
    if np.ptp(surface) < 1e-6:
        return "whole court"
    strengths = dict(zip(_places()[0], shares(_strengths(surface)), strict=True))
    for name, ring in _RINGS.items():
        if (
            places != 2
            and np.quantile([s for p, s in strengths.items() if p.one in ring], 0.25) >= _RING_SHARE
        ):
            return name
    (first, _), (second, share) = _hot_places(surface)[:2]
    if places == 1 or (places is None and share < _SECOND_PLACE_SHARE):
        return first
    side = first.partition(" ")[0]  # said once, as in "left wing three and elbow"
    return f"{first} and {second.removeprefix(f'{side} ') if side in ('left', 'right') else second}"


def distinct_names(surfaces: Sequence[np.ndarray] | np.ndarray) -> list[str]:
    """A title for each map, with a second place, and then a number, where two would be the same."""
    plain = [where(surface) for surface in surfaces]
    names = [name if plain.count(name) == 1 else where(s, 2) for name, s in zip(plain, surfaces, strict=True)]
    return numbered([name.capitalize() for name in names])
