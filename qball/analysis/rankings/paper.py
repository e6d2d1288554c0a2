"""Lineups, players and teams by Q-Ball: the evaluation of Yanai et al. (2022), with intervals and shrinkage.

A mean Q-Ball is over the actions taken, one every 0.52 s with the ball in hand. Teams and lineups use the
discount 0.8, and players 0.95. A possession counts for the five who finished it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.rankings import impact
from qball.analysis.rankings.ratings import rate
from qball.analysis.rankings.shrinkage import possession_variance, shrunk
from qball.analysis.rankings.source import Source, names_of, rankable
from qball.analysis.rankings.tables import MINIMUM_POSSESSIONS, RankedTables
from qball.analysis.rankings.team_scoring import Comparison, comparisons
from qball.analysis.season import Season, Snapshot
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.game_scores import GameScores, score_game
from qball.errors import LibraryError
from qball.game import SHOT_ENDINGS, Player
from qball.library.outcomes import Progress, no_progress
from qball.library.store import GameInfo, Library
from qball.models.card import Card

if TYPE_CHECKING:
    from qball.models.model import Model

MINIMUM_SUBSTITUTION = 10  # possessions with a fifth man, and as many without him
_MIN_STORED_POSSESSIONS = 5  # possessions: rarer substitutions are only noise, and would bloat a bundle
_DECIMALS = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Rankings(RankedTables):
    """Each table is best first. `q_ball` and `impact` are shrunk, with the interval `low` to `high`."""

    substitutions: pd.DataFrame
    comparisons: list[Comparison]

    def table(self, name: str, minimum: int | None = None) -> pd.DataFrame:
        """With names, and a `rank` for those with `minimum` possessions. The rest follow, unranked.

        A model with no skill gives its plain figures alone, by possessions: no rank, estimate or interval.
        """
        rows = getattr(self, name).copy()
        if minimum is None:
            minimum = MINIMUM_SUBSTITUTION if name == "substitutions" else MINIMUM_POSSESSIONS
        enough = (rows.filter(regex="^possessions(_without)?$") >= minimum).all(axis=1)
        if self.no_skill:
            rows[rows.columns.intersection(["q_ball", "impact", "low", "high"])] = np.nan
            rows, enough = rows.sort_values("possessions", ascending=False, kind="stable"), enough & False
        rows = self.labels(rows, player=["player_id"], teammates=impact.FOUR, lineup=LINEUP).join(rows)
        rows.insert(0, "rank", enough.cumsum().astype("Int64").where(enough))
        return rows.sort_values("rank", kind="stable", ignore_index=True)

    @classmethod
    def of_card(cls, card: Card) -> Rankings | None:
        """The rankings that a bundle carries, if it has any."""
        if not card.tables:
            return None
        carried = cls.from_plain(card.tables, card.no_skill, comparisons=[])  # checks the format first
        return replace(carried, comparisons=msgspec.convert(card.tables["comparisons"], list[Comparison]))


def library_rankings(season: Season, card: Card) -> Rankings:
    """Of the library's games that are scored so far."""
    snapshot = season.snapshot()
    games = [info for info in rankable(season.library) if info.game_id in snapshot.scores]
    results = {info.game_id: snapshot.scores[info.game_id].result for info in games}
    rankings = rank(snapshot.possessions, games, results, _fitted(card), season.players())
    return replace(rankings, no_skill=card.no_skill)


def trained_scores(library: Library, model: Model, progress: Progress = no_progress) -> dict[str, GameScores]:
    """A new model's scores of every rankable game, for the tables that its bundle carries."""
    every, scores = rankable(library), {}
    for done, info in enumerate(every, 1):
        with suppress(LibraryError):  # a game removed meanwhile must not fail a finished training
            scores[info.game_id] = score_game(*library.load(info.game_id, keyed=True), model)
        progress(done, len(every), "Ranking players, lineups and teams")
    return scores


