"""Where one viewer is in Replay. It lives in his session, so it survives a change of page."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from dashboard import shell
from dashboard.moments import Edits, Moment
from qball.analysis.replay import Clip, clip_of, frames_at_clock
from qball.errors import LibraryError
from qball.game import Game, Plays
from qball.scene import Scene

NEAR_SECONDS = 2.0  # a link further than this from any replayed frame is told so

_cues = count(time.time_ns() // 1000)  # so that an open page meets none of them again after a restart


@dataclass
class Playhead:
    """The game, the possession and the frame on the court, for the page and its panels to read.

    While it is playing, `row` and `frame` are where it started: the browser reports again when it pauses.
    """

    game: Game
    plays: Plays
    clip: Clip
    row: int = 0
    playing: bool = True
    motion: bool = True
    edits: Edits = field(default_factory=Edits)
    edited: Scene | None = None  # the paused frame with `edits`, once the court has made it
    notice: str = ""
    revision: str = ""  # of the stored game, when it was read
    cue: int = field(default_factory=lambda: next(_cues))  # the court goes where it is sent once for each
    sent: dict[object, str] = field(default_factory=dict)  # the court's payloads, made once

    @classmethod
    def at(cls, moment: Moment) -> Playhead:
        revision = shell.revision(moment.game_id)
        game, plays = shell.open_game(moment.game_id)
        if plays.possessions.empty:
            raise LibraryError(
                f"No possession was found in game {game.game_id}, so there is nothing to replay."
            )
        found = frames_at_clock(game, plays, moment.period, moment.clock) if moment.period else []
        starts = plays.possessions["start_frame"].to_numpy()
        if moment.playing:  # a possession that starts at this clock, rather than the end of the one before
            found.sort(key=lambda place: starts[place[0]] != place[1])
        possession_id, frame = found[min(moment.nth, len(found) - 1)] if found else (0, starts[0])
        clip = clip_of(game, plays, possession_id)
        playhead = cls(game, plays, clip, clip.row(frame), moment.playing, moment.motion, revision=revision)
        if moment.period and (
            not found or abs(game.tracking.game_clock[frame] - moment.clock) > NEAR_SECONDS
        ):
            playhead.notice = "That moment of the game has no tracked play, so the replay opens on another."
        elif not moment.playing:
            playhead.edits = moment.edits
        return playhead

    def of_possession(self, possession_id: int) -> Playhead:
        """The start of another possession of this game, playing."""
        possession_id = int(np.clip(possession_id, 0, len(self.plays.possessions) - 1))
        return Playhead(
            self.game,
            self.plays,
            clip_of(self.game, self.plays, possession_id),
            motion=self.motion,
            revision=self.revision,
        )

    def move(self, row: int, playing: bool, motion: bool, edited: Scene | None) -> None:
        """Catch up with the court."""
        self.row, self.playing, self.motion = min(row, len(self.clip.frames) - 1), playing, motion
        original = self.original
        self.edited = edited if original else None
        self.edits = Edits.between(original, edited) if original and edited else Edits()

    @property
    def possession_id(self) -> int:
        return self.clip.possession_id

    @property
    def frame(self) -> int:
        """Of the game's tracking."""
        return int(self.clip.frames[self.row])

    @property
    def original(self) -> Scene | None:
        """The paused frame as it happened; None while playing, or with the ball in the air."""
        return None if self.playing else self.clip.scene(self.row)

    @property
    def scene(self) -> Scene | None:
        """The paused frame, edits and all."""
        return self.edited or self.original

    @property
    def start(self) -> Moment:
        """This possession, playing from its start."""
        return replace(self._moment_of(0), playing=True, nth=0)

    @property
    def moment(self) -> Moment:
        """What a link to the court as it stands would open."""
        return self.start if self.playing else replace(self._moment_of(self.row), edits=self.edits)

    def _moment_of(self, row: int) -> Moment:
        tracking, frame = self.game.tracking, int(self.clip.frames[row])
        period, clock = int(tracking.period[frame]), round(float(tracking.game_clock[frame]), 2)
        found, place = frames_at_clock(self.game, self.plays, period, clock), (self.possession_id, frame)
        nth = found.index(place) if place in found else 0
        return Moment(self.game.game_id, period, clock, nth=nth, motion=self.motion)
