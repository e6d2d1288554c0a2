"""Ball screens, and how they were covered."""

import numpy as np

from qball.court import RIM_SPOT
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor


def find_ball_screens(floor: Floor, men: np.ndarray) -> Finds:
    steps = floor.steps
    handler = floor.offense[steps, floor.handler][:, None]
    guard = floor.defense[steps, men[floor.later(steps, -0.5), floor.handler]][:, None]
    feet = np.abs(floor.offense - guard)
    setting = (floor.speed < 4.5) & (feet < 4.5) & (np.abs(floor.offense - handler) < 8)
    setting[steps, floor.handler] = False
    screener = np.where(setting, feet, np.inf).argmin(axis=1)
    goes = floor.speed[floor.window(steps, 0, 1), floor.handler].max(axis=0) > 6
    marked = floor.held & setting.any(axis=1) & goes & (floor.rim_feet[steps, floor.handler] >= 15)
    first, last = floor.spells(marked, floor.handler, screener)
    at = (first + last) // 2
    player, other = floor.handler[at], screener[at]
    before, after = floor.later(first, -0.5), floor.later(at, 1.75)
    man, big = men[before, player], men[before, other]
    soon = floor.later(at, 0.75)
    spot = floor.offense[soon, player]
    big_feet = np.abs(floor.defense[soon, big] - spot)
    trap = (big_feet < 5) & (np.abs(floor.defense[soon, man] - spot) < 5)
    under = np.abs(floor.defense[soon, man] - RIM_SPOT) < floor.rim_feet[at, other] - 2
    coverage = np.select([men[after, player] == big, trap, under], ["switch", "trap", "under"], "over")
    depth = floor.rim_feet[at, other] - np.abs(floor.defense[soon, big] - RIM_SPOT)
    plain = np.isin(coverage, ["over", "under"])
    dive = floor.rim_feet[at, other] - floor.rim_feet[after, other]
    return Finds.of(
        "ball_screen",
        at,
        start_frame=before,
        end_frame=after,
        player=player,
        other=other,
        defender=man,
        other_defender=big,
        coverage=coverage,
        screener_coverage=np.select([plain & (depth > 6), plain & (depth < 1)], ["drop", "hedge"], ""),
        screener_move=np.where(dive > 5, "roll", "pop"),
    )
