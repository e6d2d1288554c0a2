"""Hand-offs."""

import numpy as np

from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor


def find_hand_offs(floor: Floor, men: np.ndarray) -> Finds:
    first, last = floor.spells(floor.held, floor.handler)
    given, caught = last[:-1], first[1:]
    at, giver, receiver = (given + caught + 1) // 2, floor.handler[given], floor.handler[caught]
    keep = (floor.first[given] == floor.first[caught]) & (giver != receiver) & (caught - given <= 4)
    keep &= np.abs(floor.offense[at, giver] - floor.offense[at, receiver]) < 6
    start = floor.later(at, -0.5)
    return Finds.of(
        "hand_off",
        at,
        start_frame=start,
        end_frame=floor.later(at, 1),
        player=giver,
        other=receiver,
        defender=men[start, giver],
        other_defender=men[start, receiver],
    )[keep]
