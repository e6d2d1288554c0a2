"""Possessions as runs of beats, from which the movement network's examples are cut."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from qball import court
from qball.arrays import Batch, soonest
from qball.game import NOBODY, SHOT_ENDINGS, Game, Plays
from qball.models.movement import AHEAD, COVERAGES, HISTORY, UNDECIDED, MovementState, Routes, ball_handlers
from qball.plays.beat import frames_per_beat
from qball.plays.player_keys import keyed_ids, keys_of
from qball.scene import BEAT_SECONDS

_MOST_BEATS = 1_500_000  # 280 MB; a larger library gives a random share of each game's possessions
_BEATS_AFTER_SHOT = 3  # players go on moving while a shot is in the air
_BEAT_SLACK_SECONDS = 0.06  # a step further than this from a beat spans lost frames
_TELEPORT_FEET = 18.0  # in one beat, only the tracking's mistakes go this far


@dataclass(frozen=True)
class Beats(Batch):
    """n beats in order of play, each turned as its possession is. A run of them is unbroken tracking."""

    game: np.ndarray  # (n,) int32 its number within the set
    players: np.ndarray  # (n, 10, 2) float32
    ball: np.ndarray  # (n, 2) float32
    handler: np.ndarray  # (n,) int8, by `ball_handlers`, as a play with a ball route has it
    labelled_handler: np.ndarray  # (n,) int8, by the labels, whose releases are those that free play decides
    player_ids: np.ndarray  # (n, 10)
    shot_clock: np.ndarray  # (n,) float32
    before: np.ndarray  # (n,) int16 earlier beats in its run
    after: np.ndarray  # (n,) int16 later beats in its run
    playable: np.ndarray  # (n,) int16 steps from here that belong to the possession, or to its shot's flight
    in_possession: np.ndarray  # (n,) int16 the same, without the flight
    is_scene: np.ndarray  # (n,) bool: someone has the ball, so a user could start from here
    half_court: np.ndarray  # (n,) bool
    screen: np.ndarray  # (n,) bool: a ball screen is set at this beat
    coverage: np.ndarray  # (n,) int8 that screen's, in `COVERAGES`; else NOBODY

    def state(self, rows: np.ndarray) -> MovementState:
        lags = np.arange(HISTORY)
        past = np.maximum(rows[:, None] - lags, 0)
        players, ball, untracked = self.players[past], self.ball[past], lags > self.before[rows, None]
        players[untracked], ball[untracked] = np.nan, np.nan
        handler = self.labelled_handler[rows].astype(np.int64)
        steps = np.zeros(len(rows), np.int64)
        return MovementState(players, ball, handler, self.player_ids[rows], self.shot_clock[rows], steps)

    def routes(self, rows: np.ndarray, beats: int, recorded: np.ndarray | bool = True) -> Routes:
        """The real routes of the offense and the ball. Unless `recorded`, the handlers are the labels'."""
        ahead = np.arange(1, beats + 1)
        future = np.minimum(rows[:, None] + ahead, len(self) - 1)
        players, ball = self.players[future], self.ball[future]
        handler = np.where(np.reshape(recorded, (-1, 1)), self.handler[future], self.labelled_handler[future])
        untracked = ahead > self.after[rows, None]
        players[:, :, 5:] = np.nan
        players[untracked], ball[untracked], handler[untracked] = np.nan, np.nan, UNDECIDED
        return Routes(players, ball, handler)


