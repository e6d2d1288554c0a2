"""The factor model's tables as named maps, each with a line on what it says (Yue et al., section VI).

Every name and reading is worked out from the tables, so they follow a model that is trained again.
A factor adds to an option's log-odds, so its strength is told as a multiple of the odds. It is one term
among many, so a reading either says that, or gives what players did, from the bundle's counts.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from qball.analysis.factors import evidence, surfaces
from qball.analysis.wording import numbered
from qball.models.factors import AROUND, COURT, HELD
from qball.models.model import Model
from qball.models.zones import ZoneCounts, zone_centres

DefenderView = Literal["shot_defenders", "lane_defenders", "rim_defenders"]

# The ground around a player that a defender map shows, in feet: mostly ahead of him, where defenders stand.
AHEAD = np.linspace(-7.6, 15.2, 77)
RIGHT = np.linspace(-15.0, 15.0, 101)
SECONDS = np.linspace(0, HELD.axis(0)[-1], 57)
_USUAL_SECONDS = 5.0  # few touches last longer, so a reading leaves the rest of a curve out
# A reading compares a handler's first second with the ball against his time after two seconds.
_FRESH_SECONDS, _SETTLED_SECONDS = 1, 2
_NOTABLE_LOG_ODDS = 0.1  # a smaller change is not worth a coach's attention
_TIGHT_FEET = 1.5
_GUARDING_FEET = 12.0  # a defender further off is guarding someone else, so a reading leaves him out
_AROUND_FEET, _CURVE_SECONDS = 1.2, 0.4  # smoothing; under one knot, since fine detail matters here


@dataclass(frozen=True)
class PassFactor:
    name: str
    reading: str
    origins: np.ndarray  # map of Q1
    targets: np.ndarray  # map of Q2


@dataclass(frozen=True)
class DefenderFactor:
    name: str
    reading: str
    around: np.ndarray  # (AHEAD, RIGHT) how much a defender there holds the option down
    spots: np.ndarray  # map of where on the court that applies


@dataclass(frozen=True)
class TimeFactor:
    name: str
    reading: str
    spots: np.ndarray  # map of V
    curves: dict[str, np.ndarray]  # shoot, pass and hold over SECONDS: log-odds where the map is hottest
    rates: np.ndarray | None  # `evidence.next_action_rates` at its hottest place, if the bundle has counts


def on_court(tables: np.ndarray) -> np.ndarray:
    """(..., *COURT.shape) tables as maps."""
    return surfaces.resampled(tables, COURT.axis(0), COURT.axis(1))


def named_in_order(maps: np.ndarray) -> list[tuple[int, surfaces.Region]]:
    """Each factor's index and region, from the outside of the court in and from left to right."""
    order = sorted(
        range(len(maps)), key=lambda k: (surfaces.order_key(maps[k]), -maps[k].sum() / (maps[k].max() or 1))
    )
    return list(zip(order, surfaces.distinct_regions(maps[order]), strict=True))


def times(log_odds: float) -> str:
    return f"{np.exp(log_odds):.1f}×"


def pass_factors(model: Model) -> list[PassFactor]:
    """Q1 and Q2 (Figure 7)."""
    tables = model.factor_maps("passing")
    origins, targets = on_court(tables.first), on_court(tables.spots)
    order = [k for k, _ in named_in_order(origins)]
    ends = [(surfaces.hot_region(origins[k], 1), surfaces.hot_region(targets[k], 1)) for k in order]
    names = numbered([f"{origin.name} → {target.name}".capitalize() for origin, target in ends])
    return [
        PassFactor(
            name,
            f"This habit alone makes it up to {times(origins[k].max() * targets[k].max())} as tempting."
            + _share_of_passes(model.card.zone_counts, origin, target),
            origins[k],
            targets[k],
        )
        for k, name, (origin, target) in zip(order, names, ends, strict=True)
    ]


def _share_of_passes(counts: ZoneCounts | None, origin: surfaces.Region, target: surfaces.Region) -> str:
    going, _ = real_passes(counts, origin)
    if going.sum() < evidence.ENOUGH_FOR_A_SHARE:
        return ""
    share = going[target.holds(zone_centres())].sum() / going.sum()
    return f" In all, {share:.0%} of passes from the {origin.name} go to the {target.name}."


def real_passes(counts: ZoneCounts | None, region: surfaces.Region) -> tuple[np.ndarray, np.ndarray]:
    """(zones,) where the passes thrown in a region were caught, and where those caught in it were thrown."""
    area = region.holds(zone_centres())
    passes = counts.passes.array if counts else np.zeros((len(area), len(area)), int)
    return passes[area].sum(axis=0), passes[:, area].sum(axis=1)


def flow_reading(log_odds: np.ndarray, passes: np.ndarray, direction: str) -> str:
    """One side of the pass map: its real passes, and then its term. `direction` is "go to" or "come from"."""
    term = "favours no place by much"
    if log_odds.max() >= _NOTABLE_LOG_ODDS:
        term = f"favours the {surfaces.where(log_odds)}, up to {times(log_odds.max())} as tempting"
    if passes.sum() < evidence.ENOUGH_FOR_A_SHARE:
        return f"This map alone {term}."
    place, share = evidence.busiest(passes)
    real = f"Of {passes.sum():,} passes, more {direction} the {place} ({share:.0%}) than any other place."
    return f"{real} This map alone {term}."


