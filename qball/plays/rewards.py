"""Q-Ball's reward for the way each possession ended (Yanai et al., 2022)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

TURNOVER_REWARD = -0.5


def q_ball_rewards(
    possessions: pd.DataFrame, free_throw_rate: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(possessions,) field-goal points + attempts x the shooter's free-throw rate, or -0.5 for a turnover.

    `free_throw_rate` maps player ids to rates. The reward is NaN where the result is unknown.
    """
    attempts = possessions["free_throws"].to_numpy(float)
    rewards = possessions["field_goal_points"].to_numpy(float, copy=True)
    fouled = attempts > 0
    rewards[fouled] += attempts[fouled] * free_throw_rate(possessions["player_id"].to_numpy(np.int64)[fouled])
    rewards[(possessions["ending"] == "turnover").to_numpy(bool)] = TURNOVER_REWARD
    rewards[possessions["points"].isna().to_numpy()] = np.nan
    return rewards
