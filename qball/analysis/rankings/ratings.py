"""Players by value added, and teams and lineups by points, all a hundred possessions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.rankings.efficiency import lineup_efficiency, team_efficiency
from qball.analysis.rankings.ordering import possible_ranks
from qball.analysis.rankings.player_ratings import rate_players
from qball.analysis.rankings.source import Source, names_of, rankable
from qball.analysis.rankings.tables import MINIMUM_POSSESSIONS, RankedTables
from qball.analysis.season import Season
from qball.analysis.season.full_possessions import LINEUP, no_full_possessions
from qball.analysis.season.game_scores import GameScores
from qball.analysis.season.value_added import no_credits
from qball.game import NOBODY, Player
from qball.library.store import GameInfo
from qball.models.card import Card

MIN_STORED_POSSESSIONS = 25  # possessions: rarer lineups are only noise, and would bloat a bundle
_DECIMALS = 2


class Ratings(RankedTables):
    """The tables of `rate_players`, `team_efficiency` and `lineup_efficiency`."""

    def table(self, name: str, minimum: int = MINIMUM_POSSESSIONS, by: str = "") -> pd.DataFrame:
        """With names, best first by a side or a measure: by default `total`, or `net`.

        `best_rank` and `worst_rank` are a 95% interval for each one's rank, among the rows with `minimum`
        possessions. The rest follow, unranked.
        """
        rows = getattr(self, name)
        by = by or ("total" if name == "players" else "net")
        sign = -1 if by == "points_against" else 1
        played = rows["logged_possessions" if name == "players" else "possessions"]
        enough = played >= minimum
        low, high = (sign * rows.loc[enough, f"{by}_{end}"] for end in ("low", "high")[::sign])
        merit = sign * rows[by if name == "players" else f"{by}_estimate"]
        keys = pd.DataFrame({"enough": enough, "merit": merit})
        labels = self.labels(rows, lineup=LINEUP, player=["player_id"])
        front = possible_ranks(low, high).reindex(rows.index).join(labels)
        order = keys.sort_values(list(keys), ascending=False, kind="stable").index
        return front.join(rows).loc[order].reset_index(drop=True)

    @property
    def average_points(self) -> float:
        """Of every team together, a hundred possessions."""
        possessions = self.teams["possessions"]
        return float((self.teams["points_for"] * possessions).sum() / max(possessions.sum(), 1))

    def to_plain(self) -> dict[str, Any]:
        common = self.lineups[self.lineups["possessions"] >= MIN_STORED_POSSESSIONS]
        return RankedTables.to_plain(replace(self, lineups=common))

    @classmethod
    def of_card(cls, card: Card) -> Ratings | None:
        """The ratings that a bundle carries, if it has any."""
        if not card.tables.get("ratings"):
            return None
        carried = cls.from_plain(card.tables["ratings"], card.no_skill)
        return replace(carried, players=carried.players.iloc[:0]) if card.no_skill else carried


def library_ratings(season: Season, card: Card) -> Ratings:
    """Of the library's games that are scored so far."""
    return rate(rankable(season.library), season.snapshot().scores, season.players(), card.no_skill)


def rate(
    games: Sequence[GameInfo],
    scores: Mapping[str, GameScores],
    players: Mapping[int, Player],
    no_skill: str = "",
) -> Ratings:
    """Of those `games` that are in `scores`."""
    games = sorted((info for info in games if info.game_id in scores), key=lambda info: info.date)
    scored = [scores[info.game_id] for info in games]
    possessions = _joined([each.full_possessions for each in scored], no_full_possessions())
    rated = rate_players(possessions, _joined([each.credits for each in scored], no_credits()))
    return Ratings(
        source=Source.of(games, len(possessions), int((possessions["possession_id"] != NOBODY).sum())),
        players=rated.iloc[: 0 if no_skill else None].round(_DECIMALS),
        teams=team_efficiency(possessions).round(_DECIMALS),
        lineups=lineup_efficiency(possessions).round(_DECIMALS),
        names=names_of(np.unique(possessions[LINEUP]).tolist() + rated["player_id"].tolist(), players),
        no_skill=no_skill,
    )


def _joined(tables: list[pa.Table], empty: pd.DataFrame) -> pd.DataFrame:
    return pa.concat_tables(tables).to_pandas() if tables else empty
