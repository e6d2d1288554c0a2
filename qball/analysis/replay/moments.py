"""A moment of a game, as a link names it: by the game clock and players' ids, which outlive a re-import."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from urllib.parse import urlencode

from msgspec import Meta

from qball.analysis.cases import edits_from_query, edits_to_query
from qball.analysis.links import Param, to_query
from qball.analysis.replay import Clip, clip_of, frames_at_clock
from qball.edited_scene import EditedScene
from qball.errors import InputError, LibraryError
from qball.game import Game, Plays
from qball.league import PERIOD_SECONDS, when
from qball.scene import Scene

NEAR_SECONDS = 2.0  # a moment further than this from any replayed frame is reported as untracked


@dataclass(frozen=True)
class Moment:
    """With no clock, it plays from the start of the period, or of the game."""

    game_id: Annotated[str, Param("game")] = ""
    period: int | None = None
    clock: float | None = None
    playing: Annotated[bool, Param("play")] = False
    nth: Annotated[int, Meta(ge=0)] = 0  # among the frames that show the same clock
    moved: str = ""  # this and `ball` are the edits, as `cases.edits_to_query` writes them
    ball: str = ""
    motion: Annotated[bool, Param("model", {False: "factors"})] = True
    react: bool = False
    ghosts: float | None = None  # the game clock at which they start

    def link(self) -> str:
        """Its address within the app."""
        return f"./?{urlencode(to_query(self))}"


@dataclass
class Position:
    """A moment, found in its game."""

    game: Game
    plays: Plays
    clip: Clip
    row: int = 0
    playing: bool = True
    motion: bool = True
    edited: Scene | None = None  # the paused frame with its edits, if it has any
    is_tracked: bool = True  # False where the moment asked for is not, so that this is another
    problems: list[str] = field(default_factory=list)  # where this differs from the moment that was asked for
    react: bool = False
    ghosts: float | None = None  # as in `Moment`

    @property
    def original(self) -> Scene | None:
        """The paused frame as it happened; None while playing, or with the ball in the air."""
        return None if self.playing else self.clip.scene(self.row)

    @property
    def moment(self) -> Moment:
        """The link that leads back here; while playing, to the start of the possession."""
        clip, original = self.clip, self.original
        switches: dict[str, Any] = {"motion": self.motion, "react": self.react, "ghosts": self.ghosts}
        if self.playing:
            return Moment(clip.game_id, clip.period, round(float(clip.game_clock[0]), 2), True, **switches)
        edits: dict[str, Any] = edits_to_query(original, self.edited) if original and self.edited else {}
        paused = moment_of(self.game, self.plays, clip.possession_id, int(clip.frames[self.row]))
        return replace(paused, **switches, **edits)

    def edited_scene(self) -> EditedScene | None:
        """This frame with its edits, or the release if the ball is in the air; None if it is never held."""
        clip, row = self.clip, held_row(self.clip, self.row)
        if (original := clip.scene(row)) is None:
            return None
        home, away = (team.abbreviation for team in self.game.teams)
        title = f"{away} at {home}, {when(clip.period, clip.game_clock[row])}"
        edited, taken, doing = self.edited or original, clip.option_taken(row), clip.doing_at(row)
        return EditedScene(original, edited, title, taken, clip.scripted, react=self.react, doing=doing)


def moment_of(game: Game, plays: Plays, possession_id: int, frame: int) -> Moment:
    """The link that pauses on this frame of the tracking."""
    period, clock = int(game.tracking.period[frame]), round(float(game.tracking.game_clock[frame]), 2)
    found, place = frames_at_clock(game, plays, period, clock), (possession_id, frame)
    return Moment(game.game_id, period, clock, nth=found.index(place) if place in found else 0)


def row_at(clip: Clip, seconds: float | None) -> int:
    """The row at that time of playback; with None, the last."""
    times = clip.seconds
    if seconds is not None and not 0 <= seconds <= times[-1] + 0.05:  # a slider rounds to tenths
        raise InputError(f"This possession plays from 0 to {times[-1]:.1f} seconds, not to {seconds}.")
    return len(times) - 1 if seconds is None else int(abs(times - seconds).argmin())


def held_row(clip: Clip, row: int) -> int:
    """The last row up to `row` in which someone holds the ball, else the first such row, else `row`."""
    held = clip.scored_rows
    return int(held[held <= max(row, held[0])][-1]) if len(held) else row


def locate(game: Game, plays: Plays, moment: Moment) -> Position:
    """The replayed frame nearest to `moment`. Edits go back to the release if the ball is in the air."""
    if plays.possessions.empty:
        raise LibraryError(f"No possession was found in game {game.game_id}, so there is nothing to replay.")
    has_edits, clock = (
        bool(moment.moved or moment.ball),
        PERIOD_SECONDS if moment.clock is None else moment.clock,
    )
    playing = (moment.playing or moment.clock is None) and not has_edits
    found = frames_at_clock(game, plays, moment.period, clock) if moment.period else []
    starts = plays.possessions["start_frame"].to_numpy()
    if playing:  # a possession that starts at this clock, rather than the end of the one before
        found.sort(key=lambda place: starts[place[0]] != place[1])
    possession_id, frame = found[min(moment.nth, len(found) - 1)] if found else (0, starts[0])
    clip = clip_of(game, plays, possession_id)
    position = Position(game, plays, clip, clip.row(frame), playing, moment.motion)
    position.react, position.ghosts = moment.react, moment.ghosts
    is_far = moment.clock is not None and abs(game.tracking.game_clock[frame] - clock) > NEAR_SECONDS
    if moment.period and (is_far or not found):
        position.is_tracked, without = False, ", without the link's edits" * has_edits
        position.problems = [f"That moment of the game has no tracked play, so another opens{without}."]
    elif has_edits:
        position.row = held_row(clip, position.row)
        if original := position.original:
            edited, position.problems = edits_from_query(original, moment.moved, moment.ball)
            position.edited = edited if edited != original else None
        else:
            position.problems = [
                "Nobody holds the ball in this possession, so the link's edits are not made."
            ]
    return position
