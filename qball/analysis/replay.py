"""One possession as a replay: its frames, its scores, and each choice against the best one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from qball import court
from qball.errors import InputError
from qball.game import HOLD, NOBODY, Game, Plays
from qball.plays.scenes import scenes_at
from qball.scene import Scene, Scenes
from qball.scores import PLAUSIBLE_PROBABILITY, Scores, option_names

if TYPE_CHECKING:  # a replay's frames do not need torch
    from qball.models.bundle import Model

CUT_SECONDS = 0.3  # how long a replay holds where it skips dead time or a gap in the tracking
# A choice is judged this long before its release. Later the ball is leaving, and nothing else is plausible.
DECISION_SECONDS = 0.4
DECIMALS = 6  # of the numbers sent to a screen: all that float32 holds


@dataclass(frozen=True)
class Decision:
    """A pass or shot against the best plausible option, at the moment of choosing: see `decision_frames`."""

    row: int  # of the clip, in which it is judged
    release_row: int
    taken: str
    taken_points: float
    best: str
    best_points: float
    verdict: str  # best, too_close or costly


@dataclass(frozen=True)
class Clip:
    """The n frames that replay a possession, turned so that the attacked rim is `court.RIM`.

    It runs on past the release, and leaves out dead time.
    """

    possession_id: int
    frames: np.ndarray  # (n,) of the game's tracking
    seconds: np.ndarray  # (n,) of playback, from 0
    cut: np.ndarray  # (n,) bool: does not follow on from the row before
    xy: np.ndarray  # (n, 10, 2): the offense, then the defense
    ball: np.ndarray  # (n, 3)
    player_ids: np.ndarray  # (n, 10)
    handler: np.ndarray  # (n,) NOBODY where there are no options
    taken: np.ndarray  # (n,) column of the option that he takes within a second, or NOBODY
    releases: np.ndarray  # the rows in which a pass or shot leaves his hands
    choices: np.ndarray  # for each of those, the row in which it is judged
    scenes: Scenes  # one for each of `scored_rows`

    @property
    def scored_rows(self) -> np.ndarray:
        return np.flatnonzero(self.handler != NOBODY)

    def row(self, frame: int) -> int:
        """The row that shows `frame`, or the nearest one."""
        return int(np.abs(self.frames - frame).argmin())

    def scene(self, row: int) -> Scene | None:
        """What the model reads in `row`; None while nobody holds the ball."""
        if self.handler[row] == NOBODY:
            return None
        return self.scenes.scene(int(np.searchsorted(self.scored_rows, row)))

    def option_taken(self, row: int) -> str | None:
        """The name of the option that the handler in `row` went on to take, where that is known."""
        if NOBODY in (self.handler[row], self.taken[row]):
            return None
        return option_names(self.handler[row])[self.taken[row]]

    def curve(self, probability: np.ndarray, values: np.ndarray) -> np.ndarray:
        """(scenes, 6) twice -> (n,): the scene's value, or with the ball away that of the option taken."""
        scored, curve = self.scored_rows, np.full(len(self.frames), np.nan)
        if not len(scored):
            return curve
        held = (probability * values).sum(axis=1)
        released = np.isin(scored, self.releases)
        after = np.where(released, values[np.arange(len(scored)), self.taken[scored]], held)
        curve[scored[0] :] = after[np.searchsorted(scored, np.arange(scored[0], len(curve)), "right") - 1]
        curve[scored] = held
        return curve

    def decisions(self, scores: Scores) -> list[Decision]:
        """Each pass and shot, given the scores of `scenes`."""
        best = scores.best_option
        close = scores.too_close(self.taken[self.scored_rows], best)
        decisions = []
        for row, release in zip(self.choices.tolist(), self.releases.tolist(), strict=True):
            index = np.searchsorted(self.scored_rows, row)
            names, columns = option_names(self.handler[row]), [self.taken[row], best[index]]
            taken_points, best_points = scores.option_points[index, columns].tolist()
            verdict = "best" if taken_points >= best_points else "too_close" if close[index] else "costly"
            decisions.append(
                Decision(
                    row, release, names[columns[0]], taken_points, names[columns[1]], best_points, verdict
                )
            )
        return decisions


