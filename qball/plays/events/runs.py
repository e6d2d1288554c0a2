"""Runs at the rim: a cut to the ball, and a team's transition."""

import numpy as np

from qball.arrays import latest
from qball.court import HALF_COURT, RIM_SPOT
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor, steps_in

_CUT_SECONDS, _CUT_GAIN_FEET = 1.5, 8.0  # he gains this much on the rim in so long before the catch
_CUT_TO_FEET = 12.0
_PASS_SECONDS = 1.5  # a longer flight is a loose ball
_ROLL_SECONDS = 3.5  # for this long after his screen or hand-off, a man's dive is a roll
_SLIP_FEET = 7.0  # and one who dives from this near the passer's man has slipped a screen

_TRANSITION_SECONDS, _CROSSED_SECONDS = 8.0, 5.0  # to the ending, from the start and from half court
_PUSH_SPEED = 12.0  # ft/s up the floor at half court: faster than a ball is walked up
_SET_FEET = 30.0  # with all five this near the rim as the ball crosses, the defense is set
_BREAK_SECONDS = 6.0  # so short a possession is a break at any pace


def find_cuts(floor: Floor, men: np.ndarray, others: Finds) -> Finds:
    """A man without the ball runs at the rim and gets it there. A screener's roll is not a cut."""
    thrown, caught = floor.exchanges(floor.handler, _PASS_SECONDS)
    passer, player = floor.handler[thrown], floor.handler[caught]
    start = floor.later(caught, -_CUT_SECONDS)
    feet = floor.rim_feet[caught, player]
    cuts = (feet < _CUT_TO_FEET) & (floor.rim_feet[start, player] - feet >= _CUT_GAIN_FEET)
    cuts &= floor.ball[start].real < HALF_COURT
    slipping = floor.window(caught, -2.5, -1)
    at_the_ball = (
        np.abs(floor.offense[slipping, player] - floor.defense[slipping, men[start, passer]]) < _SLIP_FEET
    )
    cuts &= ~(at_the_ball & (floor.handler[slipping] == passer)).any(axis=0)
    screens = others[np.isin(others.event, ("ball_screen", "hand_off"))]
    screener = np.where(screens.event == "hand_off", screens.player, screens.other)
    screening = np.zeros(floor.speed.shape, bool)
    screening[floor.window(screens.frame, 0, _ROLL_SECONDS), screener] = True
    cuts &= ~screening[caught, player] & ~others.during(len(floor.steps), ("transition",))[caught]
    return Finds.of(
        "cut",
        thrown,
        start_frame=start,
        end_frame=caught,
        player=player,
        other=passer,
        defender=men[start, player],
        other_defender=men[start, passer],
    )[cuts]


def find_transitions(floor: Floor, men: np.ndarray) -> Finds:
    """The ball starts in the back court, and the possession ends before a defense could be set."""
    last = np.unique(floor.ending[floor.held])
    first = floor.first[last]
    crossing = latest(floor.ball.real > HALF_COURT)[last]
    keep = (crossing >= first) & (crossing < last) & (last - first <= steps_in(_TRANSITION_SECONDS))
    keep &= last - crossing <= steps_in(_CROSSED_SECONDS)
    pushed = (floor.ball[floor.later(crossing, -1)] - floor.ball[floor.later(crossing, 1)]).real / 2
    keep &= (pushed > _PUSH_SPEED) | (last - first <= steps_in(_BREAK_SECONDS))
    keep &= np.abs(floor.defense[crossing] - RIM_SPOT).max(axis=1) > _SET_FEET
    first, last, crossing = first[keep], last[keep], crossing[keep]
    carried = latest(floor.held)[crossing]
    player = floor.handler[np.where(carried >= first, carried, last)]
    return Finds.of(
        "transition",
        crossing,
        start_frame=first,
        end_frame=last,
        player=player,
        defender=men[crossing, player],
    )
