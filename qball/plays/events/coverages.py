"""What the two defenders and the screener did at a ball screen.

Over, under, switch and trap follow McIntyre, Brooks, Guttag and Wiens (2016).
"""

from dataclasses import replace

import numpy as np

from qball.court import RIM_SPOT
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor, degrees_around, steps_in

# Each span is in seconds from the screen.
_PASSING = (-0.5, 1.25)  # the handler and his man go by the screener
_MEETING = (0.0, 0.75)  # the screener's man shows where he means to meet the ball
_TRAPPING = (0.0, 2.0)  # both may close on the handler
_LEAVING = (0.0, 3.0)  # the screener rolls or pops
_CHASING = (0.0, 6.0)  # a man who was screened may still be getting back
_SETTLED = (1.25, 2.0)  # each defender has chosen his man

_ROUNDING_DEGREES = 45.0  # with less of a turn around the screener, nobody went over or under him
_TRAP_FEET, _TRAP_SECONDS = 6.0, 0.75  # both are this near the handler, for longer than a hedge
_TRAP_RIM_FEET = 18.0  # two men on the ball inside the elbows are help on a drive
_DROP_FEET = 3.5  # nearer the rim than the screen, and off the ball; or twice this, wherever the ball is
_HEDGE_DEPTH_FEET, _HEDGE_FEET = 2.0, 6.0  # level with the screen, and this near the handler
_ROLL_FEET = 6.0  # gained on the rim
# A popper stays this far out, takes a step or two, and ends this far from the handler.
_POP_RIM_FEET, _POP_STEP_FEET, _POP_APART_FEET = 16.0, 3.0, 10.0


def screen_outcomes(floor: Floor, screens: Finds) -> Finds:
    """`screens`, with their coverages and the screener's move."""
    coverage = np.select(
        [_switched(floor, screens), _trapped(floor, screens), _went_under(floor, screens)],
        ["switch", "trap", "under"],
        "over",
    )
    kept_men = np.isin(coverage, ("over", "under"))
    return replace(
        screens,
        coverage=coverage,
        screener_coverage=np.where(kept_men, _drop_or_hedge(floor, screens), ""),
        screener_move=_roll_or_pop(floor, screens),
    )


def as_covered(floor: Floor, men: np.ndarray, screens: Finds) -> np.ndarray:
    """`men`, made to agree with each screen's coverage.

    `find_matchups` passes over a switch that is soon undone, and takes a man who chases the handler from
    behind for the screener's.
    """
    steps = floor.window(screens.frame, *_CHASING)
    handler, screener, man, _ = _paths(floor, screens, _CHASING)
    deciding = steps <= floor.later(screens.frame, _SETTLED[1])
    chasing = np.logical_and.accumulate(deciding | (np.abs(man - handler) < np.abs(man - screener)))
    switch = screens.coverage == "switch"
    decided = np.where(switch, deciding & (steps >= floor.later(screens.frame, _SETTLED[0])), chasing)
    pairs = np.column_stack([screens.player, screens.other])
    before = np.column_stack([screens.defender, screens.other_defender])
    after = np.where(switch[:, None], before[:, ::-1], before)

    men = men.copy()
    for screen, (pair, wanted) in enumerate(zip(pairs, after, strict=True)):  # in order: a later screen wins
        rows = steps[decided[:, screen], screen]
        men[rows[(men[rows[:, None], pair] == wanted[::-1]).all(axis=1), None], pair] = wanted
    return men


def _paths(floor: Floor, screens: Finds, span: tuple[float, float]) -> tuple[np.ndarray, ...]:
    """(steps, screens) spots of the handler, the screener, the handler's man and the screener's man."""
    steps = floor.window(screens.frame, *span)
    attackers = (floor.offense[steps, slots] for slots in (screens.player, screens.other))
    return *attackers, *(floor.defense[steps, slots] for slots in (screens.defender, screens.other_defender))


def _switched(floor: Floor, screens: Finds) -> np.ndarray:
    """The screener's man is now the nearer to the handler, and the handler's man nearer the screener."""
    handler, screener, man, big = _paths(floor, screens, _SETTLED)
    feet = np.abs([man - handler, big - handler, man - screener]).mean(axis=1)
    return (feet[1:] < feet[0]).all(axis=0)


def _trapped(floor: Floor, screens: Finds) -> np.ndarray:
    handler, screener, man, big = _paths(floor, screens, _TRAPPING)
    both = np.maximum(np.abs(man - handler), np.abs(big - handler)) < _TRAP_FEET
    both &= (np.abs(handler - RIM_SPOT) > _TRAP_RIM_FEET) & (np.abs(big - handler) < np.abs(big - screener))
    both &= floor.window(screens.frame, *_TRAPPING) <= floor.touch[1][screens.frame] + 1
    return both.sum(axis=0) >= steps_in(_TRAP_SECONDS)


def _went_under(floor: Floor, screens: Finds) -> np.ndarray:
    """The handler and his man go round opposite sides of the screener."""
    handler, screener, man, _ = _paths(floor, screens, _PASSING)
    turns = [degrees_around(handler - screener), degrees_around(man - screener)]
    cut_off = np.abs(man - handler).mean(axis=0) > np.abs(screener - handler).mean(axis=0)
    below = np.abs(man - RIM_SPOT).mean(axis=0) < np.abs(screener - RIM_SPOT).mean(axis=0)
    rounded = np.abs(turns).min(axis=0) >= _ROUNDING_DEGREES
    return np.where(rounded, turns[0] * turns[1] < 0, cut_off & below)


def _drop_or_hedge(floor: Floor, screens: Finds) -> np.ndarray:
    handler, screener, _, big = _paths(floor, screens, _MEETING)
    depth = np.abs(screener[0] - RIM_SPOT) - np.abs(big - RIM_SPOT)
    steps_out = np.abs(big - handler) < np.minimum(np.abs(screener - handler), _HEDGE_FEET)
    in_front = np.abs(big - RIM_SPOT) < np.abs(handler - RIM_SPOT)
    held_up = np.abs(handler[-1] - RIM_SPOT) > np.abs(screener[0] - RIM_SPOT)
    hedge = ((depth < _HEDGE_DEPTH_FEET) & steps_out & in_front).any(axis=0) & held_up
    drop = ((depth >= _DROP_FEET) & (np.abs(big - handler) >= _HEDGE_FEET)).all(axis=0)
    return np.select([hedge, drop | (depth.min(axis=0) >= 2 * _DROP_FEET)], ["hedge", "drop"], "")


def _roll_or_pop(floor: Floor, screens: Finds) -> np.ndarray:
    """A screener who only lingers, or stays to screen again, does neither."""
    handler, screener, _, _ = _paths(floor, screens, _LEAVING)
    feet = np.abs(screener - RIM_SPOT)
    outside = feet[len(feet) // 2 :].min(axis=0) >= _POP_RIM_FEET
    dives = feet[0] - feet.min(axis=0) >= _ROLL_FEET
    spaced = np.abs(screener[-1] - screener[0]) >= _POP_STEP_FEET
    spaced &= (np.abs(screener[-1] - handler[-1]) >= _POP_APART_FEET) & ~dives
    return np.select([dives & ~outside, outside & spaced], ["roll", "pop"], "")
