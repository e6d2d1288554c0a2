"""A game's tables as they leave Q-Ball, for an export or a notebook: with keys to join on, and names."""

from collections.abc import Iterable, Mapping

import pandas as pd

from qball import league
from qball.analysis.wording import full_name
from qball.game import Player, Team
from qball.plays.player_keys import player_columns, with_own_ids

_ACTION_COLUMNS = ["period", "game_clock", "possession_id", "team_id", "player_id", "action", "receiver_id"]
_ACTION_COLUMNS += ["x", "y", "points", "event_number", "completed", "action_id", "frame"]
_INTERNAL_COLUMNS = ["start_frame", "end_frame", "replay_end_frame", "side", "turn", "free_throw_shooters"]


def actions_table(game_id: str, actions: pd.DataFrame) -> pd.DataFrame:
    return _tidied(game_id, actions.assign(action_id=range(len(actions)))[_ACTION_COLUMNS])


def possessions_table(game_id: str, possessions: pd.DataFrame) -> pd.DataFrame:
    return _tidied(game_id, possessions.drop(columns=_INTERNAL_COLUMNS))


def events_table(game_id: str, events: pd.DataFrame) -> pd.DataFrame:
    """Words that do not apply, such as a drive's coverage, are missing values."""
    rows = events.drop(columns="time")
    words = {name: rows[name].mask(rows[name] == "") for name in rows.select_dtypes("str")}
    first = ["period", "game_clock"]
    return _tidied(game_id, rows.assign(**words)[[*first, *rows.columns.drop(first)]])


def matchups_table(game_id: str, matchups: pd.DataFrame) -> pd.DataFrame:
    """Totals for each attacker and defender, with the count of possessions in which they met."""
    pairs = matchups.drop(columns="possession_id").groupby(["player_id", "defender_id", "team_id"])
    totals = pairs.sum(skipna=False).assign(possessions=pairs.size()).reset_index()
    return _tidied(game_id, totals.sort_values("seconds", ascending=False, kind="stable", ignore_index=True))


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
    rows, abbreviations = rows.copy(deep=False), {team.team_id: team.abbreviation for team in teams}
    for column in [*player_columns(rows), *rows.filter(regex="team_id$")]:
        ids = set(rows[column].dropna().astype(int).unique().tolist()) - {0}
        if column.endswith("team_id"):
            names = {each: abbreviations.get(each) or league.team(each).abbreviation for each in ids}
        else:
            names = {each: full_name(each, players) for each in ids}
        named = pd.Series(rows[column].map(names), dtype="str")
        rows.insert(rows.columns.get_loc(column) + 1, column.removesuffix("_id"), named)
    return with_own_ids(rows)


def _tidied(game_id: str, rows: pd.DataFrame) -> pd.DataFrame:
    """With the game's id first, and feet and seconds to the hundredths that the tracking has."""
    rows = rounded(rows, 2)
    rows.insert(0, "game_id", game_id)
    return rows


def rounded(rows: pd.DataFrame, decimals: int) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(rows.select_dtypes("float32"), "float64")).round(decimals)
