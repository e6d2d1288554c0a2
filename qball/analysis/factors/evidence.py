"""What players really did in a part of the court, from a bundle's counts. Sentences about a map rest on it.

An area is a (zones,) mask over `zone_centres()`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from qball.analysis.factors import surfaces
from qball.models.zones import HELD_EDGES, CountTable, ZoneCounts, zone_centres

ENOUGH_FOR_A_SHARE = 30  # cases: with fewer, a percentage is not quoted
_HOT_SHARE = 0.3  # of a map's peak: a zone that is cooler lies outside its area
_PRIOR_EVENTS = 3.0  # volumes are shrunk towards the league's by this many imaginary average events
_NEAR_FEET = 4.0  # the width of the Gaussian that smooths counts across zones
_HALF_TRUSTED_FRAMES = 2.0


def area_of(surface: np.ndarray, region: surfaces.Region) -> np.ndarray:
    """The zones that a map's name covers, and in which the map is hot."""
    heat = surfaces.highlights(surface)[surfaces.cells_at(zone_centres())]
    return region.holds(zone_centres()) & (heat >= _HOT_SHARE)


@dataclass(frozen=True)
class Events:
    """Shots or catches, and the frames in which each could have come. Row 0 is the league."""

    counts: np.ndarray  # (players, zones)
    frames: np.ndarray
    time_shares: np.ndarray  # (players,) of the league's time on offense

    @classmethod
    def of(cls, counts: ZoneCounts, events: CountTable, frames: CountTable) -> Events:
        on_offense = (counts.ball_frames.array + counts.off_ball_frames.array).sum(axis=1)
        return cls(events.array, frames.array, on_offense / max(on_offense[0], 1))

    def inside(self, area: np.ndarray) -> np.ndarray:
        """(players,) how many each had there."""
        return self.counts[:, area].sum(axis=1)

    def rates(self, area: np.ndarray) -> np.ndarray:
        """(players,) how many for each frame that he spent there."""
        return self.inside(area) / np.maximum(self.frames[:, area].sum(axis=1), 1)

    def shares(self, area: np.ndarray) -> np.ndarray:
        """(players,) the share of his own that came there."""
        return self.inside(area) / np.maximum(self.counts.sum(axis=1), 1)

    def volumes(self, area: np.ndarray) -> np.ndarray:
        """(players,) how many he had there, as a multiple of the league's in the same time on the floor."""
        usual = self.inside(area)[0] * self.time_shares
        return (self.inside(area) + _PRIOR_EVENTS) / (usual + _PRIOR_EVENTS)

    def excess(self, row: int, other: int, area: np.ndarray, trials: np.ndarray) -> float:
        """Standard errors by which one player has more there than another, for their (players,) `trials`."""
        (his, theirs), tries = self.inside(area)[[row, other]], trials[[row, other]]
        if not (tries.all() and his + theirs):
            return 0.0
        share = tries[0] / tries.sum()  # of their events, that would be his if they were alike
        return float((his - (his + theirs) * share) / np.sqrt((his + theirs) * share * (1 - share)))

    def profiles(self) -> np.ndarray:
        """(players, 2 * zones) events and frames by zone, divided by time played, to compare styles.

        Neighbouring zones are blended, and the root is taken so that the busiest do not dominate.
        """
        blend = _nearness(zone_centres())
        blend /= blend.sum(axis=1, keepdims=True)
        time = np.maximum(self.time_shares, 1e-9)[:, None]
        return np.hstack(
            [np.sqrt(each @ blend / time / max(each[0].sum(), 1)) for each in (self.counts, self.frames)]
        )

    def presence(self, row: int) -> np.ndarray:
        """A map from 0, where he has never been, towards 1, where he often is."""
        nearby = _nearness(surfaces.SPOTS) @ self.frames[row]
        return nearby / (nearby + _HALF_TRUSTED_FRAMES)


def _nearness(spots: np.ndarray) -> np.ndarray:
    """(..., 2) -> (..., zones) from 1 at a zone's centre down to 0."""
    feet = np.linalg.norm(spots[..., None, :] - zone_centres(), axis=-1)
    return np.exp(-((feet / _NEAR_FEET) ** 2))


def busiest(counts: np.ndarray) -> tuple[str, float]:
    """The place that holds the most of these (zones,) counts, and its share of them."""
    totals = {r.name: counts[r.holds(zone_centres())].sum() for r in surfaces.regions() if len(r.places) == 1}
    totals["half-court area or backcourt"] = counts[zone_centres()[:, 0] >= surfaces.DEPTH].sum()
    name = max(totals, key=totals.__getitem__)
    return name, float(totals[name] / max(counts.sum(), 1))


def next_action_rates(counts: ZoneCounts, area: np.ndarray) -> np.ndarray:
    """(HELD_EDGES, 3) how often a handler there shoots, passes and holds. NaN where frames are few."""
    return _shares(counts.next_actions.array[area].sum(axis=0))


def next_action_rates_between(counts: ZoneCounts, area: np.ndarray, start: float, stop: float) -> np.ndarray:
    """(3,) the same over one span of seconds with the ball."""
    bins = (start <= HELD_EDGES) & (stop > HELD_EDGES)
    return _shares(counts.next_actions.array[area][:, bins].sum(axis=(0, 1)))


def _shares(frames: np.ndarray) -> np.ndarray:
    total = frames.sum(axis=-1, keepdims=True)
    return frames / np.where(total >= ENOUGH_FOR_A_SHARE, total, np.nan)
