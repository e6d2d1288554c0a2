"""A possession's frames as arrays, without the words and the scoreboard that make a `Clip` slow to build."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from qball import court
from qball.analysis.replay.captions import nearest_row
from qball.game import NOBODY, Game, Player, Plays
from qball.plays.choices import Choices
from qball.plays.scenes import scenes_at
from qball.scene import Scenes

CUT_SECONDS = 0.3  # how long a replay holds where it skips dead time or a gap in the tracking


@dataclass(frozen=True)
class Footage:
    """The n frames that replay a possession, turned so that the attacked rim is `court.RIM`.

    It runs on past the release, and leaves out dead time.
    """

    players: Mapping[int, Player]  # the benches too, so that a short name is the same in every clip
    frames: np.ndarray  # (n,) of the game's tracking
    seconds: np.ndarray  # (n,) of playback, from 0
    cut: np.ndarray  # (n,) bool: does not follow on from the row before
    game_clock: np.ndarray  # (n,)
    shot_clock: np.ndarray  # (n,) NaN when off or unknown
    xy: np.ndarray  # (n, 10, 2): the offense, then the defense
    ball: np.ndarray  # (n, 3)
    player_ids: np.ndarray  # (n, 10)
    handler: np.ndarray  # (n,) NOBODY where there are no options
    choices: Choices
    scenes: Scenes  # one for each of `scored_rows`

    @property
    def scored_rows(self) -> np.ndarray:
        return np.flatnonzero(self.handler != NOBODY)

    def row(self, frame: int) -> int:
        """The row that shows `frame`, or the nearest one."""
        return nearest_row(self.frames, frame)


def footage_of(game: Game, plays: Plays, possession_id: int, choices: Choices) -> Footage:
    """`choices` are the whole game's."""
    tracking, frames = game.tracking, replayed_frames(plays, possession_id)
    side, turn = (
        int(plays.possessions["side"].iat[possession_id]),
        bool(plays.possessions["turn"].iat[possession_id]),
    )
    cut = np.r_[True, (np.diff(frames) > 1) | (np.diff(tracking.stretch[frames]) > 0)]
    steps = np.where(cut[1:], CUT_SECONDS, np.diff(tracking.time[frames]))
    handler = np.where(plays.possession[frames] == possession_id, plays.handler[frames], NOBODY)
    return Footage(
        players=game.players,
        frames=frames,
        seconds=np.r_[0.0, np.cumsum(steps)],
        cut=cut,
        game_clock=tracking.game_clock[frames],
        shot_clock=tracking.shot_clock[frames],
        xy=court.turned(tracking.xy[frames][:, [side, 1 - side]].reshape(-1, 10, 2), turn),
        ball=court.turned(tracking.ball[frames], turn),
        player_ids=tracking.player_ids[frames][:, [side, 1 - side]].reshape(-1, 10),
        handler=handler,
        choices=choices[choices.possession_id == possession_id],
        scenes=scenes_at(game, plays, frames[handler != NOBODY]),
    )


def replayed_frames(plays: Plays, possession_id: int) -> np.ndarray:
    return replayed_frames_of_each(plays, [possession_id])[0]


def replayed_frames_of_each(plays: Plays, possession_ids: Iterable[int]) -> list[np.ndarray]:
    starts, ends, lasts = (
        plays.possessions[column].to_numpy() for column in ("start_frame", "end_frame", "replay_end_frame")
    )
    spans = ((each, np.arange(starts[each], lasts[each] + 1)) for each in possession_ids)
    return [frames[(plays.possession[frames] == each) | (frames >= ends[each])] for each, frames in spans]
