"""Which possessions follow the team's own miss."""

from itertools import pairwise

import numpy as np
import pandas as pd

from qball.game import NOBODY, Game
from qball.plays.endings import logged_endings

_REBOUND_SECONDS = 5.0  # from a miss to the next possession's start; any longer, and a play may be missing


def second_chances(game: Game, possessions: pd.DataFrame) -> np.ndarray:
    """By the play-by-play, which also has the misses that were not tracked; else by the tracking."""
    before = possessions.shift()
    again = (possessions["side"] == before["side"]) & (possessions["period"] == before["period"])
    again &= (before["ending"] == "shot") & (before["field_goal_points"] == 0)
    again &= before["end_clock"] - possessions["start_clock"] <= _REBOUND_SECONDS
    endings = [ending for ending in logged_endings(game) if not ending.keeps_ball]
    logged = {
        ending.event_number: ending.follows_miss(miss)
        for miss, ending in pairwise(endings)
        if ending.possession_side != NOBODY
    }
    numbers = possessions["event_number"].to_numpy(np.int64, na_value=NOBODY).tolist()
    return np.array([logged.get(*pair) for pair in zip(numbers, again.tolist(), strict=True)], bool)
