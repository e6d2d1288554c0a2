"""A game's tables as they leave Q-Ball, for an export or a notebook: with keys to join on, and names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from qball import league
from qball.analysis.wording import full_name
from qball.game import Player, Team
from qball.plays.player_keys import player_columns, with_own_ids

_ACTION_COLUMNS = ["period", "game_clock", "possession_id", "team_id", "player_id", "action", "receiver_id"]
_ACTION_COLUMNS += ["x", "y", "points", "event_number", "completed", "action_id", "frame"]
_INTERNAL_COLUMNS = ["start_frame", "end_frame", "replay_end_frame", "side", "turn", "free_throw_shooters"]

Games = Mapping[str, pd.DataFrame]  # one of the tables of `Plays`, by game id


class Names(NamedTuple):
    teams: Iterable[Team]
    players: Mapping[int, Player]  # by `player_key`


def actions_table(games: Games) -> pd.DataFrame:
    rows = _joined(games)
    return _tidied(rows.assign(action_id=rows.groupby("game_id").cumcount())[["game_id", *_ACTION_COLUMNS]])


def possessions_table(games: Games) -> pd.DataFrame:
    return _tidied(_joined(games).drop(columns=_INTERNAL_COLUMNS))


def events_table(games: Games) -> pd.DataFrame:
    """Words that do not apply, such as a drive's coverage, are missing values."""
    rows = _joined(games).drop(columns="time")
    words = {name: rows[name].mask(rows[name] == "") for name in rows.select_dtypes("str")}
    first = ["game_id", "period", "game_clock"]
    return _tidied(rows.assign(**words)[[*first, *rows.columns.drop(first)]])


def matchups_table(games: Games) -> pd.DataFrame:
    """Totals for each attacker and defender, with the count of possessions in which they met."""
    rows = _joined(games).drop(columns="possession_id")
    pairs = rows.groupby(["game_id", "player_id", "defender_id", "team_id"])
    totals = pairs.sum(skipna=False).assign(possessions=pairs.size()).reset_index()
    return _tidied(totals.sort_values(["game_id", "seconds"], ascending=[True, False], ignore_index=True))


LABELLED = {
    "actions": actions_table,
    "possessions": possessions_table,
    "events": events_table,
    "matchups": matchups_table,
}


def with_names(rows: pd.DataFrame, teams: Iterable[Team], players: Mapping[int, Player]) -> pd.DataFrame:
    """A table with `player` after `player_id`, and so on; nobody has no name.

    `rows` and `players` go by `player_key`, and the result by each league's own ids.
    """
    return _named(rows, [Names(teams, players)], np.zeros(len(rows), np.int64))


def with_each_games_names(rows: pd.DataFrame, names: Mapping[str, Names]) -> pd.DataFrame:
    """As `with_names`, for rows of several games. `names` are by game id."""
    return _named(rows, list(names.values()), pd.Index(list(names)).get_indexer(rows["game_id"]))


def _named(rows: pd.DataFrame, names: Sequence[Names], whose: np.ndarray) -> pd.DataFrame:
    """`whose` (rows,) says which of `names` each row takes."""
    abbreviations = [{team.team_id: team.abbreviation for team in each.teams} for each in names]

    def team(game: int, team_id: int) -> str:
        return abbreviations[game].get(team_id) or league.team(team_id).abbreviation

    def player(game: int, player_id: int) -> str:
        return full_name(player_id, names[game].players)

    rows = rows.copy(deep=False)
    for column in [*player_columns(rows), *rows.filter(regex="team_id$")]:
        name = team if column.endswith("team_id") else player
        places, ids = pd.factorize(rows[column].to_numpy(np.int64, na_value=0))
        places, pairs = pd.factorize(places * len(names) + whose)  # each game and id is named once
        found = zip((pairs % len(names)).tolist(), ids[pairs // len(names)].tolist(), strict=True)
        named = pd.array([name(game, each) if each else None for game, each in found], "str")
        rows.insert(rows.columns.get_loc(column) + 1, column.removesuffix("_id"), named.take(places))
    return with_own_ids(rows)


def _joined(games: Games) -> pd.DataFrame:
    """With each row's `game_id` first."""
    rows = pd.concat(games.values(), ignore_index=True)
    rows.insert(0, "game_id", pd.array(list(games), "str").repeat(list(map(len, games.values()))))
    return rows


def _tidied(rows: pd.DataFrame) -> pd.DataFrame:
    """Feet and seconds to the hundredths that the tracking has."""
    return rounded(rows, 2)


def rounded(rows: pd.DataFrame, decimals: int) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(rows.select_dtypes("float32"), "float64")).round(decimals)
