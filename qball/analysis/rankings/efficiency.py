"""Teams' and lineups' points a hundred possessions, for and against. No model is involved."""

import numpy as np
import pandas as pd

from qball.analysis.rankings.shrinkage import shrunk
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP, POINTS_DEVIATION

MEASURES = ("net", "points_for", "points_against")
_WIDEST_SPREAD = 15.0  # points: a cap on the true spread between lineups, which few games would overstate
_NO_POSSESSIONS = 1e-6  # a five that played at one end only: its estimate at the other is the average


def team_efficiency(possessions: pd.DataFrame) -> pd.DataFrame:
    """From the rows of `full_possessions`: `team_id`, `possessions`, `defensive_possessions` and `MEASURES`.

    Each measure is as counted. Beside it are its shrunk estimate and that one's 95% interval, as in
    `net_estimate`, `net_low` and `net_high`.
    """
    return _efficiency(possessions, ["team_id"], ["defense_team_id"])


def lineup_efficiency(possessions: pd.DataFrame) -> pd.DataFrame:
    """As `team_efficiency`, with `LINEUP`."""
    rows = _efficiency(possessions, ["team_id", *LINEUP], ["defense_team_id", *DEFENDERS])
    return rows[rows[LINEUP[0]] > 0]


def _efficiency(possessions: pd.DataFrame, attacking: list[str], defending: list[str]) -> pd.DataFrame:
    ends = [possessions.groupby(keys)["points"].agg(["size", "sum"]) for keys in (attacking, defending)]
    sums = ends[0].join(ends[1].rename_axis(attacking).add_suffix("_against"), how="outer").fillna(0)
    table = pd.DataFrame({"possessions": sums["size"], "defensive_possessions": sums["size_against"]})
    table = table.astype(np.int64)
    average = 100 * possessions["points"].sum() / max(len(possessions), 1)
    scored, allowed = (100 * sums[f"sum{end}"] / sums[f"size{end}"] for end in ("", "_against"))
    attack, defense = (
        (100 * POINTS_DEVIATION) ** 2 / np.maximum(table[name], _NO_POSSESSIONS) for name in table.columns
    )
    counted = {
        "net": (scored - allowed, attack + defense, 0.0),
        "points_for": (scored, attack, average),
        "points_against": (allowed, defense, average),
    }
    for name, (rate, variance, centre) in counted.items():
        estimate = shrunk(
            rate.fillna(centre).to_numpy(float), variance.to_numpy(float), centre, _WIDEST_SPREAD
        )
        table[name], table[f"{name}_estimate"] = rate, estimate["value"]
        table[f"{name}_low"], table[f"{name}_high"] = estimate["low"], estimate["high"]
    return table.reset_index().astype(dict.fromkeys(attacking, np.int64))
