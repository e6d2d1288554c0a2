"""Shots, turnovers and trips to the line that the play-by-play has and the tracking lacks."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from qball.game import Team
from qball.library.store import GameInfo, Library
from qball.plays.endings import endings_in

ENDINGS = ("shot", "and_one", "foul", "turnover")  # the others end a possession with no action
_COLUMNS = ["game_id", "period", "end_clock", "team_id", "defense_team_id", "ending"]
_COLUMNS += ["player_id", "shot_type", "shot_value", "field_goal_points", "points"]
_CACHED_GAMES = 4096  # three seasons


def stops_early(possessions: pd.DataFrame) -> pd.Series:
    """Whether each possession's replay lacks the shot, turnover or foul that ended it."""
    logged = possessions["ending"].isin(ENDINGS) & possessions["points"].notna()
    return logged & (possessions["defender_id"] == 0)  # an ending that was tracked has a nearest defender


def unreplayed(library: Library, games: list[GameInfo]) -> pd.DataFrame:
    """The logged plays of `games` that have no replay at all, in the columns of a table of possessions.

    Nobody knows their defenders or lineups, so those columns are left out.
    """
    logged = [info for info in games if info.has_play_by_play]
    return _table(library.folder, tuple((info.game_id, info.teams, info.revision) for info in logged))


@lru_cache(2)
def _table(folder: Path, games: tuple[tuple[str, tuple[Team, Team], str], ...]) -> pd.DataFrame:
    return pd.DataFrame([row for game in games for row in _rows(folder, *game)], columns=_COLUMNS)


@lru_cache(_CACHED_GAMES)
def _rows(folder: Path, game_id: str, teams: tuple[Team, Team], _revision: str) -> list[tuple[Any, ...]]:
    library = Library(folder)
    replayed = set(library.table(game_id, "possessions")["event_number"].dropna())
    return [
        (
            *(game_id, ending.period, ending.game_clock),
            *(teams[ending.side].team_id, teams[1 - ending.side].team_id, ending.kind, ending.player_id),
            *(ending.detail * ending.is_shot, ending.shot_value, ending.field_goal_points, ending.points),
        )
        for ending in endings_in(library.table(game_id, "play_by_play", keyed=True), teams)
        if ending.kind in ENDINGS and not ending.keeps_ball and ending.event_number not in replayed
    ]
