"""Inbound passes, which leave the hand while the ball is dead, and often before the tracking resumes."""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import latest
from qball.game import NOBODY
from qball.plays.ball import Ball
from qball.plays.touches import Touches

INBOUNDER_SECONDS = 0.52  # only the end of an inbounder's touch, which is dead time, joins the possession
_LINE_FEET = 1.0  # an inbounder leans in, so his chest may be this far inside the line
_BASELINE_FEET = 2.0  # after a basket he is already on his way up the floor
_STEPPED_IN_FEET = 3.0  # a wider margin: with the clock stopped, a pass can only be a throw-in
_FLIGHT_SECONDS = 3.0
_FIRST_CATCH_SECONDS = 1.1  # from the clock's start


@dataclass(frozen=True)
class ThrowIns:
    """Every array is (t,), by touch."""

    after_basket: np.ndarray  # it is a throw-in from his own baseline, with the clock running
    after_whistle: np.ndarray  # it is a throw-in whose catch starts the clock
    unseen_passer: np.ndarray  # it is the catch of a throw-in that was not tracked, by this holder; or NOBODY
    resumed: np.ndarray  # the frame since which play has been live and unbroken

    @classmethod
    def of(cls, ball: Ball, touches: Touches, turns: np.ndarray) -> "ThrowIns":
        time, side, dead = ball.tracking.time, touches.side, ball.stopped[touches.last]
        spot = ball.players[touches.last, touches.holder]
        from_own_baseline = np.where(turns[touches.last, side], spot.real, court.LENGTH - spot.real)
        to_teammate = touches.followed & (np.roll(side, -1) == side) & ~np.roll(dead, -1)
        to_teammate &= np.roll(touches.holder, -1) != touches.holder
        quick = np.roll(touches.caught, -1) - touches.released < _FLIGHT_SECONDS
        after_whistle = dead & to_teammate & quick & (court.feet_inside(spot) < _STEPPED_IN_FEET)

        after_basket = ~dead & to_teammate & (from_own_baseline < _BASELINE_FEET)

        # An untracked throw-in: when the tracking resumes, the inbounder is still on the line.
        resumed = np.maximum(latest(ball.stopped) + 1, ball.stretch_first)[touches.last]
        first_catch = ~dead & (np.append(NOBODY, touches.last)[:-1] < resumed) & ~np.roll(after_whistle, 1)
        resumed = np.minimum(resumed, touches.last)
        first_catch &= ~after_basket
        first_catch &= time[touches.first] - time[resumed] < _FIRST_CATCH_SECONDS
        teammates = (np.arange(10) // 5 == side[:, None]) & (np.arange(10) != touches.holder[:, None])
        inside = np.where(teammates, court.feet_inside(ball.players[resumed]), np.inf)
        return cls(
            after_basket=after_basket,
            after_whistle=after_whistle,
            unseen_passer=np.where(
                first_catch & (inside.min(axis=1) < _LINE_FEET), inside.argmin(axis=1), NOBODY
            ),
            resumed=resumed,
        )
