"""A choice: a pass, shot or turnover that is judged. This finds each one's moment of decision."""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import Batch, runs
from qball.game import HOLD, NOBODY, SHOOT, Game, Plays
from qball.plays.releases import release_frames
from qball.plays.touches import touch_frames

# A choice is judged this long before its release. Any later, the ball is already leaving the hand.
DECISION_SECONDS = 0.4
SCRAMBLE_SECONDS = 1.0  # what happens sooner in a possession is a tip or a fight for the ball, not a choice
BUILD_UP_SECONDS = 3.0  # a drive is credited with what it gained over this long, at most
_OUT_FEET = 1.0  # past the line; nearer, the ball may be in the hands of a player who is in bounds
SETTLE_SECONDS = 0.25  # after a catch; the first frame of coarse tracking comes as late on average


@dataclass(frozen=True)
class Choices(Batch):
    """k choices in order of play. Each field is (k,), and each frame named has a handler."""

    possession_id: np.ndarray
    player_id: np.ndarray  # for a turnover away from the ball, not the handler
    option: np.ndarray  # column; `HOLD` for a turnover that was not a pass
    turnover: np.ndarray  # bool
    tracked: np.ndarray  # bool: False for a turnover that came after the tracking stopped
    free_throws: np.ndarray  # that a shot won
    attempt: np.ndarray  # bool: a logged field-goal attempt, which a fouled miss is not
    start_frame: np.ndarray  # where his touch began, or its last `BUILD_UP_SECONDS`
    frame: np.ndarray  # the moment of choosing
    release_frame: np.ndarray  # the last with the ball in his hands
    catch_frame: np.ndarray  # just after a pass was caught; else NOBODY
    shot_at_catch: np.ndarray  # bool: the receiver's shot is already leaving in `catch_frame`, as off a lob

    @property
    def frames(self) -> np.ndarray:
        """Every frame that must be scored to judge them."""
        caught = self.catch_frame[self.catch_frame != NOBODY]
        return np.unique(np.concatenate([self.start_frame, self.frame, self.release_frame, caught]))


def find_choices(game: Game, plays: Plays) -> Choices:
    """Every pass and shot outside a scramble, and every logged turnover that follows any tracked play.

    A pass that went astray without a turnover is left out, because its target is a guess. So is a turnover
    that only the tracking suggests: about half of those are really shots.
    """
    tracking, possessions, actions = game.tracking, plays.possessions, plays.actions
    time, held = tracking.time, np.flatnonzero(plays.handler != NOBODY)
    ending, starts = possessions["ending"].to_numpy(str), possessions["start_frame"].to_numpy(np.int64)
    last_held = np.full(len(possessions), NOBODY)
    np.maximum.at(last_held, plays.possession[held], held)

    action_frames, kinds = actions["frame"].to_numpy(np.int64), actions["action"].to_numpy(str)
    turnovers = kinds == "turnover"
    thrown = release_frames(plays)
    lost = (ending == "turnover") & possessions["event_number"].notna().to_numpy()
    astray = np.isin(thrown, _stray_passes(game, plays))
    intercepted = astray & np.isin(thrown, action_frames[turnovers]) & lost[plays.possession[thrown]]
    settled = time[thrown] - time[starts[plays.possession[thrown]]] >= SCRAMBLE_SECONDS
    chosen = intercepted | (settled & ~astray)
    dropped = np.setdiff1d(np.flatnonzero(lost), plays.possession[thrown[intercepted]])
    dropped = last_held[dropped][last_held[dropped] != NOBODY]

    release = np.concatenate([thrown[chosen], dropped])
    option = np.concatenate([plays.next_action[thrown[chosen]], np.full(len(dropped), HOLD)])
    turnover = np.concatenate([intercepted[chosen], np.ones(len(dropped), bool)])
    owner = plays.possession[release].astype(np.int64)
    side, blamed = (possessions[name].to_numpy(np.int64)[owner] for name in ("side", "player_id"))
    handler_id = tracking.player_ids[release, side, plays.handler[release]]

    touch_starts, _ = touch_frames(tracking, plays)
    choice_starts = np.union1d(touch_starts, runs(plays.next_action)[0])
    frame = _earlier(time, release, DECISION_SECONDS, choice_starts)
    catch = np.where((option == SHOOT) | turnover, NOBODY, _catches(game, plays, release))
    fouled = (option == SHOOT) & np.isin(ending[owner], ["foul", "and_one"])
    choices = Choices(
        possession_id=owner,
        player_id=np.where((option == HOLD) & (blamed != 0), blamed, handler_id).astype(np.int64),
        option=option.astype(np.int64),
        turnover=turnover,
        tracked=~turnover | np.isin(owner, actions["possession_id"].to_numpy(np.int64)[turnovers]),
        free_throws=np.where(fouled, possessions["free_throws"].to_numpy(float)[owner], 0),
        attempt=(option == SHOOT) & (ending[owner] != "foul"),
        start_frame=_earlier(time, frame, BUILD_UP_SECONDS, touch_starts),
        frame=frame,
        release_frame=release,
        catch_frame=catch,
        shot_at_catch=np.isin(catch, action_frames[(kinds != "pass") & ~turnovers]),
    )
    return choices[np.argsort(release, kind="stable")]


def _stray_passes(game: Game, plays: Plays) -> np.ndarray:
    """The release frames of passes that did not arrive, or that left the court on the way."""
    passes = plays.actions[plays.actions["action"] == "pass"]
    release, arrival = (passes[name].to_numpy(np.int64) for name in ("frame", "arrival_frame"))
    from_centre = np.abs(game.tracking.ball[:, :2] - (court.HALF_COURT, court.WIDTH / 2))
    out = (from_centre > (court.HALF_COURT + _OUT_FEET, court.WIDTH / 2 + _OUT_FEET)).any(axis=1)
    exits = np.cumsum(np.diff(out, prepend=True) & out)
    return release[~passes["completed"].to_numpy(bool) | (exits[arrival] > exits[release])]


def _earlier(time: np.ndarray, frames: np.ndarray, seconds: float, run_starts: np.ndarray) -> np.ndarray:
    """For each frame, the last that is `seconds` before it, or else the start of its run."""
    first = run_starts[np.searchsorted(run_starts, frames, "right") - 1]
    return np.maximum(np.searchsorted(time, time[frames] - seconds + 1e-3) - 1, first)


def _catches(game: Game, plays: Plays, releases: np.ndarray) -> np.ndarray:
    """For each release, a frame just into the next touch; NOBODY where that is not tracked."""
    time, stretch = game.tracking.time, game.tracking.stretch
    starts, ends = touch_frames(game.tracking, plays)
    touch = np.minimum(np.searchsorted(ends, releases, "right"), len(ends) - 1)
    first, last = np.clip(releases + 1, starts[touch], ends[touch]), ends[touch]
    settled = np.searchsorted(time, time[first] + SETTLE_SECONDS, "right") - 1
    follows = (first > releases) & (stretch[first] == stretch[releases])
    follows &= plays.possession[first] == plays.possession[releases]
    return np.where(follows, np.minimum(settled, last), NOBODY)
