"""All that a team's report rests on, as sums: of a library's games, or of those that a bundle carries."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from qball.analysis.rankings.source import Source
from qball.analysis.scouting.team.counting import PlayCounter
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.tally import Tally
from qball.analysis.season import Snapshot
from qball.analysis.season.game_scores import GameScores
from qball.game import Player, Team
from qball.league import known_players, unnamed
from qball.library.store import GameInfo

# Games stand for a league only if they are many, and are not mostly one team's and its opponents'.
_LEAGUE_PLAYS, _LARGEST_TEAM_SHARE = 5000, 0.15


class Shooting(NamedTuple):
    """A player's field-goal attempts in the play-by-play, tracked or not."""

    games: int = 0  # in which he took a shot
    shots: int = 0
    threes: int = 0
    threes_made: int = 0


class Totals(msgspec.Struct, frozen=True, dict=True):
    source: Source
    tallies: list[tuple[Split, Tally]]

    def of(self, split: Split) -> Tally:
        return self._by_split.get(split, Tally())

    @cached_property
    def _by_split(self) -> dict[Split, Tally]:
        return dict(self.tallies)


class TeamTotals(Totals, frozen=True):
    team: Team
    players: dict[int, Player]
    shots_by_spot: list[int]  # for each of `zones.zone_centres`


def team_totals(
    snapshot: Snapshot, team: Team, games: Sequence[GameInfo], players: Mapping[int, Player]
) -> TeamTotals:
    """Of `games`, which are the team's."""
    plays, in_games = snapshot.possessions, _in_games(snapshot, games)
    offense, defense = (
        PlayCounter(snapshot, in_games & (plays[column].to_numpy() == team.team_id))
        for column in ("team_id", "defense_team_id")
    )
    tallies = [*offense.as_a_team(), *offense.by_player(), *offense.lineups(defense)]
    tallies += [(split._replace(defending=True), tally) for split, tally in defense.as_a_team()]
    # A turnover by the team as a whole has no player, and a scorekeeper's slip may name a stranger.
    ids = {id_ for split, _ in tallies if split.role not in ("", "shooter") for id_ in split.players}
    ids |= {id_ for split, _ in tallies for id_ in split.players if id_ in players}
    named = {
        id_: players.get(id_) or known_players().get(id_) or Player(id_, unnamed(id_)) for id_ in sorted(ids)
    }
    kept = [(split, tally) for split, tally in tallies if tally.plays]
    return TeamTotals(Source.of(games, len(offense.plays)), kept, team, named, offense.shots_by_spot())


def league_totals(snapshot: Snapshot, games: Sequence[GameInfo]) -> Totals | None:
    """Of every team together; None where `games` are too few, or too much one team's, to be a league."""
    in_games = _in_games(snapshot, games)
    _, counts = np.unique(snapshot.possessions["team_id"].to_numpy()[in_games], return_counts=True)
    if counts.sum() < _LEAGUE_PLAYS or counts.max() > _LARGEST_TEAM_SHARE * counts.sum():
        return None
    return Totals(Source.of(games, int(counts.sum())), list(PlayCounter(snapshot, in_games).as_a_team()))


def shooting_totals(scores: Collection[GameScores]) -> dict[int, Shooting]:
    if not scores:
        return {}
    rows = pa.concat_tables([scored.shooting for scored in scores]).to_pandas().assign(games=1)
    sums = rows.groupby("player_id")[list(Shooting._fields)].sum()
    return dict(zip(sums.index.tolist(), map(Shooting._make, sums.to_numpy().tolist()), strict=True))


def games_by_team(games: Iterable[GameInfo]) -> dict[int, tuple[Team, list[GameInfo]]]:
    """By id, each team as its last game names it, and its games. One with no play is nobody's."""
    found: dict[int, tuple[Team, list[GameInfo]]] = {}
    for info in games:
        for team in info.teams if info.possessions else ():
            earlier = found[team.team_id][1] if team.team_id in found else []
            found[team.team_id] = (team, [*earlier, info])
    return found


def _in_games(snapshot: Snapshot, games: Sequence[GameInfo]) -> np.ndarray:
    return snapshot.possessions["game_id"].isin([info.game_id for info in games]).to_numpy()
