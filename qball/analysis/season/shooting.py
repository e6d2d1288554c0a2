"""Each player's shooting in one game's whole play-by-play, whether or not it is tracked."""

import numpy as np
import pandas as pd

SHOOTING = ["shots", "threes", "threes_made", "free_throws", "free_throws_made"]


def logged_shooting(log: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each who took a shot or a free throw: `player_id`, and his counts of `SHOOTING`."""
    if log is None:
        return pd.DataFrame(columns=["player_id", *SHOOTING], dtype=np.int32)
    shot, free_throw, made = log["kind"] == "shot", log["kind"] == "free_throw", log["points"] > 0
    three = shot & (log["value"] == 3)
    counts = [shot, three, three & made, free_throw, free_throw & made]
    rows = pd.DataFrame(dict(zip(SHOOTING, counts, strict=True)))[shot | free_throw]
    return rows.groupby(log["player_id"]).sum().reset_index().astype(np.int32)
