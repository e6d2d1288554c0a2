"""A game in review: its clearest decisions, and points scored against points expected."""

from __future__ import annotations

from typing import Literal

import pandas as pd

from qball.analysis.game_scores import GameScores


def clear_decisions(
    scores: GameScores,
    kind: Literal["best", "costliest"],
    team_id: int | None = None,
    player_id: int | None = None,
) -> pd.DataFrame:
    """Passes and shots that beat every plausible rival, or lost to one, by more than the model's uncertainty.

    The columns are those of `GameScores.decisions`, and `gain` in expected points. The largest come first.
    """
    rows = scores.decisions.to_pandas()
    rows["gain"] = rows["taken_points"] - rows["rival_points"]
    keep = rows["clear"] & (rows["gain"] > 0 if kind == "best" else rows["gain"] < 0)
    for name, value in (("team_id", team_id), ("player_id", player_id)):
        if value is not None:
            keep &= rows[name] == value
    return rows[keep].sort_values("gain", ascending=kind != "best", ignore_index=True)


def points_against_expected(
    scores: GameScores, team_id: int, by: Literal["period", "player"], defending: bool = False
) -> pd.DataFrame:
    """A team's `possessions`, `shots`, `points`, `expected_points` and `difference`, by period or player.

    Defending, they are those that it allowed, and a possession goes to the defender nearest its ending.
    Player 0 has the endings that are nobody's. A shot whose release is not tracked is left out of both sides.
    """
    rows = counted(scores)
    rows = rows[rows["defense_team_id" if defending else "team_id"] == team_id]
    key = "period" if by == "period" else "defender_id" if defending else "player_id"
    groups = rows.assign(shots=rows["ending"].isin(["shot", "and_one"])).groupby(key)
    table = groups[["shots", "points", "expected_points"]].sum().rename_axis(by)
    table.insert(0, "possessions", groups.size())
    table["difference"] = table["points"] - table["expected_points"]
    return table if by == "period" else table.sort_values("expected_points", ascending=False)


def counted(scores: GameScores) -> pd.DataFrame:
    """The possessions that have both a result and an expectation."""
    return scores.possessions.to_pandas().dropna(subset=["points", "expected_points"])
