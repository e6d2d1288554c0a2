"""Turn frames of a game into scenes. All tracking reaches a model through this module."""

import numpy as np

from qball import court
from qball.arrays import hundredths
from qball.game import Game, Plays, Tracking
from qball.plays.player_keys import keyed_ids, keys_of
from qball.scene import LAGS, Scenes

# Timestamps are uneven, so a stretch may seem this much shorter than a lag that it really covers.
_LAG_SLACK_SECONDS = 0.05


def scenes_at(game: Game, plays: Plays, frames: np.ndarray) -> Scenes:
    """The scenes at `frames`, each of which must have a handler. No later position is read.

    Positions are rounded to 0.01 ft, so that a scene written to a file scores exactly as it does here.
    """
    tracking = game.tracking
    possession = plays.possession[frames]
    side = plays.possessions["side"].to_numpy(np.int64)[possession]
    turn = plays.possessions["turn"].to_numpy(bool)[possession]
    sides = np.column_stack([side, 1 - side])
    before, after, share = _past_samples(tracking, frames)

    earlier, later = (tracking.xy[rows[:, :, None], sides[:, None]] for rows in (before, after))
    players = (earlier + (later - earlier) * share[..., None, None, None]).reshape(-1, len(LAGS), 10, 2)
    ball = tracking.ball[before] + (tracking.ball[after] - tracking.ball[before]) * share[..., None]
    player_ids = tracking.player_ids[frames[:, None], sides].reshape(-1, 10).astype(np.int64)
    return Scenes(
        players=_hundredths(court.turned(players, turn[:, None, None])),
        ball=_hundredths(court.turned(ball, turn[:, None])),
        player_ids=keyed_ids(player_ids, keys_of(game)),
        team_ids=np.array([team.team_id for team in game.teams], np.int64)[sides],
        handler=plays.handler[frames].astype(np.int64),
        held_seconds=_hundredths(plays.held_seconds[frames]),
        shot_clock=_hundredths(tracking.shot_clock[frames]),
        game_clock=_hundredths(tracking.game_clock[frames]),
        period=tracking.period[frames].astype(np.float32),
    )


def _past_samples(tracking: Tracking, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(frames, lags): the samples on either side of each lag, and the later one's share (NaN: untracked)."""
    time = tracking.time
    first = np.searchsorted(tracking.stretch, tracking.stretch[frames])[:, None]
    wanted = time[frames, None] - LAGS
    after = np.clip(np.searchsorted(time, wanted), first, frames[:, None])
    before = np.maximum(after - 1, first)
    share = np.clip((wanted - time[before]) / np.maximum(time[after] - time[before], 1e-6), 0, 1)
    share[wanted < time[first] - _LAG_SLACK_SECONDS] = np.nan
    return before, after, share.astype(np.float32)


def _hundredths(values: np.ndarray) -> np.ndarray:
    return hundredths(values).astype(np.float32)
