"""Each player's shooting in one game's whole play-by-play, whether or not it is tracked."""

import numpy as np
import pandas as pd


def logged_shooting(log: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each who took a shot: `player_id`, `shots`, `threes` and `threes_made`."""
    if log is None:
        return pd.DataFrame(columns=["player_id", "shots", "threes", "threes_made"], dtype=np.int32)
    shots = log[log["kind"] == "shot"]
    three = shots["value"] == 3
    rows = shots[["player_id"]].assign(shots=1, threes=three, threes_made=three & (shots["points"] > 0))
    return rows.groupby("player_id").sum().reset_index().astype(np.int32)
