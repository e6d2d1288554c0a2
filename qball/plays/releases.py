"""A release: the handler's last frame with the ball before a pass or a shot, fouled or not."""

import numpy as np
import pandas as pd

from qball.game import HOLD, NOBODY, Plays


def releases(plays: Plays) -> pd.DataFrame:
    """Their rows of `Plays.actions`, in order of frame."""
    actions = plays.actions
    return actions[actions["on_ball"] & (actions["action"] != "turnover")].sort_values("frame", kind="stable")


def release_frames(plays: Plays) -> np.ndarray:
    """The frames of the releases that can be scored: the ball is in hand, and the clock is running."""
    frames = np.unique(releases(plays)["frame"].to_numpy(np.int64))
    return frames[~np.isin(plays.next_action[frames], [NOBODY, HOLD])]
