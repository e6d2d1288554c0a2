"""Screens, on and off the ball: a teammate stands in the way of a man's defender, and the man goes by."""

from dataclasses import replace

import numpy as np

from qball.court import HALF_COURT
from qball.plays.events.coverages import screen_outcomes
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor, best_of_each, steps_in

_SET_UP_SECONDS = 1.0  # the matchups are read this long before a screen, which may upset them
_PLAYED_OUT_SECONDS = 2.0
_GIVING_SECONDS = 0.75  # an off-ball screen this near the exchange is part of a hand-off
_SAME_SCREEN_SECONDS = 1.25  # a second screen takes longer than this to set

# A ball screen has the screener near the defender, near the handler, and slow. Each is divided by its limit,
# and the squares must sum to under 1, so that a firm screen may be wide and a slipped one must be tight.
_DEFENDER_FEET, _HANDLER_FEET, _SCREENER_SPEED = 4.5, 11.0, 11.0
_HELD_SECONDS = 0.75  # a screen before or at the catch is off the ball, or a hand-off
_HANDLER_SPEED = 6.0  # ft/s within a second: he uses it
_LEAST_RIM_FEET = 15.0  # nearer the rim, teammates are close by chance

# Off the ball, players pass each other all the time, so only a firm screen counts.
_CONTACT_FEET, _RUB_FEET, _STANDING_SPEED = 3.25, 5.5, 3.5
_CUTTER_FEET = 7.0  # in the second that he goes by
_TRAILING_SECONDS = 1.25  # his man may reach the screener this much later than he does
_LEAST_SCREENER_RIM_FEET = 6.0  # under the rim, everyone is in the way


def find_ball_screens(floor: Floor, men: np.ndarray) -> Finds:
    settled = floor.held & (floor.steps - floor.touch[0] >= steps_in(_HELD_SECONDS))
    outside = floor.rim_feet[floor.steps, floor.handler] >= _LEAST_RIM_FEET
    steps = np.flatnonzero(settled & outside & (floor.ball.real < HALF_COURT))
    player = floor.handler[steps]
    guard = floor.defense[steps, men[floor.later(steps, -_SET_UP_SECONDS), player]]
    to_guard = np.abs(floor.offense[steps] - guard[:, None])
    row, other = np.nonzero((to_guard < _DEFENDER_FEET) & (np.arange(5) != player[:, None]))
    at, player, to_guard = steps[row], player[row], to_guard[row, other]

    around, next_second = floor.window(at, -0.5, 0.5), floor.window(at, 0, 1)
    to_handler = np.abs(floor.offense[around, other] - floor.offense[around, player])
    speed = floor.speed[around, other].min(axis=0)
    misfit = (to_guard / _DEFENDER_FEET) ** 2 + (to_handler.min(axis=0) / _HANDLER_FEET) ** 2
    misfit += (speed / _SCREENER_SPEED) ** 2
    used = floor.speed[next_second, player].max(axis=0) >= _HANDLER_SPEED
    closeness = to_guard + to_handler[len(around) // 2] / 2
    at, player, other, closeness = (each[(misfit < 1) & used] for each in (at, player, other, closeness))
    rows = best_of_each(closeness, at, steps_in(_SAME_SCREEN_SECONDS), floor.touch[0][at])
    return screen_outcomes(floor, _screens("ball_screen", floor, men, at[rows], player[rows], other[rows]))


def at_closest_approach(floor: Floor, screens: Finds) -> Finds:
    """A ball screen is found at the contact, but its moment is when the screener is nearest the handler."""
    first, last = (bound[screens.frame] for bound in floor.touch)
    steps = np.clip(floor.window(screens.frame, -1, 1), first, last)
    feet = np.abs(floor.offense[steps, screens.other] - floor.offense[steps, screens.player])
    return replace(screens, frame=steps[feet.argmin(axis=0), np.arange(len(screens))])


def find_off_ball_screens(floor: Floor, men: np.ndarray) -> Finds:
    in_play = (floor.steps <= floor.ending) & (floor.ball.real < HALF_COURT)
    standing = (floor.speed < _STANDING_SPEED) & (floor.rim_feet > _LEAST_SCREENER_RIM_FEET)
    at, other = np.nonzero(standing & in_play[:, None])
    apart = np.abs(floor.offense[at] - floor.offense[at, other, None])
    row, player = np.nonzero((apart < _RUB_FEET) & (np.arange(5) != other[:, None]))
    at, other, apart = at[row], other[row], apart[row, player]

    around, guard = floor.window(at, -0.5, _TRAILING_SECONDS), men[floor.later(at, -_SET_UP_SECONDS), player]
    touching = np.abs(floor.defense[around, guard] - floor.offense[around, other]) < _CONTACT_FEET
    blocked = (touching & standing[around, other]).any(axis=0)
    run = floor.offense[floor.later(at, 0.75), player] - floor.offense[floor.later(at, -0.25), player]
    # Whoever has just passed and runs by a teammate, or is about to take a hand-off, is not screened for.
    had_ball = (floor.handler[floor.window(at, -1, 0)] == player).any(axis=0)
    had_ball |= (floor.handler[floor.window(at, -1.5, 0.5)] == other).any(axis=0)
    rows = np.flatnonzero(blocked & (np.abs(run) >= _CUTTER_FEET) & ~had_ball)
    at, player, other, apart = at[rows], player[rows], other[rows], apart[rows]
    rows = best_of_each(apart, at, steps_in(_SAME_SCREEN_SECONDS), floor.first[at], player, other)
    return _screens("off_ball_screen", floor, men, at[rows], player[rows], other[rows])


def apart_from_hand_offs(floor: Floor, screens: Finds, hand_offs: Finds) -> Finds:
    """The giver of a hand-off stands in the way as he gives it, and that is no off-ball screen."""
    giving = np.zeros((len(floor.steps), 5, 5), bool)
    giving[
        floor.window(hand_offs.frame, -_GIVING_SECONDS, _GIVING_SECONDS), hand_offs.player, hand_offs.other
    ] = True
    return screens[~giving[screens.frame, screens.other, screens.player]]


def _screens(
    event: str, floor: Floor, men: np.ndarray, at: np.ndarray, player: np.ndarray, other: np.ndarray
) -> Finds:
    start = floor.later(at, -_SET_UP_SECONDS)
    return Finds.of(
        event,
        at,
        start_frame=start,
        end_frame=floor.later(at, _PLAYED_OUT_SECONDS),
        player=player,
        other=other,
        defender=men[start, player],
        other_defender=men[start, other],
    )
