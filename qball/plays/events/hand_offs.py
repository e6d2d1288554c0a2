"""Hand-offs: the ball is handed or pitched to a teammate who comes by the giver.

A pitch and a short pass differ by degrees, so a logistic regression weighs each close exchange.
"""

import numpy as np

from qball.game import NOBODY
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor, between, degrees_around

_EXCHANGE_SECONDS = 1.5  # from the giver's last step with the ball to the receiver's first
_CLOSE_FEET = 9.0  # they come at least this near, at the catch or just after
_RIM_FEET = (10.0, 35.0)  # nearer the rim it is a dump-off, and further out nobody is screened
_HANDS_FEET = 3.5  # a ball that stays this near a man for half a second is his

# The log-odds that each measure adds, fitted to Koi Stephanos's labels. `benchmarks.events` prints the fit.
_WEIGHTS = {
    "constant": 0.068,
    "feet_at_catch": -0.346,
    "feet_closed": 0.235,
    "degrees_around_giver": 0.01,
    "receiver_speed": 0.238,
    "giver_speed": -0.127,
    "giver_feet_from_receivers_man": -0.22,
    "feet_inside_elbows": -1.089,
    "share_held": 1.523,
}


def find_hand_offs(floor: Floor, men: np.ndarray) -> Finds:
    exchanges, measures = close_exchanges(floor, men)
    return exchanges[np.sum([weight * measures[name] for name, weight in _WEIGHTS.items()], axis=0) > 0]


def close_exchanges(floor: Floor, men: np.ndarray) -> tuple[Finds, dict[str, np.ndarray]]:
    """Every exchange that could be a hand-off, and its measures. Each is capped where more says nothing."""
    carrier = _carriers(floor)
    given, caught = floor.exchanges(carrier, _EXCHANGE_SECONDS)
    giver, receiver, at = carrier[given], carrier[caught], (given + caught + 1) // 2
    start, after = floor.later(at, -1), floor.window(caught, 0, 1)

    def offsets(first: float, last: float, steps: np.ndarray = caught) -> np.ndarray:
        window = floor.window(steps, first, last)
        return floor.offense[window, receiver] - floor.offense[window, giver]

    closing = np.abs(offsets(-0.25, -0.25, given)[0]) - np.abs(offsets(0.25, 0.25)[0])
    in_the_way = np.abs(floor.offense[after, giver] - floor.defense[after, men[start, receiver]])
    measures = {
        "constant": np.ones(len(at)),
        "feet_at_catch": np.abs(offsets(-0.25, 0)).min(axis=0),
        "feet_closed": np.clip(closing, -6, 6),
        "degrees_around_giver": np.abs(degrees_around(offsets(-0.75, 1))),
        "receiver_speed": np.minimum(floor.speed[floor.window(caught, -0.5, 0.5), receiver].mean(axis=0), 10),
        "giver_speed": floor.speed[after, giver].min(axis=0),
        "giver_feet_from_receivers_man": np.minimum(in_the_way.min(axis=0), 10),
        "feet_inside_elbows": np.maximum(16 - floor.rim_feet[caught, receiver], 0),
        "share_held": (floor.handler[after] == receiver).mean(axis=0),
    }
    close = (np.abs(offsets(-0.25, 0.75)).min(axis=0) < _CLOSE_FEET) & (measures["share_held"] > 0)
    close &= between(floor.rim_feet[caught, receiver], _RIM_FEET)
    exchanges = Finds.of(
        "hand_off",
        at,
        start_frame=start,
        end_frame=floor.later(at, 1),
        player=giver,
        other=receiver,
        defender=men[start, giver],
        other_defender=men[start, receiver],
    )
    return exchanges[close], {name: values[close] for name, values in measures.items()}


def _carriers(floor: Floor) -> np.ndarray:
    """(n,) the handler, or with none, whoever the ball stays with: a giver's touch may go unlabelled."""
    feet = np.abs(floor.offense - floor.ball[:, None])
    nearest = np.where(~floor.held & (feet.min(axis=1) < _HANDS_FEET), feet.argmin(axis=1), NOBODY)
    stays = (nearest == nearest[floor.later(floor.steps, 0.25)]) | (
        nearest == nearest[floor.later(floor.steps, -0.25)]
    )
    return np.where(floor.held, floor.handler, np.where(stays, nearest, NOBODY))
