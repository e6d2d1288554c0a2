"""Who guards whom at each step, and who has left his man to help on the ball."""

import numpy as np

from qball.court import RIM_SPOT
from qball.game import NOBODY
from qball.matchups import guarding_feet, pairing_costs, pairings
from qball.plays.events.floor import STEP_SECONDS, Floor, steps_in

# Matchups change only where that saves this much: 6 ft of the defenders' distances in all, for a second.
_CHANGE_FOOT_SECONDS = 6.0
_HELP_FEET = 6.0  # a helper is this near the handler, and further from his own man
_HELP_RIM_FEET = 30.0
_SCRAMBLE_SECONDS = 1.0  # a crowd around a rebound is not help


def find_matchups(floor: Floor) -> np.ndarray:
    """(n, 5) the slot of each attacker's man: the cheapest path through the 120 pairings, by Viterbi."""
    total = pairing_costs(guarding_feet(floor.offense, floor.defense, floor.ball))
    change = np.float32(_CHANGE_FOOT_SECONDS / STEP_SECONDS)
    starts = np.unique(floor.first)
    lengths = floor.last[starts] - starts + 1
    # All parts advance together, so the loops are as long as the longest part.
    rounds = [starts[lengths > age] + age for age in range(1, lengths.max(initial=0))]
    for steps in rounds:
        earlier = total[steps - 1]
        total[steps] += np.minimum(earlier - earlier.min(axis=1, keepdims=True), change)
    path = total.argmin(axis=1)
    limit = total[floor.steps, path] + change
    for steps in reversed(rounds):
        stays = steps[total[steps - 1, path[steps]] <= limit[steps - 1]]
        path[stays - 1] = path[stays]
    return pairings(5)[path]


def find_helpers(floor: Floor, men: np.ndarray) -> np.ndarray:
    """(n,) the slot of the defender who has left his own man to stop the handler, or NOBODY."""
    guards = np.take_along_axis(floor.defense, men, axis=1)
    handler = floor.offense[floor.steps, floor.handler][:, None]
    feet = np.abs(guards - handler)
    left = np.abs(guards - floor.offense) > np.maximum(feet, _HELP_FEET)
    helping = left & (feet < _HELP_FEET) & (np.abs(guards - RIM_SPOT) < np.abs(handler - RIM_SPOT))
    attacked = (np.abs(handler[:, 0] - RIM_SPOT) < _HELP_RIM_FEET) & floor.held
    helping &= (attacked & (floor.steps - floor.first >= steps_in(_SCRAMBLE_SECONDS)))[:, None]
    helping[floor.steps, floor.handler] = False
    nearest = np.where(helping, feet, np.inf).argmin(axis=1)
    return np.where(helping.any(axis=1), men[floor.steps, nearest], NOBODY)
