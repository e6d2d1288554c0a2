"""Join parts of one game's play-by-play, such as a file for each half. They may overlap, in any order."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from qball.errors import InputError
from qball.league import REGULAR_PERIODS
from qball.readers.play_by_play import PlayByPlay, check_size

if TYPE_CHECKING:
    import pandas as pd

_CORRECTION_POINTS = 3  # a score falls this far only where a basket is taken back


def is_complete(table: pd.DataFrame) -> bool:
    """Whether a log has every period, and runs to the final buzzer."""
    if not len(table):
        return False
    last = table.iloc[-1]
    every_period = table["period"].nunique() == last["period"] >= REGULAR_PERIODS
    return bool(every_period and last["game_clock"] < 1 and last["home_score"] != last["away_score"])


def joined_logs(old: PlayByPlay, new: PlayByPlay) -> PlayByPlay:
    home_team_id = new.home_team_id or old.home_team_id
    if len(old.team_ids | new.team_ids) > 2:
        raise InputError("its parts have more than two teams between them, so they are not one game's.")
    table = joined_tables(old.table, new.table, home_team_id)
    return replace(new, table=table, players=old.players | new.players, home_team_id=home_team_id)


def joined_tables(old: pd.DataFrame, new: pd.DataFrame, home_team_id: int) -> pd.DataFrame:
    """Every row that either has, once. Returns `old` itself if `new` adds nothing to it."""
    import pandas as pd

    olds, news = (dict(list(table.groupby("period"))) for table in (old, new))
    periods = {
        period: _joined_period(olds.get(period), news.get(period)) for period in sorted({*olds, *news})
    }
    for table, own in ((new, news), (old, olds)):
        if all(rows is own.get(period) for period, rows in periods.items()):
            return table
    table = pd.concat(periods.values(), ignore_index=True)
    check_size(len(table))
    return _with_score_carried(table, home_team_id)


def _joined_period(old: pd.DataFrame | None, new: pd.DataFrame | None) -> pd.DataFrame:
    """A new copy that covers the old one replaces it, since it may be a correction."""
    import pandas as pd

    if old is None or (new is not None and _covers(new, old)):
        return new
    if new is None or _covers(old, new):
        return old
    extra = old[~old["event_number"].isin(new["event_number"])]
    rows = pd.concat([new, extra], ignore_index=True)
    # Rows with one clock keep their order, unless they come from both files: then event numbers decide.
    mixed = rows["game_clock"].isin(set(new["game_clock"]) & set(extra["game_clock"]))
    rows["tie"] = rows["event_number"].where(mixed, 0)
    return rows.sort_values(["game_clock", "tie"], ascending=[False, True]).drop(columns="tie")


def _covers(rows: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether `rows` reach both ends of `other`, and have as many rows between them."""
    first, last = other["game_clock"].max(), other["game_clock"].min()
    between, own = (table["game_clock"].between(last, first, "neither") for table in (rows, other))
    whole_period = {"period_start", "period_end"} <= set(rows["kind"])  # however its events are numbered
    reaches = whole_period or other.loc[~own, "event_number"].isin(rows["event_number"]).all()
    return bool(reaches and between.sum() >= own.sum())


def _with_score_carried(table: pd.DataFrame, home_team_id: int) -> pd.DataFrame:
    """A part with no scores was counted from 0 - 0, so continue it from the score of the part before."""
    at_home = table["team_id"] == home_team_id
    for column, own in (("home_score", at_home), ("away_score", ~at_home)):
        scores, before = [], 0
        for score, points in zip(table[column].tolist(), (table["points"] * own).tolist(), strict=True):
            before = score if score >= before - _CORRECTION_POINTS else before + points
            scores.append(before)
        table[column] = scores
    return table
