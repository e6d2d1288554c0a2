"""Fouls given on purpose, to stop the clock or to send a poor shooter to the line.

They are the bench's choice, so their free throws are charged to no defender. Only a foul that is not on a
shot, and that gives free throws, can be one. The limits below are where scorers' own "take foul" marks fall
in the 2015-16 play-by-play. Scorers mark only about half of them, so the mark alone is not enough.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from qball.game import HOME, Game, Plays, Team
from qball.league import REGULAR_PERIODS, SHOT_CLOCK_SECONDS
from qball.plays.endings import Ending, endings_in

POOR_FREE_THROW_RATE = 0.6  # two shots at this rate are worth about as much as a good possession
_QUICK_SECONDS = 10.0  # a defense that means to foul does not wait longer
_LAST_SECONDS = 90.0  # no team fouls for the clock any earlier
_HOPELESS_POINTS = 12  # further behind, it lets the clock run
_UP_THREE_SECONDS = 10.0  # a team three ahead fouls this late, to deny the tying shot
_AGAIN_SECONDS = 90.0  # between two fouls on one target
_STARTS_A_PLAY = ("shot", "free_throw", "turnover", "rebound", "jump_ball", "period_start")


@dataclass(frozen=True)
class _Foul:
    event_number: int
    period: int
    game_clock: float
    fouled_id: int
    lead: int  # of the team that fouled
    quick: bool
    marked: bool  # the scorer called it a take foul


def intentional_fouls(log: pd.DataFrame, teams: Sequence[Team]) -> set[int]:
    """The `event_number` of each that the play-by-play alone shows. Its possession has the same number."""
    return intentional_among(endings_in(log, teams), log)


def intentional_among(endings: list[Ending], log: pd.DataFrame) -> set[int]:
    """The same, for endings that have already been read from `log`."""
    if not any(ending.kind == "foul" and ending.detail == "personal" for ending in endings):
        return set()
    return _evident(_fouls_to_the_line(log, endings), log)


def all_intentional_fouls(
    game: Game, plays: Plays, free_throw_rate: Callable[[np.ndarray], np.ndarray]
) -> set[int]:
    """Those of `intentional_fouls`, and quick fouls on a poor shooter, tracked away from the ball."""
    if game.play_by_play is None:
        return set()
    fouls = _fouls_to_the_line(game.play_by_play, endings_in(game.play_by_play, game.teams))
    off_ball = set(plays.actions.loc[~plays.actions["on_ball"], "event_number"].dropna())
    poor = free_throw_rate(np.array([foul.fouled_id for foul in fouls], np.int64)) < POOR_FREE_THROW_RATE
    return _evident(fouls, game.play_by_play) | {
        foul.event_number
        for foul, is_poor in zip(fouls, poor, strict=True)
        if is_poor and foul.quick and foul.event_number in off_ball
    }


def _fouls_to_the_line(log: pd.DataFrame, endings: list[Ending]) -> list[_Foul]:
    row_of = {number: row for row, number in enumerate(log["event_number"].tolist())}
    play_began = log["game_clock"].where(log["kind"].isin(_STARTS_A_PLAY)).ffill().to_numpy()
    fouls = []
    for trip in endings:
        if trip.kind == "foul" and trip.detail == "personal" and trip.event_number is not None and trip.score:
            row, home_lead = row_of[trip.event_number], trip.score[0] - trip.score[1]
            fouls.append(
                _Foul(
                    trip.event_number,
                    trip.period,
                    trip.game_clock,
                    trip.player_id,
                    lead=-home_lead if trip.side == HOME else home_lead,
                    quick=bool(play_began[row] - trip.game_clock <= _QUICK_SECONDS),
                    marked="take foul" in log["description"].iat[row].lower(),
                )
            )
    return fouls


def _evident(fouls: list[_Foul], log: pd.DataFrame) -> set[int]:
    shooters = np.where(log["kind"] == "free_throw", log["player_id"], 0)
    points = log["points"].to_numpy()
    made = {
        foul.fouled_id: points[shooters == foul.fouled_id].mean()
        for foul in fouls
        if foul.fouled_id in shooters
    }
    return {
        foul.event_number
        for foul in fouls
        if foul.marked or _for_the_clock(foul) or _on_a_target(foul, fouls, made.get(foul.fouled_id, 1.0))
    }


def _for_the_clock(foul: _Foul) -> bool:
    """Late, by a team that needs more possessions than the clock leaves it, or that leads by three."""
    if foul.period < REGULAR_PERIODS:
        return False
    if foul.lead == 3:
        return foul.game_clock <= _UP_THREE_SECONDS
    needed = math.ceil(-foul.lead / 3)
    late = foul.game_clock <= min(needed * SHOT_CLOCK_SECONDS, _LAST_SECONDS)
    at_once = foul.quick or foul.game_clock <= SHOT_CLOCK_SECONDS
    return 0 < -foul.lead <= _HOPELESS_POINTS and late and at_once


def _on_a_target(foul: _Foul, fouls: list[_Foul], made_share: float) -> bool:
    """A quick foul on a man who is missing, close to a marked one on him or to two more like it."""
    others = [
        other
        for other in fouls
        if other is not foul
        and other.quick
        and (other.fouled_id, other.period) == (foul.fouled_id, foul.period)
        and abs(other.game_clock - foul.game_clock) <= _AGAIN_SECONDS
    ]
    repeated = len(others) > 1 or any(other.marked for other in others)
    return foul.quick and made_share < POOR_FREE_THROW_RATE and repeated
