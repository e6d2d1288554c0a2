"""Smooth maps from a model's coarse tables, and the places on them in a coach's words.

A map is an (x, y) array of half-foot cells over the first `DEPTH` feet of the attacked half.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from qball import court
from qball.analysis.wording import numbered

DEPTH = 38.0  # feet; little happens beyond it, and cropping there lets the map be drawn larger
CELL_FEET = 0.5
SMOOTHING_FEET = 1.7  # about a knot of the model's tables, and less than a stride
X = np.arange(CELL_FEET / 2, DEPTH, CELL_FEET)
Y = np.arange(CELL_FEET / 2, court.WIDTH, CELL_FEET)
SPOTS = np.stack(np.meshgrid(X, Y, indexing="ij"), axis=-1)

_SECOND_PLACE_SHARE = 0.6  # of the best place's strength: any weaker, and a name leaves it out
_MIRROR_SHARE = 0.5  # likewise for the same place on the other side
_RING_SHARE = 0.25  # and for most of a ring of places, which is then named as one
_RINGS = {
    "whole arc": ("corner three", "wing three", "top of the arc"),
    "whole mid-range": ("baseline", "mid-range", "elbow", "free-throw line"),
}
_BANDS = {
    "three-point line": (*_RINGS["whole arc"], "deep wing", "deep top"),
    "mid-range": _RINGS["whole mid-range"],
    "lane and rim": ("lane", "rim"),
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
    """Values as shares of their peak; a map of zeros stays zero."""
    return values / max(float(np.abs(values).max()), 1e-9)


def above_floor(surface: np.ndarray) -> np.ndarray:
    """A map minus its floor, the level of its lowest third. A stack of maps shares the lowest floor."""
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
        (Place("low post", "low posts"), wide > 5),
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


def cells_at(xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(..., 2) feet -> the index into a map of each spot's nearest cell."""
    return np.abs(X - xy[..., :1]).argmin(axis=-1), np.abs(Y - xy[..., 1:]).argmin(axis=-1)


def _place_index(xy: np.ndarray) -> np.ndarray:
    return _places()[1][cells_at(xy)]


def _strengths(surface: np.ndarray) -> np.ndarray:
    """How much of each place is hot. Dividing by the root of its area stops a large one winning on size."""
    _, cells = _places()
    heat = highlights(surface) ** 3
    return np.bincount(cells.ravel(), heat.ravel()) / np.sqrt(np.bincount(cells.ravel()))


def order_key(surface: np.ndarray) -> tuple[bool, int]:
    """Sorts maps from the arc in, left before right and the deep ones last, however a model lists them."""
    index = int(_strengths(surface).argmax())
    return "deep" in _places()[0][index].one, index


@dataclass(frozen=True)
class Region:
    """One place, or several that are named together."""

    name: str
    places: tuple[Place, ...]

    def holds(self, xy: np.ndarray) -> np.ndarray:
        """(..., 2) -> (...,) which of these spots are in it."""
        places, _ = _places()
        inside = np.array([place in self.places for place in places])
        return inside[_place_index(xy)] & (xy[..., 0] < DEPTH)


def region_at(x: float, y: float) -> Region:
    return regions()[_place_index(np.array([x, y]))]


def regions() -> list[Region]:
    """Every place; the two sides together of each that has them; and the broad bands of the court."""
    places, _ = _places()
    pairs = {place.both: tuple(p for p in places if p.both == place.both) for place in places if place.both}
    bands = {name: tuple(p for p in places if p.one in kinds) for name, kinds in _BANDS.items()}
    return [Region(p.name, (p,)) for p in places] + [Region(*each) for each in (pairs | bands).items()]


def _hot_regions(strengths: dict[Place, float]) -> list[tuple[Region, float]]:
    """Every place, hottest first, with its share of the hottest's strength. Matching sides are one."""
    found: dict[str, tuple[Region, float]] = {}
    for place in sorted(strengths, key=lambda place: -strengths[place]):
        hotter, strength = found.setdefault(place.one, (Region(place.name, (place,)), strengths[place]))
        if place not in hotter.places and strengths[place] >= _MIRROR_SHARE * strength:
            found[place.one] = Region(place.both, (*hotter.places, place)), strength
    return list(found.values())


def hot_region(surface: np.ndarray, places: Literal[1, 2] | None = None) -> Region:
    """Where a map is hot. By default a close second place is named too."""
    strengths = dict(zip(_places()[0], shares(_strengths(surface)).tolist(), strict=True))
    if np.ptp(surface) < 1e-6:
        return Region("whole court", tuple(strengths))
    for name, kinds in _RINGS.items():
        ring = tuple(place for place in strengths if place.one in kinds)
        if places != 2 and np.quantile([strengths[place] for place in ring], 0.25) >= _RING_SHARE:
            return Region(name, ring)
    (first, _), (second, share) = _hot_regions(strengths)[:2]
    if places == 1 or (places is None and share < _SECOND_PLACE_SHARE):
        return first
    side = first.name.partition(" ")[0]  # said once, as in "left wing three and elbow"
    other = second.name.removeprefix(f"{side} ") if side in ("left", "right") else second.name
    return Region(f"{first.name} and {other}", first.places + second.places)


def where(surface: np.ndarray, places: Literal[1, 2] | None = None) -> str:
    """The name of `hot_region`, as in "left corner three"."""
    return hot_region(surface, places).name


def distinct_regions(surfaces: Sequence[np.ndarray] | np.ndarray) -> list[Region]:
    """Each map's region, named as a title: with a second place, and then a number, where two are the same."""
    plain = [where(surface) for surface in surfaces]
    found = [
        hot_region(s, 2 if plain.count(name) > 1 else None) for name, s in zip(plain, surfaces, strict=True)
    ]
    titles = numbered([region.name.capitalize() for region in found])
    return [Region(title, region.places) for title, region in zip(titles, found, strict=True)]