def collect_beats(games: Iterable[tuple[Game, Plays]], count: int) -> Beats:
    """From `count` games, holding no more than one game's tracking at a time."""
    random = np.random.default_rng(0)
    parts = [_one_game(game, plays, _MOST_BEATS // count, random) for game, plays in games]
    for number, part in enumerate(parts):
        part.game[:] = number
    return Beats.join(parts)


def _one_game(game: Game, plays: Plays, most: int, random: np.random.Generator) -> Beats:
    """One game's possessions; a random few of them, where all would come to over `most` beats."""
    tracking, stride = game.tracking, frames_per_beat(game.tracking)
    first, last = (plays.possessions[name].to_numpy(np.int64) for name in ("start_frame", "end_frame"))
    margins = np.arange(1 - HISTORY, 0), np.arange(1, _BEATS_AFTER_SHOT + AHEAD + 1)
    counts = (last - first) // stride + 1 + sum(map(len, margins))
    order = random.permutation(len(counts))
    chosen = np.sort(order[counts[order].cumsum() - counts[order] < most])
    possession = np.repeat(chosen, counts[chosen])
    place = np.arange(len(possession)) - np.repeat(counts[chosen].cumsum() - counts[chosen], counts[chosen])
    frames = first[possession] + (place + 1 - HISTORY) * stride
    tracked = (frames >= 0) & (frames < len(tracking))
    frames, possession = frames[tracked], possession[tracked]

    side = plays.possessions["side"].to_numpy(np.int64)[possession]
    turn, sides = plays.possessions["turn"].to_numpy(bool)[possession], np.column_stack([side, 1 - side])
    players = court.turned(tracking.xy[frames[:, None], sides].reshape(-1, 10, 2), turn[:, None])
    ball = court.turned(tracking.ball[frames], turn)
    joined = (np.diff(possession) == 0) & (np.diff(tracking.stretch[frames]) == 0)
    joined &= np.abs(np.diff(tracking.time[frames]) - BEAT_SECONDS) < _BEAT_SLACK_SECONDS
    joined &= (np.abs(np.diff(court.spots_of(players), axis=0)) < _TELEPORT_FEET).all(axis=1)

    own = plays.possession[frames] == possession
    shot = plays.possessions["ending"].isin((*SHOT_ENDINGS, "foul")).to_numpy()[possession]
    since_end = frames - last[possession]
    playing = own | shot & tracking.live[frames] & (since_end > 0) & (since_end <= _BEATS_AFTER_SHOT * stride)
    catcher = np.append(plays.handler, NOBODY)[soonest(plays.handler != NOBODY)]
    is_scene = own & (plays.handler[frames] != NOBODY)
    screen, coverage = _screens(plays, frames, possession, stride)
    return Beats(
        game=np.zeros(len(frames), np.int32),
        players=players,
        ball=ball[:, :2].copy(),
        handler=ball_handlers(ball, players[:, :5]).astype(np.int8),
        labelled_handler=np.where(since_end > 0, NOBODY, catcher[frames]).astype(np.int8),
        player_ids=keyed_ids(
            tracking.player_ids[frames[:, None], sides].reshape(-1, 10).astype(np.int64), keys_of(game)
        ),
        shot_clock=tracking.shot_clock[frames],
        before=_steps_left(joined[::-1], len(frames))[::-1],
        after=_steps_left(joined, len(frames)),
        playable=_steps_left(joined & playing[:-1] & playing[1:], len(frames)),
        in_possession=_steps_left(joined & own[:-1] & own[1:], len(frames)),
        is_scene=is_scene,
        half_court=plays.half_court[frames],
        screen=screen,
        coverage=coverage,
    )


def _steps_left(joined: np.ndarray, n: int) -> np.ndarray:
    """(n - 1,) whether each beat leads to the next -> (n,) how many steps in a row can be taken from each."""
    ends = np.append(np.flatnonzero(~joined), n - 1)
    return (ends[np.searchsorted(ends, np.arange(n))] - np.arange(n)).astype(np.int16)


def _screens(plays: Plays, frames: np.ndarray, possession: np.ndarray, stride: int) -> tuple[np.ndarray, ...]:
    """(n,) twice: whether a ball screen is set at each beat, and its coverage."""
    screen, coverage = np.zeros(len(frames), bool), np.full(len(frames), NOBODY, np.int8)
    screens = plays.events[plays.events["event"] == "ball_screen"]
    beat, which = np.nonzero(
        (possession[:, None] == screens["possession_id"].to_numpy())
        & ((frames[:, None] - screens["frame"].to_numpy() + stride // 2) // stride == 0)
    )
    named = coverage_names(screens["coverage"].to_numpy(str), screens["screener_coverage"].to_numpy(str))
    screen[beat], coverage[beat] = True, pd.Index(COVERAGES).get_indexer(named)[which]
    return screen, coverage


def coverage_names(coverage: np.ndarray, screener_coverage: np.ndarray) -> np.ndarray:
    """The recogniser's two columns as one name: "switch" or "trap", or else what the screener's man did."""
    return np.where(np.isin(coverage, ("switch", "trap")), coverage, screener_coverage)
