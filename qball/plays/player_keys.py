"""Replace players' ids by `league.player_key`, so that another league's are not taken for NBA players.

Files, stored games and exports have each league's own ids. Models, scenes, scores and pages have the keys.
The two differ only for a player of another league who shares his id with an NBA player.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from qball import league
from qball.game import LABEL_TABLES, Game, Plays

_NOT_PLAYERS = ("game_id", "possession_id", "action_id", "team_id", "defense_team_id")


def keys_of(game: Game) -> dict[int, int]:
    """Id -> key, for each of the game's players whose key differs from his id."""
    if all(league.is_nba(team.team_id) for team in game.teams):
        return {}
    teams = {player.player_id: player.team_id for player in game.players.values()}
    if game.play_by_play is not None:
        teams |= zip(
            game.play_by_play["player_id"].tolist(), game.play_by_play["team_id"].tolist(), strict=True
        )
    keys = {player_id: league.player_key(player_id, team_id) for player_id, team_id in teams.items()}
    return {player_id: key for player_id, key in keys.items() if key != player_id}


def keyed_ids(ids: np.ndarray, keys: Mapping[int, int]) -> np.ndarray:
    keyed = ids.copy()
    for player_id, key in keys.items():
        keyed[ids == player_id] = key
    return keyed


def with_player_keys(game: Game, plays: Plays) -> tuple[Game, Plays]:
    """The same game and plays, with keys wherever they had players' ids."""
    keys = keys_of(game)
    if not keys:
        return game, plays
    tracking = replace(game.tracking, player_ids=keyed_ids(game.tracking.player_ids, keys))
    log = None if game.play_by_play is None else _with_ids_changed(game.play_by_play, keys)
    tables = {name: _with_ids_changed(getattr(plays, name), keys) for name in LABEL_TABLES}
    possessions = tables["possessions"]
    possessions["free_throw_shooters"] = [keyed_ids(ids, keys) for ids in possessions["free_throw_shooters"]]
    game = replace(game, players=league.by_key(game.players), tracking=tracking, play_by_play=log)
    return game, replace(plays, **tables)


def with_own_ids(table: pd.DataFrame) -> pd.DataFrame:
    """A table for export, with players' ids as their own league's files have them."""
    keys = {key for name in player_columns(table) for key in table[name].dropna().unique().tolist()}
    return _with_ids_changed(table, {key: league.own_id(key) for key in keys if key != league.own_id(key)})


def player_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name.endswith("_id") and name not in _NOT_PLAYERS]


def _with_ids_changed(table: pd.DataFrame, changes: Mapping[int, int]) -> pd.DataFrame:
    columns = player_columns(table) if changes else []
    return table.assign(**{name: table[name].replace(dict(changes)) for name in columns})
