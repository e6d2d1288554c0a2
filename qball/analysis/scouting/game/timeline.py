"""A game's play-by-play laid out in time, and the spans of it that make runs and stints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from qball import league
from qball.analysis.season.lineups import whistles
from qball.analysis.season.logged_plays import points_by_row
from qball.game import Game

_SILENT_SECONDS = 60.0  # a log with no row for longer, at either end of a period, lacks that part of it
_MARGIN_DEVIATION = 13.0  # points: of the final margin between two even teams
_TANH_TO_NORMAL = 0.85  # within 0.01 of the normal distribution
_REGULATION_SECONDS = league.REGULAR_PERIODS * league.PERIOD_SECONDS
_LEAST_SECONDS = 15.0  # about one possession: even at the buzzer, a small lead was never certain


@dataclass(frozen=True)
class Timeline:
    """For the n rows of a play-by-play. Times are seconds since the tip-off, and scores are by side."""

    period: np.ndarray  # (n,)
    time: np.ndarray  # (n,) of the row
    since: np.ndarray  # (n,) the same, but the start of the period for its first row
    until: np.ndarray  # (n,) of the next row, or the end of the period
    part: np.ndarray  # (n,) rises where the log skips some of the game
    score: np.ndarray  # (n, 2) after the row
    points: np.ndarray  # (n, 2) with each free throw's moved to the row of its foul
    before: np.ndarray  # (n, 2) the score before the row, counted in that same way

    @classmethod
    def of(cls, game: Game, rows: Sequence[Any]) -> "Timeline":
        """`rows` are those of the game's play-by-play, as named tuples. There must be one."""
        period, clock, *score = np.array(
            [(row.period, row.game_clock, row.home_score, row.away_score) for row in rows], float
        ).T
        time, board = league.elapsed(period, clock), np.column_stack(score).astype(np.int64)
        opens, closes = np.diff(period, prepend=0) != 0, np.diff(period, append=0) != 0
        start, end = league.elapsed(period - 1, clock * 0), league.elapsed(period, clock * 0)
        since = np.where(opens & (time - start < _SILENT_SECONDS), start, time)
        played_out = (clock < 1) | ((clock < _SILENT_SECONDS) & (period < period[-1]))
        until = np.where(closes, np.where(played_out, end, time), np.roll(time, -1))

        logged = points_by_row(game)
        points = np.zeros_like(logged)
        np.add.at(points, whistles(rows), logged)
        before = board - logged.cumsum(axis=0) + points.cumsum(axis=0) - points
        part = np.cumsum(since > np.r_[np.inf, until[:-1]])
        return cls(period.astype(np.int64), time, since, until, part, board, points, before)

    def lead(self, side: int) -> np.ndarray:
        """(n,) after each row."""
        return self.score[:, side] - self.score[:, 1 - side]

    def spans(self, found: Iterable[tuple[int, int, int, float, float]]) -> pd.DataFrame:
        """A table of spans, each given as its `side`, `first_row`, `last_row`, `start` and `end`.

        It adds `period` and `game_clock` at the start, `seconds`, `points` and `opponent_points`,
        and `score` and `opponent_score` at the start.
        """
        columns = {"side": int, "first_row": int, "last_row": int, "start": float, "end": float}
        table = pd.DataFrame(list(found), columns=list(columns)).astype(columns)
        side, first, last = (table[name].to_numpy() for name in ("side", "first_row", "last_row"))
        period = self.period[first]
        table = table.assign(period=period, game_clock=league.elapsed(period, period * 0) - table["start"])
        table["seconds"] = table["end"] - table["start"]
        for prefix, whose in (("", side), ("opponent_", 1 - side)):
            score = self.before[first, whose]
            table[f"{prefix}points"] = self.before[last, whose] + self.points[last, whose] - score
            table[f"{prefix}score"] = score
        return table


def chance_to_win(lead: Any, time: Any) -> Any:
    """A rough one, with the margin as a random walk. It only ranks spans, and is never shown."""
    overtime_left = (_REGULATION_SECONDS - time) % league.OVERTIME_SECONDS
    left = np.where(time <= _REGULATION_SECONDS, _REGULATION_SECONDS - time, overtime_left)
    spread = _MARGIN_DEVIATION * np.sqrt((left + _LEAST_SECONDS) / _REGULATION_SECONDS)
    return (1 + np.tanh(_TANH_TO_NORMAL * lead / spread)) / 2


def swing(spans: pd.DataFrame) -> pd.Series:
    """How much each of `Timeline.spans` raised its side's `chance_to_win`."""
    lead = spans["score"] - spans["opponent_score"]
    after = lead + spans["points"] - spans["opponent_points"]
    return chance_to_win(after, spans["end"]) - chance_to_win(lead, spans["start"])
