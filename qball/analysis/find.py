"""Find possessions across the library."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from qball.analysis.links import Param
from qball.analysis.replay.untracked import ENDINGS, stops_early
from qball.analysis.season.game_scores import LINEUP
from qball.errors import InputError
from qball.game import SHOT_TYPES
from qball.league import PERIOD_SECONDS, REGULAR_PERIODS, TEAMS

OVERTIME = REGULAR_PERIODS + 1  # as a period to search for, it means any overtime
RESULTS = ("made", "missed", "turnover", "fouled")
SHOTS = ("three", *SHOT_TYPES)
Order = Literal["played", "highest", "lowest", "costliest"]
_SORTS = {"highest": ("value", -1), "lowest": ("value", 1), "costliest": ("points_left", -1)}
_TEAMS = {team_id: team.abbreviation for team_id, team in TEAMS.items()}


@dataclass(frozen=True)
class Filter:
    """A possession must meet every field that is set, and any one of a field's several values."""

    game_id: Annotated[str | None, Param("in_game")] = None
    team_id: Annotated[int | None, Param("team", _TEAMS)] = None  # attacking
    defense_team_id: Annotated[int | None, Param("against", _TEAMS)] = None
    player_id: Annotated[int | None, Param("player")] = None  # who shot, was fouled or lost the ball
    defender_id: Annotated[int | None, Param("defender")] = None  # the nearest to him then
    on_court: tuple[int, ...] = ()  # all of these were attacking; known once a game is scored
    periods: tuple[int, ...] = ()
    clock: Annotated[tuple[float, float], Param("between")] = (0, PERIOD_SECONDS)  # seconds left as it ended
    results: tuple[str, ...] = ()  # of `RESULTS`; an and-one is both made and fouled
    shots: tuple[str, ...] = ()  # of `SHOTS`; a three is not also a jump shot

    def __post_init__(self) -> None:
        for given, known in ((self.results, RESULTS), (self.shots, SHOTS)):
            if unknown := set(given) - set(known):
                raise InputError(f"Cannot search for “{min(unknown)}”: choose from {', '.join(known)}.")


def find(possessions: pd.DataFrame, wanted: Filter, order: Order = "played") -> pd.DataFrame:
    """The rows of `Snapshot.possessions` that match. Those with no value yet sort last."""
    keep = possessions["end_clock"].between(*wanted.clock).to_numpy(copy=True)
    for name in ("game_id", "team_id", "defense_team_id", "player_id", "defender_id"):
        if (value := getattr(wanted, name)) is not None:
            keep &= (possessions[name] == value).to_numpy()
    for player_id in wanted.on_court:
        keep &= np.any([possessions[column].to_numpy() == player_id for column in LINEUP], axis=0)
    if wanted.periods:
        keep &= np.isin(np.minimum(possessions["period"].to_numpy(), OVERTIME), wanted.periods)
    if wanted.results:
        keep &= np.any([_has_result(possessions, result) for result in wanted.results], axis=0)
    if wanted.shots:
        three = (possessions["shot_value"] == 3).to_numpy()
        keep &= np.where(three, "three" in wanted.shots, possessions["shot_type"].isin(wanted.shots))
    rows = np.flatnonzero(keep)
    if order in _SORTS:
        column, sign = _SORTS[order]
        values = ending_value(possessions) if column == "value" else possessions[column]
        rows = rows[np.argsort(sign * values.to_numpy(float)[rows], kind="stable")]
    return possessions.iloc[rows]


def ending_value(possessions: pd.DataFrame) -> pd.Series:
    """Expected points as the shot, foul or turnover came: what the court shows then. NaN if untracked."""
    return possessions["value"].where(possessions["ending"].isin(ENDINGS) & ~stops_early(possessions))


def left_out(possessions: pd.DataFrame, unreplayed: pd.DataFrame, wanted: Filter) -> pd.DataFrame:
    """The logged plays that `find` misses for want of tracking. `unreplayed` is `untracked.unreplayed`.

    Only tracking knows defenders and lineups, so these plays may or may not meet those two filters.
    """
    missed = find(unreplayed, replace(wanted, defender_id=None, on_court=()))
    if wanted.defender_id is None:
        return missed
    unguarded = find(possessions[stops_early(possessions)], replace(wanted, defender_id=None))
    return pd.concat([missed, unguarded[missed.columns]], ignore_index=True)


def _has_result(possessions: pd.DataFrame, result: str) -> pd.Series:
    ending, made = possessions["ending"], possessions["field_goal_points"] > 0
    if result == "made":
        return made
    if result == "missed":
        return (ending == "shot") & ~made & possessions["points"].notna()
    return ending.isin(["turnover"] if result == "turnover" else ["foul", "and_one"])
