"""Possessions as analysts count them, from the whole play-by-play, whether or not it is tracked.

A full possession lasts until the other team has the ball: an offensive rebound, an and-one or a flagrant foul
continues it. Every point belongs to one, a technical free throw's too.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from qball.analysis.season.lineups import UNKNOWN, lineups, whistles
from qball.game import AWAY, NOBODY, Game, Plays

LINEUP = [f"player_{number}_id" for number in range(1, 6)]
DEFENDERS = [f"defender_{number}_id" for number in range(1, 6)]
POINTS_DEVIATION = 1.14  # the standard deviation of one full possession's points in the NBA
_COLUMNS = ["period", "team_id", "defense_team_id", *LINEUP, *DEFENDERS]


def full_possessions(game: Game, plays: Plays, intentional: Collection[int] = ()) -> pd.DataFrame:
    """A row for each: `team_id`, `defense_team_id`, `LINEUP`, `DEFENDERS`, `points` and `possession_id`.

    `possession_id` is the last of its tracked episodes, or NOBODY. The fives are those who finished it,
    in order of id, and all 0 where neither tracking nor log tells. A game with no play-by-play has no rows.
    The column `intentional` marks those with a foul whose `event_number` is in that argument.
    """
    log = game.play_by_play
    if log is None:
        return no_full_possessions()
    table, of_row = possessions_and_rows(game, plays, log)
    return table.assign(intentional=table.index.isin(of_row[log["event_number"].isin(intentional)]))


def has_all_ten(possessions: pd.DataFrame) -> pd.Series:
    return (possessions[LINEUP[0]] > 0) & (possessions[DEFENDERS[0]] > 0)


def rows_with_all_ten(game: Game, plays: Plays, log: pd.DataFrame) -> pd.DataFrame:
    """The log's rows in possessions whose ten players are known."""
    table, of_row = possessions_and_rows(game, plays, log)
    return log[np.isin(of_row, table.index[has_all_ten(table)])]


def no_full_possessions() -> pd.DataFrame:
    table = pd.DataFrame(columns=[*_COLUMNS[1:], "points", "possession_id"], dtype=np.int32)
    return table.assign(intentional=False)


def possessions_and_rows(game: Game, plays: Plays, log: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The table, and for each row of the log the possession that it belongs to, or NOBODY."""
    table, of_row = _from_the_log(game, log)
    ended = plays.possessions[plays.possessions["ending"] != "period_end"].dropna(subset="event_number")
    episodes = log["event_number"].map(ended.groupby("event_number")["possession_id"].last())
    episode = episodes.groupby(of_row).max().reindex(table.index).fillna(NOBODY).to_numpy(np.int64)
    tracked = episode != NOBODY
    frames = plays.possessions["end_frame"].to_numpy(np.int64)[episode[tracked], None]
    side = (table["team_id"].to_numpy()[tracked] == game.teams[AWAY].team_id).astype(np.int64)
    tens = np.sort(game.tracking.player_ids[frames, np.column_stack([side, 1 - side])]).reshape(-1, 10)
    table.loc[tracked, [*LINEUP, *DEFENDERS]] = tens.astype(np.int64)
    table = table.assign(points=_points(table, log, of_row), possession_id=episode)
    return table.drop(columns="period").astype(np.int32), of_row


def _from_the_log(game: Game, log: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    team_ids = [team.team_id for team in game.teams]
    rows = list(log.itertuples(index=False))
    fives = lineups(game, rows).fives
    fives = np.where(fives[:, :, :1] == UNKNOWN, UNKNOWN, fives).tolist()
    found: list[list[Any]] = []
    of_row = np.full(len(rows), NOBODY)
    over = True
    for index, (row, whistle) in enumerate(zip(rows, whistles(rows).tolist(), strict=True)):
        if row.team_id in team_ids and _has_the_ball(row):
            side = team_ids.index(row.team_id)
            same = bool(found) and found[-1][:2] == [row.period, row.team_id]
            if not same or (over and row.kind != "free_throw"):
                found.append([])
            if rows[whistle].kind == "foul":  # it goes with the free throws that it gives
                of_row[whistle] = len(found) - 1
            ten = (*fives[whistle][side], *fives[whistle][1 - side])
            found[-1] = [row.period, row.team_id, team_ids[1 - side], *ten]
            over = row.kind == "turnover" or (row.kind == "shot" and row.points > 0)
        of_row[index] = len(found) - 1
    return pd.DataFrame(found, columns=_COLUMNS, dtype=np.int64), of_row


def _has_the_ball(row: Any) -> bool:
    return row.kind in ("shot", "turnover") or (row.kind == "free_throw" and row.detail != "technical")


def _points(table: pd.DataFrame, log: pd.DataFrame, of_row: np.ndarray) -> np.ndarray:
    """A technical free throw is shot at any time, so each score goes to its own team's nearest possession."""
    points = np.zeros(len(table), np.int64)
    for team_id, own in table.groupby("team_id").indices.items():
        scores = ((log["team_id"] == team_id) & (log["points"] > 0)).to_numpy()
        nearest = own[np.minimum(np.searchsorted(own, of_row[scores]), len(own) - 1)]
        np.add.at(points, nearest, log["points"].to_numpy(np.int64)[scores])
    return points