def trained_tables(library: Library, card: Card, scores: dict[str, GameScores]) -> dict[str, Any]:
    """For `Card.tables`: the paper's rankings of the training games, and under "ratings" those of every game.

    Ratings are scored with ids hidden and describe what happened, so they need no held-out games.
    """
    fitted, every = _fitted(card), rankable(library)
    games = [info for info in every if info.game_id in fitted and info.game_id in scores]
    snapshot = Snapshot({game_id: scored.possessions for game_id, scored in scores.items()}, scores)
    results = {game_id: scored.result for game_id, scored in scores.items()}
    rankings = rank(snapshot.possessions, games, results, fitted, library.players())
    common = rankings.substitutions["possessions"] >= _MIN_STORED_POSSESSIONS
    ratings = rate(every, scores, library.players(), card.no_skill)
    carried = replace(rankings, substitutions=rankings.substitutions[common])
    return carried.to_plain() | {"ratings": ratings.to_plain()}


def rank(
    possessions: pd.DataFrame,
    games: Sequence[GameInfo],
    final_scores: Mapping[str, pa.Table],
    fitted: Collection[str],
    players: Mapping[int, Player],
) -> Rankings:
    """Of those `Snapshot.possessions` that are in `games`, are scored and have a known result."""
    rows = possessions[
        possessions["game_id"].isin([info.game_id for info in games])
        & (possessions["beats"] > 0)
        & possessions["points"].notna()
    ]
    rows = rows.astype(dict.fromkeys(LINEUP, np.int64)).assign(shots=rows["ending"].isin(SHOT_ENDINGS))
    beats = rows["beats"].to_numpy()
    team_variance, variance = (
        possession_variance(rows[f"{name}_sum"].to_numpy(), beats) for name in ("team_q_ball", "q_ball")
    )
    lineups, teams = _sums(rows, ["team_id", *LINEUP]), _sums(rows, ["team_id"])
    scored = [
        (game_id, *row.values()) for game_id, table in final_scores.items() for row in table.to_pylist()
    ]
    results = pd.DataFrame(scored, columns=["game_id", "team_id", "points"])
    results = results.astype({"game_id": str, "team_id": np.int64, "points": float}).dropna()
    played = results[results["game_id"].isin([info.game_id for info in games])]
    per_game = teams["team_id"].map(played.groupby("team_id")["points"].mean())
    pairs = impact.substitution_pairs(lineups, variance)
    sides = ["possessions", "possessions_without"]
    return Rankings(
        source=Source.of(games, len(rows)),
        lineups=_means(lineups, team_variance, LINEUP),
        teams=_means(teams.assign(points_per_game=per_game), team_variance, ["points_per_game"]),
        players=_impacts(impact.player_impacts(pairs, variance), [*sides, "fours"]),
        substitutions=_impacts(pairs, [*sides, "q_ball_with", "q_ball_without", *impact.FOUR]),
        comparisons=comparisons(rows, results, fitted),
        names=names_of(np.unique(rows[LINEUP]), players),
    )


def _fitted(card: Card) -> set[str]:
    return {game_id for game_id, role in card.games.items() if role == "train"}


def _sums(possessions: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = possessions.groupby(keys)
    sums = groups[["beats", "q_ball_sum", "team_q_ball_sum", "shots", "field_goal_points", "points"]].sum()
    return sums.assign(possessions=groups.size(), games=groups["game_id"].nunique()).reset_index()


def _means(sums: pd.DataFrame, variance: float, kept: list[str]) -> pd.DataFrame:
    raw = sums["team_q_ball_sum"] / sums["beats"]
    league_mean = sums["team_q_ball_sum"].sum() / max(sums["beats"].sum(), 1)
    estimate = shrunk(raw.to_numpy(float), variance / sums["possessions"].to_numpy(float), league_mean)
    table = pd.DataFrame(estimate).rename(columns={"value": "q_ball"})
    table = table.assign(
        raw_q_ball=raw,
        possessions=sums["possessions"],
        games=sums["games"],
        shots=sums["shots"],
        points_per_shot=sums["field_goal_points"] / sums["shots"].where(sums["shots"] > 0),
        points_per_possession=sums["points"] / sums["possessions"],
    )
    return _best_first(table.join(sums[[*kept, "team_id"]]), "q_ball")


def _impacts(rows: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    estimate = shrunk(rows["raw_impact"].to_numpy(float), rows["variance"].to_numpy(float), 0.0)
    table = pd.DataFrame(estimate, index=rows.index).rename(columns={"value": "impact"})
    return _best_first(table.join(rows[["raw_impact", *kept, "player_id", "team_id"]]), "impact")


def _best_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, ascending=False, kind="stable", ignore_index=True).round(_DECIMALS)
