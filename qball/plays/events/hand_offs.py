"""Hand-offs: the ball is handed or pitched to a teammate who comes by the giver."""

import numpy as np

from qball.game import NOBODY
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor, between

_EXCHANGE_SECONDS = 1.25  # from the giver's last step with the ball to the receiver's first
_HANDED_FEET = 4.5  # between the two at the catch, for hand to hand
_PITCH_FEET = 10.5  # and for the longest pitch
_PASSING_FEET = 7.5  # they come this near, at the catch or just after
_RECEIVER_SPEED = 6.0  # ft/s; a pass to a standing man, who then gets a screen, is no hand-off
_RIM_FEET = (12.0, 35.0)  # nearer the rim it is a dump-off, and further out nobody is screened
_HANDS_FEET = 3.5  # a ball that stays this near a man for half a second is his


def find_hand_offs(floor: Floor, men: np.ndarray) -> Finds:
    carrier = _carriers(floor)
    given, caught = floor.exchanges(carrier, _EXCHANGE_SECONDS)
    giver, receiver, at = carrier[given], carrier[caught], (given + caught + 1) // 2

    def apart(steps: np.ndarray) -> np.ndarray:
        return np.abs(floor.offense[steps, giver] - floor.offense[steps, receiver])

    after = floor.window(caught, -0.25, 0.75)
    at_catch, closest = apart(after[:2]).min(axis=0), apart(after).min(axis=0)
    pitched = (
        (at_catch < _PITCH_FEET) & (closest < _PASSING_FEET) & (closest < apart(floor.later(given, -0.25)))
    )
    pitched &= floor.speed[floor.window(caught, -0.5, 0.5), receiver].mean(axis=0) >= _RECEIVER_SPEED
    placed = between(floor.rim_feet[caught, receiver], _RIM_FEET)
    taken = (floor.handler[after] == receiver).any(axis=0)
    start = floor.later(at, -1)
    return Finds.of(
        "hand_off",
        at,
        start_frame=start,
        end_frame=floor.later(at, 1),
        player=giver,
        other=receiver,
        defender=men[start, giver],
        other_defender=men[start, receiver],
    )[((at_catch < _HANDED_FEET) | pitched) & placed & taken]


def _carriers(floor: Floor) -> np.ndarray:
    """(n,) the handler, or with none, whoever the ball stays with: a giver's touch may go unlabelled."""
    feet = np.abs(floor.offense - floor.ball[:, None])
    nearest = np.where(~floor.held & (feet.min(axis=1) < _HANDS_FEET), feet.argmin(axis=1), NOBODY)
    stays = (nearest == nearest[floor.later(floor.steps, 0.25)]) | (
        nearest == nearest[floor.later(floor.steps, -0.25)]
    )
    return np.where(floor.held, floor.handler, np.where(stays, nearest, NOBODY))
