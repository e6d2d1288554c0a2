"""Turn a game's play-by-play rows into its table: order them, check that none are missing, add scores."""

from __future__ import annotations

from collections import Counter
from dataclasses import fields
from itertools import pairwise
from typing import TYPE_CHECKING

from qball import league
from qball.errors import InputError
from qball.game import AWAY, HOME, Player
from qball.league import PERIOD_SECONDS
from qball.readers.play_by_play import PlayByPlay, Row
from qball.readers.raw_tracking import MAX_PERIOD
from qball.text import MAX_DESCRIPTION_CHARACTERS, one_line

if TYPE_CHECKING:
    import pandas as pd

_TIP_OFF = (1, -PERIOD_SECONDS)
_SURELY_VARIED_SHOTS = 25  # among this many, both teams shoot, and some go in and some do not
_LOG_ERROR_POINTS, _LOG_ERROR_SHARE = 3, 0.05  # real logs are out by one point at most


def in_order_of_play(rows: list[Row]) -> list[Row]:
    """Each row once. An original log never runs the clock backwards, so one that does must be reordered."""
    rows = list({(row.event_number, row.period, row.kind, row.description): row for row in rows}.values())
    if _in_logged_order(rows):
        return rows
    if _in_logged_order(rows[::-1]):
        return rows[::-1]
    return sorted(rows, key=lambda row: (*_moment(row), row.kind == "period_end", row.event_number))


def build_log(game_id: str, rows: list[Row], players: dict[int, Player], at_home: Counter[int]) -> PlayByPlay:
    """`rows` are `in_order_of_play`. `at_home` counts each team's rows on the home side."""
    if wrong := [row for row in rows if not 1 <= row.period <= MAX_PERIOD]:
        raise InputError(
            f"its event {wrong[0].event_number} is in period {wrong[0].period}, which no game has."
        )
    if any(abs(row.event_number) > league.MAX_ID for row in rows):
        raise InputError("its event numbers are too large to be a game's.")
    home_team_id = next((team for team, count in at_home.most_common() if team and count > 0), 0)
    for row in rows:
        if row.kind == "period_start" or _moment(row) == _TIP_OFF:  # some carry the game's final score
            row.home_score = row.away_score = -1
    _correct_free_throws(rows, home_team_id)
    _check_unfiltered(rows)
    return PlayByPlay(game_id, _as_table(rows, home_team_id), players, home_team_id)


def migrate_stored_log(table: pd.DataFrame, home_team_id: int) -> pd.DataFrame:
    """Apply today's rules for scores and free throws to a table that an earlier Q-Ball stored."""
    rows = [Row(**record) for record in table.to_dict("records")]
    counts_points = any(map(_counts_points, rows))
    for row in rows:
        sure = row.kind == "period_end" or (row.points and (_counts_points(row) or not counts_points))
        if not sure:
            row.home_score = row.away_score = -1
    _correct_free_throws(rows, home_team_id)
    return _as_table(rows, home_team_id) if rows else table


def _as_table(rows: list[Row], home_team_id: int) -> pd.DataFrame:
    import pandas as pd

    _carry_score(rows, home_team_id)
    for row in rows:
        row.description = one_line(row.description, MAX_DESCRIPTION_CHARACTERS).strip()
    return pd.DataFrame({column.name: [getattr(row, column.name) for row in rows] for column in fields(Row)})


def _counts_points(row: Row) -> bool:
    """Whether its text gives the player's total, as in "(12 PTS)"."""
    return "PTS" in row.description.upper()


def _moment(row: Row) -> tuple[int, float]:
    return row.period, -row.game_clock


def _in_logged_order(rows: list[Row]) -> bool:
    """Whether the clock runs down and, among rows with one clock, the event numbers mostly rise."""
    if any(_moment(row) > _moment(later) for row, later in pairwise(rows)):
        return False
    tied = [(row, later) for row, later in pairwise(rows) if _moment(row) == _moment(later)]
    return 2 * sum(row.event_number > later.event_number for row, later in tied) <= len(tied)


def _correct_free_throws(rows: list[Row], home_team_id: int) -> None:
    """Some misses lack the word MISS. With no sign of a point, one is made only if the score needs it."""

    def marked(row: Row) -> bool:
        return row.shows_score or _counts_points(row)

    if not any(map(marked, rows)):
        return
    score = [0, 0]
    doubtful: list[Row] = []
    for row in rows:
        if row.kind == "free_throw" and row.points and not marked(row):
            row.points = 0
            doubtful.append(row)
        score[_side(row, home_team_id)] += row.points
        if row.shows_score:
            shown = [row.home_score, row.away_score]
            for throw in doubtful:
                side = _side(throw, home_team_id)
                throw.points = int(0 < shown[side] - score[side] <= len(doubtful))
                score[side] += throw.points
            score, doubtful = shown, []


def _side(row: Row, home_team_id: int) -> int:
    return HOME if row.team_id == home_team_id else AWAY


def _check_unfiltered(rows: list[Row]) -> None:
    """Refuse a filtered log. Whole periods may be missing, but missing rows would silently change results."""
    shots = [row for row in rows if row.kind == "shot"]
    if len(shots) >= _SURELY_VARIED_SHOTS:
        if len({shot.team_id for shot in shots} - {0}) == 1:
            raise InputError(
                "all its shots are by one team id; its rows may have been filtered, "
                "or a spreadsheet may have rounded the ids."
            )
        if len({bool(shot.points) for shot in shots}) == 1:
            raise InputError(
                f"all its shots are {'made' if shots[0].points else 'missed'}, so its rows were filtered; "
                "save it with every row."
            )
    unexplained = 0
    period = total = 0  # as the scoreboard last stood, with the points of the rows since
    for row in rows:
        total += row.points
        if row.shows_score:
            if row.period == period:
                unexplained += row.home_score + row.away_score - total
            period, total = row.period, row.home_score + row.away_score
    if unexplained > max(_LOG_ERROR_POINTS, _LOG_ERROR_SHARE * sum(row.points for row in rows)):
        raise InputError(
            f"{unexplained} points on its scoreboard are in none of its rows, so its rows were filtered; "
            "save it with every row."
        )


def _carry_score(rows: list[Row], home_team_id: int) -> None:
    """Give every row the score after it."""
    score, period = [0, 0], -1
    for index, row in enumerate(rows):
        if row.period > period + 1:  # the log begins here, or resumes after periods that it lacks
            score = _opening_score(rows[index:], home_team_id) or score
        period = row.period
        if row.shows_score:
            score = [row.home_score, row.away_score]
        else:
            score[_side(row, home_team_id)] += row.points
        row.home_score, row.away_score = score


def _opening_score(rows: list[Row], home_team_id: int) -> list[int] | None:
    """Home and away before the first of `rows`, counted back from the first score shown."""
    since = [0, 0]
    for row in rows:
        since[_side(row, home_team_id)] += row.points
        if row.shows_score:
            before = [row.home_score - since[HOME], row.away_score - since[AWAY]]
            return before if min(before) >= 0 else None
    return None
