"""Where everyone and the ball went in a batch of runs, readable at any time between the beats."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import Batch
from qball.game import NOBODY
from qball.scene import BEAT_SECONDS, LAGS, Scenes
from qball.simulation.flight import shot_seconds

ENDINGS = ("shot", "turnover", "out_of_time", "unfinished")
SHOT, TURNOVER, OUT_OF_TIME, UNFINISHED = range(len(ENDINGS))
PAST = len(LAGS) - 1  # beats of a track that come before the scene


def beats_in(seconds: np.ndarray | float) -> np.ndarray:
    """How many steps it takes to cover that long."""
    return np.ceil(np.asarray(seconds) / BEAT_SECONDS - 1e-3).astype(np.int64)


@dataclass(frozen=True)
class Paths(Batch):
    """r runs. A touch is one attacker's time with the ball; a pass flies from each to the next."""

    start: Scenes
    track: np.ndarray  # (r, PAST + 1 + steps, 10, 2), oldest first. After a run's last step, all stand still
    steps: np.ndarray  # (r,) taken
    touches: np.ndarray  # (r,) how many of the t columns below are used
    holders: np.ndarray  # (r, t) slots
    caught: np.ndarray  # (r, t) seconds; the first is before the scene, and unused ones are infinite
    released: np.ndarray  # (r, t) seconds; infinite where he still has the ball
    clock_starts: np.ndarray  # (r,) seconds: 0, or the catch of an inbound
    ending: np.ndarray  # (r,) index into ENDINGS
    end_seconds: np.ndarray  # (r,) the shot's release, the loss of the ball, or the end of the play

    @property
    def xy(self) -> np.ndarray:
        """(r, 1 + steps, 10, 2): the scene, then each beat."""
        return self.track[:, PAST:]

    @property
    def last_handler(self) -> np.ndarray:
        """(r,) who shot the ball, lost it, or had it at the end."""
        return self.holders[np.arange(len(self)), self.touches - 1]

    @property
    def end_xy(self) -> np.ndarray:
        """(r, 2) where he was then."""
        return self.xy_at(self.end_seconds[:, None])[np.arange(len(self)), 0, self.last_handler]

    def xy_at(self, seconds: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """(r, n) seconds -> (r, n, 10, 2), straight between the beats. `rows` picks and repeats runs."""
        rows = (np.arange(len(self)) if rows is None else rows)[:, None]
        place = (seconds / BEAT_SECONDS + PAST).round(4).clip(0, self.track.shape[1] - 1)
        before = place.astype(np.intp)
        earlier, later = self.track[rows, before], self.track[rows, np.ceil(place).astype(np.intp)]
        return earlier + (later - earlier) * (place - before).astype(np.float32)[..., None, None]

    def touch_at(self, seconds: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """(r, n) seconds -> (r, n) the touch under way, or the one that the ball is flying to."""
        rows = np.arange(len(self)) if rows is None else rows
        over = (self.released[rows, None] < seconds[..., None]).sum(axis=2)
        return np.minimum(over, self.touches[rows, None] - 1)

    def handler_at(self, seconds: np.ndarray) -> np.ndarray:
        """(r, n) seconds -> (r, n) who holds the ball; NOBODY while it flies."""
        at = np.arange(len(self))[:, None], self.touch_at(seconds)
        held = (self.caught[at] <= seconds) & (seconds <= self.released[at])
        return np.where(held, self.holders[at], NOBODY)

    def ball_at(self, seconds: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """(r, n) seconds -> (r, n, 2): with its holder, or on the line of a pass or a shot."""
        rows = np.arange(len(self)) if rows is None else rows
        row, touch = rows[:, None], self.touch_at(seconds, rows)

        def spot(of: np.ndarray, when: np.ndarray) -> np.ndarray:
            slots = self.holders[row, of][..., None, None]
            return np.take_along_axis(self.xy_at(when, rows), slots, axis=2)[:, :, 0]

        flying, gone = seconds < self.caught[row, touch], seconds > self.released[row, touch]
        thrower = touch - flying
        thrown = np.minimum(self.released[row, thrower], seconds)
        source, shot = spot(thrower, thrown), gone & (self.ending[row] == SHOT)
        lands = np.where(flying, self.caught[row, touch], thrown + shot_seconds(court.rim_distance(source)))
        target = np.where(shot[..., None], court.RIM, spot(touch, np.where(flying, lands, thrown)))
        share = np.minimum((seconds - thrown) / np.maximum(lands - thrown, 1e-6), 1)
        return (source + (target - source) * share[..., None]).astype(np.float32)

    def scenes_at(self, seconds: np.ndarray | float, rows: np.ndarray | None = None) -> Scenes:
        """Each run's scene at its time. While a pass flies, the handler is its receiver.

        The ball is left out after the start. The next-action model reads a coming release from how the ball
        is held, which a run does not know, and it is trained to do without.
        """
        rows = np.arange(len(self)) if rows is None else rows
        seconds, start = np.broadcast_to(seconds, rows.shape), self.start[rows]
        touch = self.touch_at(seconds[:, None], rows)[:, 0]
        run_off = np.maximum(seconds - self.clock_starts[rows], 0).astype(np.float32)
        return Scenes(
            players=self.xy_at(seconds[:, None] - LAGS, rows),
            ball=np.where(seconds[:, None, None] > 0, np.float32(np.nan), start.ball),
            player_ids=start.player_ids,
            team_ids=start.team_ids,
            handler=self.holders[rows, touch],
            held_seconds=np.maximum(seconds - self.caught[rows, touch], 0).astype(np.float32),
            shot_clock=np.maximum(start.shot_clock - run_off, 0),
            game_clock=np.maximum(start.game_clock - run_off, 0),
            period=start.period,
        )
