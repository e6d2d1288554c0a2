"""Drives, post-ups and transition."""

import numpy as np

from qball.court import HALF_COURT, RIM_SPOT
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor


def find_on_ball(floor: Floor, men: np.ndarray, helpers: np.ndarray) -> Finds:
    steps, handler = floor.steps, floor.handler
    feet, spot = floor.rim_feet[steps, handler], floor.offense[steps, handler]

    def finds(event: str, first: np.ndarray, last: np.ndarray) -> Finds:
        player = handler[first]
        return Finds.of(
            event,
            first,
            start_frame=first,
            end_frame=last,
            player=player,
            defender=men[first, player],
            helper=helpers[last],
        )

    gain = (
        floor.rim_feet[floor.later(steps, -0.25), handler] - floor.rim_feet[floor.later(steps, 0.25), handler]
    )
    first, last = floor.spells(floor.held & (gain > 2) & (feet < 30), handler)
    back = (np.abs(floor.defense[first] - RIM_SPOT) < feet[first, None]).sum(axis=1)
    drives = finds("drive", first, last)[
        (feet[first] > 16) & (feet[last] < 14) & (feet[first] - feet[last] > 8) & (back >= 3)
    ]
    guard = floor.defense[steps, men[steps, handler]]
    posting = (feet > 5) & (feet < 17) & (floor.speed[steps, handler] < 5) & (np.abs(guard - spot) < 4)
    first, last = floor.spells(floor.held & posting & (np.abs(guard - RIM_SPOT) < feet), handler)
    posts = finds("post_up", first, last)[last - first >= 4]
    ends = np.unique(np.maximum.reduceat(np.where(floor.held, steps, 0), np.unique(floor.first)))
    window = floor.window(ends, -6, 0)
    behind = floor.held[window] & (spot[window].real > HALF_COURT)
    first = np.where(behind, window, 0).max(axis=0)
    return Finds.join([drives, posts, finds("transition", first, ends)[behind.any(axis=0)]])