def clip_of(game: Game, plays: Plays, possession_id: int) -> Clip:
    """The replay of one possession. `model.score(clip.scenes)` gives its scores."""
    if not 0 <= possession_id < len(plays.possessions):
        raise InputError(f"Game {game.game_id} has no possession {possession_id}.")
    tracking, possession = game.tracking, plays.possessions.iloc[possession_id]
    frames = _replayed_frames(plays, possession_id)
    sides, turn = [int(possession["side"]), 1 - int(possession["side"])], bool(possession["turn"])
    cut = np.r_[True, (np.diff(frames) > 1) | (np.diff(tracking.stretch[frames]) > 0)]
    steps = np.where(cut[1:], CUT_SECONDS, np.diff(tracking.time[frames]))
    handler = np.where(plays.possession[frames] == possession_id, plays.handler[frames], NOBODY)
    taken = np.where(handler == NOBODY, NOBODY, plays.next_action[frames])
    actions = plays.actions[plays.actions["possession_id"] == possession_id]
    released = np.isin(frames, actions.loc[actions["on_ball"] & (actions["action"] != "turnover"), "frame"])
    releases = np.flatnonzero(released & (taken != NOBODY) & (taken != HOLD))
    return Clip(
        possession_id=possession_id,
        frames=frames,
        seconds=np.r_[0.0, np.cumsum(steps)],
        cut=cut,
        xy=court.turned(tracking.xy[frames][:, sides].reshape(-1, 10, 2), turn),
        ball=court.turned(tracking.ball[frames], turn),
        player_ids=tracking.player_ids[frames][:, sides].reshape(-1, 10),
        handler=handler,
        taken=taken,
        releases=releases,
        choices=np.searchsorted(frames, decision_frames(game, plays, frames[releases])),
        scenes=scenes_at(game, plays, frames[handler != NOBODY]),
    )


def decision_frames(game: Game, plays: Plays, releases: np.ndarray) -> np.ndarray:
    """Where to judge the passes and shots that leave his hands in the frames `releases`.

    That is `DECISION_SECONDS` earlier, or at the catch if he let it go sooner.
    """
    tracking = game.tracking
    earliest = np.searchsorted(tracking.time, tracking.time[releases] - DECISION_SECONDS + 1e-3) - 1
    frames = np.array(releases)
    while True:
        earlier = np.maximum(frames - 1, 0)
        goes_on = frames > np.maximum(earliest, 0)
        for column in (tracking.stretch, plays.possession, plays.handler, plays.next_action):
            goes_on &= column[earlier] == column[frames]
        if not goes_on.any():
            return frames
        frames -= goes_on


def _replayed_frames(plays: Plays, possession_id: int) -> np.ndarray:
    start, end, last = (
        plays.possessions[column].iat[possession_id]
        for column in ("start_frame", "end_frame", "replay_end_frame")
    )
    frames = np.arange(start, last + 1)
    return frames[(plays.possession[frames] == possession_id) | (frames >= end)]


def frames_at_clock(game: Game, plays: Plays, period: int, clock: float) -> list[tuple[int, int]]:
    """The replayed (possession_id, frame) nearest to a time on the game clock; none in an untracked period.

    A stopped clock, or a replay that runs on into the next possession, gives several. Those with a handler
    come first, then those inside their own possession.
    """
    possession_ids = np.flatnonzero(plays.possessions["period"].to_numpy() == period)
    if not len(possession_ids):
        return []
    replayed = [_replayed_frames(plays, possession_id) for possession_id in possession_ids.tolist()]
    frames, owner = np.concatenate(replayed), np.repeat(possession_ids, [len(part) for part in replayed])
    gap = np.abs(game.tracking.game_clock[frames].astype(np.float64).round(2) - round(clock, 2))
    nearest = np.flatnonzero(gap == np.nanmin(gap))
    frames, owner = frames[nearest], owner[nearest]
    order = np.lexsort((plays.handler[frames] == NOBODY, plays.possession[frames] != owner))
    return list(zip(owner[order].tolist(), frames[order].tolist(), strict=True))


def shown_numbers(scores: Scores, handlers: np.ndarray) -> list[dict[str, Any]]:
    """What a court shows of each scored scene, as plain lists in the order of `options`."""
    best = scores.best_option
    values = {
        "probability": scores.probability,
        "points": scores.option_points,
        "q_ball": scores.q_ball,
        "scene_points": scores.expected_points,
        "scene_q_ball": (scores.probability * scores.q_ball).sum(axis=1),
        "shot_quality": scores.shot_quality,
    }
    columns = {name: value.astype(np.float64).round(DECIMALS).tolist() for name, value in values.items()}
    columns["options"] = [option_names(handler) for handler in handlers]
    columns["best"] = best.tolist()
    columns["plausible"] = (scores.probability >= PLAUSIBLE_PROBABILITY).tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def scene_numbers(model: Model, scenes: Sequence[Scene], motion: bool = True) -> list[dict[str, Any]]:
    """`shown_numbers` of these scenes, scored in one batch."""
    batch = Scenes.of(scenes)
    return shown_numbers(model.score(batch, motion=motion), batch.handler)