def pass_flow(model: Model, x: float, y: float) -> tuple[np.ndarray, np.ndarray]:
    """Log-odds maps of where passes from a spot go, and of where passes to it come from (Figure 8)."""
    tables = model.factor_maps("passing")
    along_x, along_y = (
        surfaces.blend(COURT.axis(axis), np.array([at]), surfaces.SMOOTHING_FEET)[0]
        for axis, at in enumerate((x, y))
    )

    def flow(here: np.ndarray, there: np.ndarray) -> np.ndarray:
        return on_court(np.tensordot(along_x @ here @ along_y, there, axes=1))

    return flow(tables.first, tables.spots), flow(tables.spots, tables.first)


def defender_factors(model: Model, view: DefenderView) -> list[DefenderFactor]:
    """Their sum over the whole court, then the factors (Figures 9 and 10)."""
    tables = model.factor_maps(view)
    assert tables.everywhere is not None
    ahead, right = (
        surfaces.blend(AROUND.axis(axis), feet, _AROUND_FEET) for axis, feet in enumerate((AHEAD, RIGHT))
    )
    around, spots = ahead @ tables.first @ right.T, on_court(tables.spots)
    together = ahead @ tables.everywhere @ right.T + np.tensordot(spots.mean(axis=(1, 2)), around, axes=1)
    # One term can be negative, so the sum is measured from its median.
    parts = [("All together", np.maximum(together - np.median(together), 0), np.ones_like(spots[0]))]
    parts += [(region.name, around[k], spots[k]) for k, region in named_in_order(spots)]
    subjects = ["Their sum"] + ["This map alone"] * len(spots)
    return [
        DefenderFactor(name, _defender_reading(view, subject, near * applies.max()), near, applies)
        for subject, (name, near, applies) in zip(subjects, parts, strict=True)
    ]


def _defender_reading(view: DefenderView, subject: str, log_odds: np.ndarray) -> str:
    option = "a shot" if view == "shot_defenders" else "a pass"
    log_odds = np.where(np.hypot(AHEAD[:, None], RIGHT) <= _GUARDING_FEET, log_odds, 0)
    if log_odds.max() < _NOTABLE_LOG_ODDS:
        return f"{subject} barely makes {option} less tempting."
    row, column = np.unravel_index(log_odds.argmax(), log_odds.shape)
    spot = complex(AHEAD[row], RIGHT[column])
    front = "up the passing lane" if view == "lane_defenders" else "in front"
    side = "right" if spot.imag > 0 else "left"
    bearings = (front, f"ahead on his {side}", f"to his {side}", "behind him")
    bearing = bearings[np.searchsorted((25, 65, 125), abs(np.degrees(np.angle(spot))))]
    where = "right on him" if abs(spot) < _TIGHT_FEET else f"{abs(spot):.0f} ft {bearing}"
    cut = 1 - np.exp(-log_odds.max())
    return f"{subject} makes {option} {cut:.0%} less tempting with a defender {where}."


def time_factors(model: Model) -> list[TimeFactor]:
    """V, with T_s, T_p and T_hold (Figure 11)."""
    tables = model.factor_maps("time")
    spots = on_court(tables.spots)
    smoothing = surfaces.blend(HELD.axis(0), SECONDS, _CURVE_SECONDS)
    curves = tables.first @ smoothing.T * spots.max(axis=(1, 2))[:, None, None]
    counts, found = model.card.zone_counts, []
    for k, region in named_in_order(spots):
        hottest = surfaces.hot_region(spots[k], 1)  # two places, as rim and post, would blur each other
        area = evidence.area_of(spots[k], hottest)
        found.append(
            TimeFactor(
                region.name,
                (counts and _what_handlers_do(counts, area, hottest.name)) or _time_term_reading(curves[k]),
                spots[k],
                dict(zip(("shoot", "pass", "hold"), curves[k], strict=True)),
                evidence.next_action_rates(counts, area) if counts else None,
            )
        )
    return found


def _what_handlers_do(counts: ZoneCounts, area: np.ndarray, place: str) -> str:
    """A sentence on the rates early and late in a touch, each only if it has enough frames."""
    spans = {
        "off the catch": (0, _FRESH_SECONDS),
        f"after {_SETTLED_SECONDS} s": (_SETTLED_SECONDS, np.inf),
    }
    rates = {when: evidence.next_action_rates_between(counts, area, *span) for when, span in spans.items()}
    said = "; ".join(
        f"{when}, {shoots:.0%} shoot, {passes:.0%} pass and {holds:.0%} hold"
        for when, (shoots, passes, holds) in rates.items()
        if not np.isnan(shoots)
    )
    return said and f"At the {place} {said}."


def _time_term_reading(curves: np.ndarray) -> str:
    """Which curve is on top, and from when. Only the gaps between them change a probability."""
    usual = curves[:, SECONDS <= _USUAL_SECONDS]
    if np.ptp(usual, axis=0).max() < _NOTABLE_LOG_ODDS:
        return "This map alone changes little."
    turns = [(SECONDS[0], usual[:, 0].argmax())]
    for second, heights in zip(SECONDS, usual.T, strict=False):
        if heights.max() - heights[turns[-1][1]] >= _NOTABLE_LOG_ODDS:
            turns.append((second, heights.argmax()))
    first, *later = (("shooting", "passing", "holding")[option] for _, option in turns)
    if not later:
        return f"This map alone favours {first}, however long he has had it."
    rest = [
        f"{option} from {max(round(2 * at), 1) / 2:g} s"
        for option, (at, _) in zip(later, turns[1:], strict=True)
    ]
    return f"This map alone favours {first} off the catch, then {', then '.join(rest[:2])}."
