"""How each possession ended, by the play-by-play: the rows of one ending are merged into an `Ending`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from qball.game import NOBODY, SHOT_ENDINGS, Game, Team

_SAME_WHISTLE_SECONDS = 3.0  # the rows of one stoppage can have clocks this far apart


@dataclass
class Ending:
    """The end of one possession, or a trip to the line within one. Matching fills in `frame` and `found`."""

    kind: str  # as `ending` in `Plays.possessions`
    period: int
    game_clock: float
    side: int  # NOBODY when the period ran out on whoever had the ball
    player_id: int = 0
    other_player_id: int = 0  # who assisted, blocked or stole
    detail: str = ""  # of the shot, turnover or foul
    shot_value: int = 0
    field_goal_points: int = 0
    free_throws: int = 0
    free_throws_made: int = 0
    free_throw_player_id: int = 0  # after a basket, it can be a teammate who was fouled
    keeps_ball: bool = False  # a trip after which his team throws the ball in, so the possession goes on
    earlier_trips: list["Ending"] = field(default_factory=list)  # such trips within this possession
    event_number: int | None = None  # None when only the tracking shows it
    description: str = ""
    score: tuple[int, int] | None = None  # home and away, before it
    frame: int = NOBODY
    found: bool = False  # `frame` was matched in the tracking, not estimated from the clock

    @property
    def is_shot(self) -> bool:
        return self.kind in SHOT_ENDINGS

    @property
    def is_attempt(self) -> bool:
        """A shot, including a fouled miss, which the box score does not count."""
        return self.is_shot or (self.kind == "foul" and self.detail == "shooting")

    @property
    def points(self) -> float:
        return np.nan if self.event_number is None else self.field_goal_points + self.free_throws_made

    @property
    def with_trips(self) -> list["Ending"]:
        """Everything that can score in its possession, in order."""
        return [*self.earlier_trips, self]

    @property
    def possession_points(self) -> float:
        return sum(part.points for part in self.with_trips)

    @property
    def possession_side(self) -> int:
        """The attacking side. If the period ran out, it is known only from an earlier trip to the line."""
        return self.with_trips[0].side

    def follows_miss(self, before: "Ending") -> bool:
        """Whether it is a second chance. `before` is the last ending that did not keep the ball."""
        missed = before.free_throws_made < before.free_throws or (
            before.is_shot and not before.field_goal_points
        )
        return missed and (before.side, before.period) == (self.possession_side, self.period)


def logged_endings(game: Game) -> list[Ending]:
    """The endings of the tracked periods, in the order of the log. Technical free throws belong to none."""
    if game.play_by_play is None:
        return []
    periods = set(np.unique(game.tracking.period).tolist())
    return [ending for ending in endings_in(game.play_by_play, game.teams) if ending.period in periods]


def endings_in(play_by_play: pd.DataFrame, teams: Sequence[Team]) -> list[Ending]:
    """The endings of every period, tracked or not."""
    sides = {team.team_id: side for side, team in enumerate(teams)}
    endings: list[Ending] = []
    foul, score = None, (0, 0)
    for row in play_by_play.itertuples(index=False):
        side = sides.get(row.team_id, NOBODY)
        if row.kind == "period_end":
            endings.append(_ending("period_end", row, NOBODY, score))
        elif side == NOBODY:
            pass
        elif row.kind == "shot":
            shot = _ending("shot", row, side, score)
            shot.shot_value, shot.field_goal_points = row.value, row.points
            endings.append(shot)
        elif row.kind == "turnover" or (row.kind == "foul" and row.detail == "offensive"):
            _add_turnover(endings, row, side, score)
        elif row.kind == "foul" and row.detail != "technical":
            foul = row
        elif row.kind == "free_throw" and row.detail != "technical":
            _add_free_throw(endings, row, foul, side, score)
            foul = None
        score = (row.home_score, row.away_score)
    for trip, following in zip_longest(endings, endings[1:]):
        _attach_trip(trip, following)
    return endings


def _ending(kind: str, row: Any, side: int, score: tuple[int, int]) -> Ending:
    return Ending(
        kind,
        row.period,
        row.game_clock,
        side,
        player_id=row.player_id,
        other_player_id=row.other_player_id,
        detail=row.detail,
        event_number=row.event_number,
        description=row.description,
        score=score,
    )


def same_whistle(earlier: Any, row: Any) -> bool:
    return earlier.period == row.period and abs(earlier.game_clock - row.game_clock) <= _SAME_WHISTLE_SECONDS


def _add_turnover(endings: list[Ending], row: Any, side: int, score: tuple[int, int]) -> None:
    """An offensive foul is logged as a foul and as a turnover, in either order. The turnover is kept."""
    last = endings[-1] if endings else None
    if last and last.kind == "turnover" and last.side == side and same_whistle(last, row):
        if row.kind == "foul":
            return
        if last.detail == "offensive":
            endings.pop()
    endings.append(_ending("turnover", row, side, score))


def _add_free_throw(endings: list[Ending], row: Any, foul: Any, side: int, score: tuple[int, int]) -> None:
    """Add a free throw to the trip that it continues, to the basket that it follows, or to a new trip.

    `foul` is the last one since the previous free throw, or None.
    """
    own = (e for e in reversed(endings[-3:]) if e.side == side and same_whistle(e, row))
    last = next((e for e in own if e.free_throws or e.field_goal_points), None)
    retaken = last and foul is None and row.attempts == last.free_throws == 1
    if last and last.free_throws and (row.attempt > 1 or retaken):
        trip = last
    elif last and last.kind == "shot" and row.attempts <= 1:
        trip = last
        trip.kind, trip.free_throws = "and_one", 1
    else:
        trip = _ending("foul", row, side, score)
        trip.free_throws = max(row.attempts, 1)
        # A lone free throw with no basket is for a foul away from the play, or one that stopped a break.
        trip.keeps_ball = row.detail in ("flagrant", "clear_path") or row.attempts == 1
        if foul is not None and foul.team_id != row.team_id and same_whistle(foul, row):
            trip.detail, trip.event_number = foul.detail, foul.event_number
        endings.append(trip)
    trip.free_throw_player_id = row.player_id
    trip.free_throws_made += row.points
    trip.free_throws = max(trip.free_throws, trip.free_throws_made)


def _attach_trip(trip: Ending, following: Ending | None) -> None:
    """Attach a trip that keeps the ball to its team's next ending. With none, it ends the possession."""
    same_side = following and following.period == trip.period and following.side in (trip.side, NOBODY)
    if trip.keeps_ball and following and same_side:
        following.earlier_trips, trip.earlier_trips = trip.with_trips, []
    else:
        trip.keeps_ball = False
