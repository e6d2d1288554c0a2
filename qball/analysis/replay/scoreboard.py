"""The score in any frame of a game, from its play-by-play."""

import numpy as np
import pandas as pd

from qball.game import SHOT_TYPES, Game, Plays
from qball.plays.clock import timecode

_SAME_STOPPAGE_SECONDS = 2.0  # the scorer logs whole seconds, and a clock may be put back after a whistle


def score_at(game: Game, plays: Plays, frames: np.ndarray) -> np.ndarray:
    """(n,) frames -> (n, 2) home and away; NaN where the play-by-play does not reach."""
    log, tracking = game.play_by_play, game.tracking
    if log is None or log.empty:
        return np.full((len(frames), 2), np.nan)
    changes = np.diff(log[["home_score", "away_score"]].to_numpy(float), axis=0, prepend=0)
    rows = np.flatnonzero(changes.any(axis=1))
    score = (frames[:, None] >= _first_frames(game, plays, log, rows)) @ changes[rows]
    beyond = timecode(tracking.period[frames], tracking.game_clock[frames] + _SAME_STOPPAGE_SECONDS)
    reached = beyond <= timecode(log["period"].to_numpy(), log["game_clock"].to_numpy()).max()
    reached &= np.isin(tracking.period[frames], log["period"].to_numpy())
    return np.where(reached[:, None], score, np.nan)


def _first_frames(game: Game, plays: Plays, log: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """The first frame whose scoreboard counts each of these `rows` of the log.

    A tracked basket counts when the ball reaches the rim. Other points count when the clock reaches the
    scorer's, which is often seconds late, so they are also kept between the possessions on either side.
    """
    tracking, possessions, scoring = game.tracking, plays.possessions, log.iloc[rows]
    period, clock = scoring["period"].to_numpy(), scoring["game_clock"].to_numpy()
    free_throw = (scoring["kind"] == "free_throw").to_numpy(bool)
    positions = np.maximum.accumulate(timecode(tracking.period, tracking.game_clock))
    # The clock stands still for free throws: they are in once it has moved on.
    frames = np.searchsorted(positions, timecode(period, clock - 0.01 * free_throw))

    row_of = {number: row for row, number in enumerate(log["event_number"].tolist())}
    logged = possessions[possessions["event_number"].notna()]
    ending_rows = np.maximum.accumulate([-1, *(row_of[number] for number in logged["event_number"])])[1:]
    following = np.searchsorted(ending_rows, rows, side="right")
    # After the possession that it ends; and free throws after all of that possession's replay.
    ends = np.r_[-1, logged["end_frame"]][following], np.r_[-1, logged["replay_end_frame"]][following]
    frames = np.maximum(frames, np.where(free_throw, ends[1], ends[0]) + 1)
    # Before the next one starts, but for free throws in the middle of it, as for a technical foul.
    start = np.r_[logged["start_frame"], len(tracking)][following]
    started = timecode(logged["period"].to_numpy(), logged["start_clock"].to_numpy())
    during = timecode(period, clock + _SAME_STOPPAGE_SECONDS) > np.r_[started, np.inf][following]
    frames = np.where(free_throw & during, frames, np.minimum(frames, start))
    # The next one may have no row of its own, and be known only as the one after this basket's.
    next_starts = dict(
        zip(possessions["event_number"].iloc[:-1], possessions["start_frame"].iloc[1:], strict=True)
    )
    frames = np.minimum(
        frames, [next_starts.get(number, len(tracking)) for number in scoring["event_number"]]
    )

    shots = plays.actions[plays.actions["action"].isin(SHOT_TYPES)].dropna(subset="event_number")
    at_rim = dict(zip(shots["event_number"], shots["arrival_frame"], strict=True))
    return np.array([at_rim.get(*pair) for pair in zip(scoring["event_number"], frames, strict=True)], int)
