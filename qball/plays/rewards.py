"""Q-Ball's reward for the way each possession ended (Yanai et al., 2022)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:  # the model reads the reward here, and scoring a scene needs no pandas
    import pandas as pd

TURNOVER_REWARD = -0.5


def expected_free_throw_points(
    possessions: pd.DataFrame, free_throw_rate: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(possessions,) its free throws, each at the rate of the player who shot it.

    `free_throw_rate` maps player ids to rates.
    """
    shooters = np.concatenate([np.zeros(0, np.int64), *possessions["free_throw_shooters"]])
    owner = np.repeat(np.arange(len(possessions)), possessions["free_throws"].to_numpy(np.int64))
    return np.bincount(owner, free_throw_rate(shooters), len(possessions)).astype(float)


def q_ball_rewards(
    possessions: pd.DataFrame, free_throw_rate: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(possessions,) field-goal points, or -0.5 for a turnover, + `expected_free_throw_points`.

    The reward is NaN where the result is unknown.
    """
    lost = (possessions["ending"] == "turnover").to_numpy(bool)
    rewards = np.where(lost, TURNOVER_REWARD, possessions["field_goal_points"].to_numpy(float))
    rewards += expected_free_throw_points(possessions, free_throw_rate)
    rewards[possessions["points"].isna().to_numpy()] = np.nan
    return rewards
