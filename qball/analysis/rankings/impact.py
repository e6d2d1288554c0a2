"""Q-Ball impact (Yanai et al., 2022): four teammates' mean Q-Ball with a player, less theirs without him.

    impact = sum of w (mean with - mean without) / sum of w,  over the fours that played both ways
    w      = n_with n_without / (n_with + n_without),  in possessions

Both functions take a row a lineup: `team_id`, `LINEUP`, `possessions`, `beats` and `q_ball_sum`.
"""

import numpy as np
import pandas as pd

from qball.analysis.season.full_possessions import LINEUP
from qball.scene import TEAMMATES

FOUR = [f"teammate_{number}_id" for number in range(1, 5)]


def substitution_pairs(lineups: pd.DataFrame, variance: float) -> pd.DataFrame:
    """Each player beside each four that also played with someone else, and the difference that he made."""
    ids = lineups[LINEUP].to_numpy(np.int64)
    rows = pd.DataFrame(ids[:, TEAMMATES].reshape(-1, 4), columns=FOUR)
    rows["player_id"], rows["lineup"] = ids.ravel(), np.repeat(np.arange(len(ids)), 5)
    for name in ("team_id", "possessions", "beats", "q_ball_sum"):
        rows[name] = np.repeat(lineups[name].to_numpy(), 5)
    fours = rows.groupby(["team_id", *FOUR], sort=False)
    totals = ["possessions", "beats", "q_ball_sum"]
    without = fours[totals].transform("sum") - rows[totals]
    rows = rows.assign(four=fours.ngroup()).join(without.add_suffix("_without"))
    rows = rows[rows["possessions_without"] > 0]
    weight = 1 / (1 / rows["possessions"] + 1 / rows["possessions_without"])
    means = {side: rows[f"q_ball_sum{side}"] / rows[f"beats{side}"] for side in ("", "_without")}
    return rows.assign(
        q_ball_with=means[""],
        q_ball_without=means["_without"],
        raw_impact=means[""] - means["_without"],
        weight=weight,
        variance=variance / weight,
    )


def player_impacts(pairs: pd.DataFrame, variance: float) -> pd.DataFrame:
    """A row for each player of `substitution_pairs`. His counts of possessions have each possession once.

    One lineup can stand for "without him" beside several fours, so the variance is summed by lineup.
    """
    pairs = pairs.assign(share=pairs["weight"] / pairs.groupby("player_id")["weight"].transform("sum"))
    own = pairs[["player_id", "four", "lineup", "share", "beats_without"]]
    rivals = own.merge(pairs[["four", "lineup", "beats", "possessions"]], on="four", suffixes=("_own", ""))
    rivals = rivals[rivals["lineup"] != rivals["lineup_own"]]
    rivals = rivals.assign(share=rivals["share"] * rivals["beats"] / rivals["beats_without"])
    sides = []
    for side in (pairs, rivals):
        lineups = side.groupby(["player_id", "lineup"]).agg(
            share=("share", "sum"), n=("possessions", "first")
        )
        lineups["variance"] = variance * lineups["share"] ** 2 / lineups["n"]
        sides.append(lineups.groupby("player_id")[["n", "variance"]].sum())
    by_player = pairs.assign(part=pairs["share"] * pairs["raw_impact"]).groupby("player_id")
    return pd.DataFrame(
        {
            "team_id": pairs.sort_values("possessions").groupby("player_id")["team_id"].last(),
            "raw_impact": by_player["part"].sum(),
            "variance": sides[0]["variance"] + sides[1]["variance"],
            "fours": by_player.size(),
            "possessions": sides[0]["n"],
            "possessions_without": sides[1]["n"],
        }
    ).reset_index()
