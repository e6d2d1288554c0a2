"""Every play of a game's play-by-play, tracked or not, and a ledger that accounts for every point."""

from itertools import pairwise

import numpy as np
import pandas as pd

from qball.analysis.replay.untracked import ENDINGS, stops_early
from qball.analysis.season.game_scores import GameScores
from qball.game import NOBODY, SHOT_ENDINGS, Game, Plays
from qball.plays.endings import endings_in
from qball.plays.intentional_fouls import intentional_fouls

_COLUMNS = {
    "row": int,
    "period": int,
    "game_clock": float,
    "side": int,
    "player_id": int,
    "ending": str,
    "shot_value": int,
    "field_goal_points": int,
    "free_throws": int,
    "points": int,
    "other_player_id": int,
    "second_chance": bool,
}


def points_by_row(game: Game) -> np.ndarray:
    """(rows, 2) what each row of the play-by-play added to the home and away scores.

    The scoreboard decides, since a row can be missing. After periods that the log lacks, it starts afresh.
    """
    log = game.play_by_play
    assert log is not None
    points = np.diff(log[["home_score", "away_score"]].to_numpy(np.int64), axis=0, prepend=0)
    resumes = np.diff(log["period"].to_numpy(np.int64), prepend=-1) > 1
    own = log["team_id"].to_numpy()[:, None] == [team.team_id for team in game.teams]
    points[resumes] = (log["points"].to_numpy(np.int64)[:, None] * own)[resumes]
    return points


def logged_plays(game: Game, plays: Plays, scores: GameScores | None) -> pd.DataFrame:
    """A row for each shot, trip to the line and turnover of a game that has a play-by-play.

    row                 of the play-by-play: for a trip, that of its foul
    period, game_clock, side, player_id, ending, shot_value, field_goal_points, free_throws, points
                        as in `Plays.possessions`
    possession_id       its replay, or NOBODY
    other_player_id     who assisted, blocked or stole; 0 for nobody
    second_chance       it follows the team's own miss
    tracked             it has a replay, and that shows its shot if it has one
    intentional         a foul given on purpose
    expected_points     NaN unless it is `tracked` and not `intentional`, and there are `scores`
    """
    log = game.play_by_play
    assert log is not None
    row_of = {number: row for row, number in enumerate(log["event_number"].tolist())}
    endings = [ending for ending in endings_in(log, game.teams) if not ending.keeps_ball]
    found = [
        (
            *(row_of[end.event_number], end.period, end.game_clock, end.possession_side, end.player_id),
            *(end.kind, end.shot_value, end.field_goal_points),
            *(sum(part.free_throws for part in end.with_trips), end.possession_points),
            *(end.other_player_id * (end.kind != "foul"), before is not None and end.follows_miss(before)),
        )
        for before, end in pairwise([None, *endings])
        if end is not None and (end.kind in ENDINGS or end.earlier_trips)
    ]
    table = pd.DataFrame(found, columns=list(_COLUMNS)).astype(_COLUMNS)
    numbers = log["event_number"].iloc[table["row"]].set_axis(table.index)
    replays = plays.possessions.dropna(subset="event_number").groupby("event_number")["possession_id"].last()
    table["possession_id"] = numbers.map(replays).fillna(NOBODY).astype(int)
    table["intentional"] = numbers.isin(intentional_fouls(log, game.teams))
    unseen = plays.possessions["ending"].isin(SHOT_ENDINGS) & stops_early(plays.possessions)
    table["tracked"] = table["possession_id"].isin(plays.possessions.loc[~unseen, "possession_id"])
    table["expected_points"] = np.nan
    if scores is not None:
        scored = scores.possessions.select(["intentional", "expected_points"]).to_pandas()
        table["intentional"] |= table["possession_id"].isin(scored.index[scored["intentional"]])
        expected = table["possession_id"].map(scored["expected_points"])
        table["tracked"] = expected.notna()  # nor can a shot be valued with no frame of its release
        table["expected_points"] = expected.mask(table["intentional"])
    return table


def points_ledger(game: Game, logged: pd.DataFrame, side: int) -> pd.DataFrame:
    """By `period`, where a side's `points` came from. `logged` is the table of `logged_plays`.

    `points` is the sum of four: `tracked_points`, which have `expected_points` beside them;
    `intentional_points`; `technical_points`; and `untracked_points`. All but the technical free throws have a
    count, as in `tracked_plays`.
    """
    log, own = game.play_by_play, logged[logged["side"] == side]
    assert log is not None
    technical = (log["detail"] == "technical") & (log["team_id"] == game.teams[side].team_id)
    tracked = own["tracked"] & ~own["intentional"]
    ledger = pd.DataFrame({"points": points_by_row(game)[:, side]}).groupby(log["period"].to_numpy()).sum()
    for name, rows in (("tracked", own[tracked]), ("intentional", own[own["intentional"]])):
        ledger[[f"{name}_plays", f"{name}_points"]] = rows.groupby("period")["points"].agg(["size", "sum"])
    ledger["technical_points"] = log[technical].groupby("period")["points"].sum()
    ledger["untracked_plays"] = own[~tracked & ~own["intentional"]].groupby("period").size()
    ledger = ledger.fillna(0).astype(int)
    accounted = ledger[["tracked_points", "intentional_points", "technical_points"]].sum(axis=1)
    ledger["untracked_points"] = ledger["points"] - accounted
    ledger["expected_points"] = own.groupby("period")["expected_points"].sum(min_count=1)
    return ledger.rename_axis("period")
