"""Players by value added, and teams and lineups by points, all a hundred possessions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from qball import league
from qball.analysis.rankings.efficiency import lineup_efficiency, team_efficiency
from qball.analysis.rankings.ordering import possible_ranks
from qball.analysis.rankings.player_ratings import rate_players
from qball.analysis.rankings.source import Source, names_of, rankable
from qball.analysis.season import Season
from qball.analysis.season.full_possessions import LINEUP, no_full_possessions
from qball.analysis.season.game_scores import GameScores
from qball.analysis.season.value_added import no_credits
from qball.errors import ModelError
from qball.game import NOBODY, Player
from qball.library.store import GameInfo
from qball.models.card import Card

FORMAT = 1
MINIMUM_POSSESSIONS = 50  # to be ranked: the paper's, for a lineup
RAREST_CARRIED = 25  # possessions: rarer lineups would be most of a bundle, and say nothing
_DECIMALS = 2
_TABLES = ("players", "teams", "lineups")


@dataclass(frozen=True, eq=False)
class Ratings:
    """The tables of `rate_players`, `team_efficiency` and `lineup_efficiency`."""

    source: Source
    players: pd.DataFrame
    teams: pd.DataFrame
    lineups: pd.DataFrame
    names: dict[int, str]
    no_skill: str = ""  # why no player is rated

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
        labels = {"team": [league.team(id_).abbreviation for id_ in rows["team_id"]]}
        for label, columns in (("player", ["player_id"]), ("lineup", LINEUP)):
            if columns[0] in rows:
                names = [", ".join(map(self.name, ids)) for ids in rows[columns].to_numpy().tolist()]
                labels = {label: names} | labels
        front = (
            possible_ranks(low, high).reindex(rows.index).join(pd.DataFrame(labels, rows.index, dtype=str))
        )
        order = keys.sort_values(list(keys), ascending=False, kind="stable").index
        return front.join(rows).loc[order].reset_index(drop=True)

    @property
    def average_points(self) -> float:
        """Of every team together, a hundred possessions."""
        possessions = self.teams["possessions"]
        return float((self.teams["points_for"] * possessions).sum() / max(possessions.sum(), 1))

    def name(self, player_id: int) -> str:
        return self.names.get(player_id) or league.unnamed(player_id)

    def to_plain(self) -> dict[str, Any]:
        """As a bundle keeps them."""
        kept = replace(self, lineups=self.lineups[self.lineups["possessions"] >= RAREST_CARRIED])
        tables = {name: getattr(kept, name).to_dict("list") for name in _TABLES}
        rest = {"format": FORMAT, "source": self.source, "names": self.names}
        return msgspec.json.decode(msgspec.json.encode(rest | tables))

    @classmethod
    def of_card(cls, card: Card) -> Ratings | None:
        """The ratings that a bundle carries, if it has any."""
        plain = card.tables.get("ratings")
        if not plain:
            return None
        if plain.get("format") != FORMAT:
            raise ModelError(
                "This model's ratings were made by another version of Q-Ball: upgrade, or retrain."
            )
        tables = {name: pd.DataFrame(plain[name]).apply(pd.to_numeric) for name in _TABLES}
        return cls(
            source=msgspec.convert(plain["source"], Source),
            players=tables["players"].iloc[: 0 if card.no_skill else None],
            teams=tables["teams"],
            lineups=tables["lineups"],
            names=msgspec.convert(plain["names"], dict[int, str], str_keys=True),
            no_skill=card.no_skill,
        )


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
