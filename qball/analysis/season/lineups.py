"""Who is on the floor at each row of the play-by-play, tracked or not.

The log lists substitutions, but neither a period's starters nor the changes between periods. So a period
begins with five open places, and whoever appears in it before being substituted in has held one from its
start. A place that no row fills is filled from the tracking, or else from the end of the period before.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from qball.analysis.wording import short_names
from qball.game import AWAY, HOME, Game
from qball.league import fold
from qball.plays.endings import same_whistle

UNKNOWN = 0  # in place of a player whom nothing names
_NEEDS_THE_FLOOR = ("shot", "free_throw", "rebound", "turnover", "foul", "jump_ball")


@dataclass(frozen=True)
class Lineups:
    fives: np.ndarray  # (rows, 2, 5) by side, in order of id, after the row; so any `UNKNOWN` comes first
    assumed: list[tuple[int, int]]  # (period, player id): he has no row in it, but ended the period before


@dataclass(eq=False)
class _Place:
    """One player's unbroken time on the floor within a period."""

    player_id: int = UNKNOWN


def lineups(game: Game, rows: Sequence[Any]) -> Lineups:
    """`rows` are those of the game's play-by-play, as named tuples."""
    rows = [_with_substitute(row, game) for row in rows]
    fives, assumed = np.zeros((len(rows), 2, 5), np.int64), []
    has_substitutions = any(row.kind == "substitution" for row in rows)
    for side in (HOME, AWAY):
        team_id, tracking = game.teams[side].team_id, game.tracking
        team = {player.player_id for player in game.players.values() if player.team_id == team_id}
        team |= {row.player_id for row in rows if row.team_id == team_id}
        team |= set(np.unique(tracking.player_ids[:, side]).tolist())
        start = 0
        for period, group in groupby(rows, lambda row: row.period):
            own, frames = list(group), tracking.period == period
            tracked, found = tracking.player_ids[frames, side], fives[start : start + len(own), side]
            if not has_substitutions and len(np.unique(tracked)) > 5:  # only the tracking shows the changes
                passed = (tracking.game_clock[frames] >= [[row.game_clock] for row in own]).sum(axis=1)
                found[:] = np.sort(tracked[np.maximum(passed - 1, 0)])
            else:
                follows = start and rows[start - 1].period == period - 1
                before = set(fives[start - 1, side].tolist()) if follows else set()
                found[:], silent = _from_the_log(own, team_id, team - {UNKNOWN}, tracked, before)
                assumed += [(period, player_id) for player_id in silent]
            start += len(own)
    return Lineups(fives, assumed)


def whistles(rows: Sequence[Any]) -> np.ndarray:
    """For each row, the one whose players answer for it: its own, or for a free throw that of its foul.

    Substitutes come on between a foul and its free throws, which belong to those who were there for it.
    """
    found = np.arange(len(rows))
    last_fouls: dict[tuple[int, bool], int] = {}  # by team, and by whether it was a technical
    for index, row in enumerate(rows):
        technical = row.detail == "technical"
        if row.kind == "foul":
            last_fouls[row.team_id, technical] = index
        elif row.kind == "free_throw":
            fouls = [
                foul for (team, kind), foul in last_fouls.items() if team != row.team_id and kind == technical
            ]
            found[index] = max((foul for foul in fouls if same_whistle(rows[foul], row)), default=index)
    return found


def _with_substitute(row: Any, game: Game) -> Any:
    """PlayByPlayV3 gives no id for a substitute with no row of his own, so find his name in the roster."""
    if row.kind != "substitution" or row.other_player_id != UNKNOWN:
        return row
    named = [
        player_id
        for player_id, player in game.players.items()
        if player.team_id == row.team_id
        and player_id != row.player_id
        and f" {fold(short_names({player_id: player})[player_id])} "
        in fold(row.description).partition(" for ")[0] + " "
    ]
    return row._replace(other_player_id=named[0]) if len(named) == 1 else row


def _from_the_log(
    period: list[Any], team_id: int, team: set[int], tracked: np.ndarray, before: set[int]
) -> tuple[list[list[int]], list[int]]:
    """A team's five after each row of a period, and those assumed because they ended the one `before`."""
    starters = [_Place() for _ in range(5)]
    floors = _follow(period, team_id, team, starters)
    named = {UNKNOWN} | {place.player_id for floor in (starters, *floors) for place in floor}
    empty = [place for place in starters if place.player_id == UNKNOWN]
    seen, stayed = _most_seen(tracked, named), sorted(before - named)
    assumed = stayed if not seen and len(stayed) == len(empty) else []
    for place, player_id in zip(empty, seen or assumed, strict=False):
        place.player_id = player_id
    return [sorted(place.player_id for place in floor) for floor in floors], assumed


def _follow(period: list[Any], team_id: int, team: set[int], floor: list[_Place]) -> list[list[_Place]]:
    """The five places after each row of a period. Open ones are filled as their players appear."""
    # The rows of one stoppage are logged in any order, so a player may act just outside his time.
    changing = {
        (player_id, row.game_clock)
        for row in period
        if row.kind == "substitution"
        for player_id in (row.player_id, row.other_player_id)
    }
    floors = []
    for row in period:
        if row.kind == "substitution" and row.team_id == team_id:
            floor = _including(row.player_id, floor)
            leaving = next(place for place in floor if place.player_id == row.player_id)
            floor = [_Place(row.other_player_id) if place is leaving else place for place in floor]
        elif row.kind in _NEEDS_THE_FLOOR and row.detail != "technical":  # the bench can earn a technical
            for player_id in (row.player_id, row.other_player_id):
                if player_id in team and (player_id, row.game_clock) not in changing:
                    floor = _including(player_id, floor)
        floors.append(floor)
    return floors


def _including(player_id: int, floor: list[_Place]) -> list[_Place]:
    """The floor with him in his place, or else in an open one.

    Where five others are on, the log lacks a change, so none of them is sure until he appears again.
    """
    for wanted in (player_id, UNKNOWN):
        for place in floor:
            if place.player_id == wanted:
                place.player_id = player_id
                return floor
    return [_Place(player_id), *(_Place() for _ in floor[1:])]


def _most_seen(tracked: np.ndarray, named: set[int]) -> list[int]:
    """The players in (frames, 5) ids who are not `named`, the longest tracked first."""
    ids, frames = np.unique(tracked, return_counts=True)
    return [player_id for player_id in ids[np.argsort(-frames)].tolist() if player_id not in named]
