"""The attacked half cut into ninety zones, and what the training games hold in each.

These counts are the evidence behind the factor maps. No network reads them.
"""

from __future__ import annotations

import zlib
from functools import cache, cached_property

import msgspec
import numpy as np

from qball import court

# Feet from the rim, and degrees between neighbours. Zones are about 4.5 ft across, and larger far out.
# Bundles count by these zones and bins, so a change to either needs a new bundle format.
_RING_FEET = (6.5, 10.5, 14.5, 18, 21.3, 25, 29.5, 34.5, 44)
_RING_DEGREES = (45, 26, 19, 15, 12.2, 12, 13, 14, 25)
HELD_EDGES = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 5, 7])  # seconds with the ball; the last bin has no end
_EDGE_FEET = 1.5  # no centre is nearer the boundary: this is the middle of the corner's strip


@cache
def zone_centres() -> np.ndarray:
    """(zones, 2) in feet: the rim, then rings around it. Left and right are alike."""
    centres = [np.array([court.RIM])]
    for feet, degrees in zip(_RING_FEET, _RING_DEGREES, strict=True):
        steps = int(100 // degrees)
        angles = np.radians(degrees * np.arange(-steps, steps + 1))
        ring = court.RIM + feet * np.column_stack([np.cos(angles), np.sin(angles)])
        centres.append(ring[(ring[:, 0] >= _EDGE_FEET) & (np.abs(ring[:, 1] - court.RIM[1]) < 25.1)])
    return np.vstack(centres).clip(_EDGE_FEET, court.WIDTH - _EDGE_FEET)


def zone_of(xy: np.ndarray, three: np.ndarray | None = None) -> np.ndarray:
    """(..., 2) -> (...,) the nearest zone on the same side of the arc. `three` overrules which side."""
    three = court.beyond_arc(xy) > 0 if three is None else three
    centres, zones = zone_centres(), np.zeros(xy.shape[:-1], np.intp)
    for side in (False, True):
        rows = np.flatnonzero((court.beyond_arc(centres) > 0) == side)
        # The squared distance, less the part that is the same for every centre.
        costs = (centres[rows] ** 2).sum(axis=1) - 2 * xy[three == side] @ centres[rows].T
        zones[three == side] = rows[costs.argmin(axis=1)]
    return zones


class CountTable(msgspec.Struct, frozen=True, dict=True):
    """An array of counts, compressed: most are zero, and as JSON numbers they would double a card."""

    shape: tuple[int, ...]
    content: bytes

    def __post_init__(self) -> None:
        """Unpack at once, so that damage shows when the card is read."""
        try:
            _ = self.array
        except (zlib.error, ValueError):
            raise ValueError("its counts by zone cannot be read") from None

    @classmethod
    def of(cls, counts: np.ndarray) -> CountTable:
        return cls(counts.shape, zlib.compress(counts.astype("<i4").tobytes(), 9))

    @cached_property
    def array(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(self.content), "<i4").reshape(self.shape)


class ZoneCounts(msgspec.Struct, frozen=True):
    """The first five are (players, zones) by `Card.players` row. Row 0 is everyone together.

    Frames are those of half-court play, one every `BEAT_SECONDS`, to which the factor model is fitted.
    """

    shots: CountTable  # every field-goal attempt, lobs and tips included
    makes: CountTable
    catches: CountTable  # completed passes, where they were caught
    ball_frames: CountTable  # he has the ball there
    off_ball_frames: CountTable  # he stands there while a teammate has it
    next_actions: CountTable  # (zones, HELD_EDGES, 3) frames after which the handler shoots, passes, holds
    passes: CountTable  # (zones, zones) completed passes, by where they were thrown and where caught
