"""Does a team's mean Q-Ball go with its points a game (Yanai et al., 2022, Figure 3)? Asked three ways."""

from collections.abc import Collection
from typing import Literal

import msgspec
import numpy as np
import pandas as pd

from qball.analysis.rankings.shrinkage import Z_95

FEWEST_TEAMS = 5  # with fewer, almost any correlation can arise by chance


class Correlation(msgspec.Struct, frozen=True):
    r: float
    low: float
    high: float


class Comparison(msgspec.Struct, frozen=True):
    """Values from some games against points a game in others. Games are counted once for each team.

    same    both from the same games, as in the paper
    halves  values from every other game of each team, scoring from the rest
    unseen  values from the games that the model was fitted to, scoring from those that it was not
    """

    name: Literal["same", "halves", "unseen"]
    value_games: int
    scoring_games: int
    fitted_scoring_games: int  # of those: the model may have memorised their results
    team_ids: list[int]
    q_ball: list[float]
    points_per_game: list[float]
    by_q_ball: Correlation
    by_points: Correlation  # of points a possession, from the same possessions as the values


def comparisons(
    possessions: pd.DataFrame, results: pd.DataFrame, fitted: Collection[str]
) -> list[Comparison]:
    """Those that enough teams allow. `results` has `game_id`, `team_id` and `points`, in order of play."""
    sums = possessions.groupby(["game_id", "team_id"], observed=True).agg(
        q_ball=("team_q_ball_sum", "sum"),
        beats=("beats", "sum"),
        scored=("points", "sum"),
        n=("points", "size"),
    )
    games = results.merge(sums.reset_index().astype({"game_id": str}), "left", ["game_id", "team_id"])
    games["fitted"] = games["game_id"].isin(fitted)
    valued = games[games["n"] > 0]
    first_half = valued.groupby("team_id").cumcount() % 2 == 0
    found = (
        _compare("same", valued, valued),
        _compare("halves", valued[first_half], valued[~first_half]),
        _compare("unseen", valued[valued["fitted"]], games[~games["fitted"]]),
    )
    return [comparison for comparison in found if comparison]


def _compare(
    name: Literal["same", "halves", "unseen"], valued: pd.DataFrame, scoring: pd.DataFrame
) -> Comparison | None:
    teams = valued.groupby("team_id")[["q_ball", "beats", "scored", "n"]].sum()
    teams = teams.join(scoring.groupby("team_id")["points"].mean(), how="inner")
    q_ball, efficiency = teams["q_ball"] / teams["beats"], teams["scored"] / teams["n"]
    points = teams["points"]
    if len(teams) < FEWEST_TEAMS or min(column.nunique() for column in (q_ball, efficiency, points)) < 2:
        return None
    valued, scoring = (games[games["team_id"].isin(teams.index)] for games in (valued, scoring))
    return Comparison(
        name=name,
        value_games=len(valued),
        scoring_games=len(scoring),
        fitted_scoring_games=int(scoring["fitted"].sum()),
        team_ids=teams.index.tolist(),
        q_ball=q_ball.round(5).tolist(),
        points_per_game=points.round(2).tolist(),
        by_q_ball=_correlation(q_ball, points),
        by_points=_correlation(efficiency, points),
    )


def _correlation(first: pd.Series, second: pd.Series) -> Correlation:
    """Pearson's, with Fisher's 95% interval."""
    r = float(np.corrcoef(first, second)[0, 1])
    middle, error = np.arctanh(np.clip(r, -0.9999, 0.9999)), Z_95 / np.sqrt(len(first) - 3)
    return Correlation(*np.round([r, np.tanh(middle - error), np.tanh(middle + error)], 3).tolist())
