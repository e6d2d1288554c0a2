"""Replay's state: what its address says, and the game, frame and list that the viewer is on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st

from dashboard import address, shell
from qball.analysis.find import Filter, Order
from qball.analysis.links import Param
from qball.analysis.replay import clip_of
from qball.analysis.replay.moments import Moment, Position, locate
from qball.demo import DEMO_GAME_ID
from qball.errors import QBallError
from qball.game import Plays
from qball.league import PERIOD_SECONDS
from qball.scene import Scene

Reread = Callable[[], list[Moment]]  # gives a list as it is now, where it can change while it plays


@dataclass(frozen=True)
class Display:
    """How the court is drawn."""

    measure: Annotated[Literal["probability", "points", "q_ball"], Param("shown")] = "probability"
    full: bool = False
    trails: bool = False
    matchups: bool = False
    speed: Annotated[float, msgspec.Meta(ge=0.25, le=2)] = 1.0


@dataclass(frozen=True)
class Rating:
    """A figure of Rankings, whose plays stand in Find's place."""

    measure: Annotated[str, Param("rating")] = ""
    player_ids: Annotated[tuple[int, ...], Param("rated")] = ()
    team_id: Annotated[int | None, Param("rated_team")] = None
    worst_first: bool = False


@dataclass(frozen=True)
class ReplayState:
    moment: Moment = field(default_factory=Moment)
    display: Display = field(default_factory=Display)
    panel: Literal["Game", "Find", "Similar", "Review", "Saved"] = "Game"
    filter: Filter = field(default_factory=Filter)
    sort: Order = "played"
    filtered: bool = False  # Similar searches only what the filter finds
    rating: Rating = field(default_factory=Rating)
    whose: int = 0  # the team or player in Review
    decisions: Literal["costliest", "best", "missed"] = "costliest"
    end: Literal["offense", "defense"] = (
        "offense"  # Review lists decisions on offense, and rotations on defense
    )
    rotations: Literal["worst", "best"] = "worst"
    playlist: int = 0
    item: int = 0  # of the playlist: a saved scene has no moment, and a play has its own points and drawings


class CourtReport(msgspec.Struct):
    """How the court stands, and what it asks for."""

    cue: str
    row: Annotated[int, msgspec.Meta(ge=0)]
    playing: bool
    motion: bool
    scene: Scene | None
    display: Display
    react: bool = False
    ghosts: Annotated[float, msgspec.Meta(ge=0, le=PERIOD_SECONDS)] | None = None
    command: Literal["previous", "next", "ended", "what_if", "play_out", "draw", "painted"] | None = None


@dataclass
class Viewer:
    position: Position = field(init=False)
    revision: str = ""  # of the stored game, when it was read
    cue: str = ""  # the court goes to `position` once for each new one
    sent: dict[object, str] = field(default_factory=dict)  # what has been made of this clip for the browser
    listed: tuple[Plays | None, str] = (None, "")  # and of this game, for its list of possessions
    queue: list[Moment] = field(default_factory=list)  # a list of plays, which previous and next then follow
    place: int = 0  # in the queue
    reread: Reread | None = None
    fallback_demo: bool = False  # the demo is showing only because the library has no game
    touched: bool = False  # the viewer has done something since the page or the link opened
    starts_list: bool = False  # a link named a list rather than a moment, so its panel is to start it
    problem: str = ""  # why the moment asked for is not the one shown
    model_problem: str = ""
    painted: bool = False  # the play is moving on screen, so the page may wait for the model
    awaits_model: bool = False
    wants_what_if: str = ""  # the command that asked for it

    @property
    def has_previous(self) -> bool:
        return (self.place if self.queue else self.position.clip.possession_id) > 0

    @property
    def has_next(self) -> bool:
        if self.queue:
            return self.place < len(self.queue) - 1
        return self.position.clip.possession_id < len(self.position.plays.possessions) - 1

    def open(self, moment: Moment) -> None:
        """Open a moment outside any list, keeping the court's switches."""
        self.queue, self.reread, self.touched = [], None, True
        self._try(self._switched(moment))

    def open_list(self, moments: list[Moment], place: int, reread: Reread | None = None) -> None:
        self.open(moments[place])
        self.queue, self.place, self.reread = moments, place, reread

    def open_possession(self, possession_id: int) -> None:
        game, plays = self.position.game, self.position.plays
        clip = clip_of(game, plays, min(max(possession_id, 0), len(plays.possessions) - 1))
        self.queue, self.reread, self.problem, self.touched = [], None, "", True
        kept = self._switched(Moment(clock=round(float(clip.game_clock[0]), 2)))
        self._show(Position(game, plays, clip, motion=kept.motion, react=kept.react, ghosts=kept.ghosts))

    def open_link(self, state: ReplayState) -> None:
        moment, self.touched = state.moment, False
        self.starts_list = not moment.game_id and (state.filter, state.rating) != (Filter(), Rating())
        self.starts_list |= bool(state.item)
        if moment.game_id and moment != address.current().state.moment:
            places = [_clock(each) for each in self.queue]
            if _clock(moment) in places:  # Back within a list goes on following it
                self.place = places.index(_clock(moment))
            else:
                self.queue, self.reread = [], None
            self._try(moment)
        elif not moment.game_id and replace(moment, motion=True, react=False) != Moment():
            self.problem = "This link is incomplete or damaged: it names no game."

    def skip(self, steps: int) -> None:
        """To the previous or the next play, if there is one."""
        self._follow_queue()
        if not (self.has_next if steps > 0 else self.has_previous):
            return
        if self.queue:
            self.place += steps
            self._try(self._switched(self.queue[self.place]))
        else:
            self.open_possession(self.position.clip.possession_id + steps)

    def receive(self, sent: Any) -> None:
        """Follow a report from the court. One about a clip that has since been replaced moves nothing."""
        position = self.position
        try:
            report = msgspec.convert(sent, CourtReport)
        except msgspec.ValidationError as error:
            position.problems = [f"That edit cannot be used: {error}."]
            return
        self.painted, self.touched = True, self.touched or report.command not in ("painted", "ended")
        page = address.page_at("", ReplayState)
        page.state = replace(page.state, display=report.display)
        if is_current := report.cue == self.cue:
            position.row = min(report.row, len(position.clip.frames) - 1)
            position.playing, position.motion = report.playing, report.motion
            position.react, position.ghosts = report.react, report.ghosts
            position.edited = report.scene if position.original else None
            if report.command in ("what_if", "play_out", "draw"):
                self.wants_what_if = report.command
        if report.command in ("previous", "next"):
            address.new_entry()
            self.skip(1 if report.command == "next" else -1)
        elif report.command == "ended" and is_current and self.queue:
            self.skip(1)

    def _switched(self, moment: Moment) -> Moment:
        """With the choice of model, React and Ghosts as they are. Ghosts start anew where the moment does."""
        position = self.position
        if moment.ghosts is None and position.ghosts is not None:
            moment = replace(moment, ghosts=PERIOD_SECONDS if moment.clock is None else moment.clock)
        return replace(moment, motion=position.motion, react=position.react)

    def _show(self, position: Position) -> None:
        self.position, self.cue, self.sent = position, uuid4().hex, {}

    def _go_to(self, moment: Moment) -> None:
        revision = shell.revision(moment.game_id)
        self._show(locate(*shell.open_game(moment.game_id), moment))
        self.revision, self.fallback_demo = revision, False

    def _try(self, moment: Moment) -> None:
        """Open a moment. If that fails, stay in place and store the reason."""
        try:
            self._go_to(moment)
            self.problem = ""
        except QBallError as error:
            self.problem = f"{error} The Games page lists your games{shell.if_may_change(', and adds more')}."

    def go_to_first_game(self) -> None:
        game_id = default_game_id()
        try:
            self._go_to(Moment(game_id))
        except QBallError as error:  # one damaged game must not close the whole page
            self._go_to(Moment(DEMO_GAME_ID))
            self.position.problems = [str(error)]
        self.fallback_demo = game_id == DEMO_GAME_ID

    def catch_up(self) -> None:
        """The game may have been imported again, or removed, or be the demo while a real one has come."""
        self._follow_queue()
        if self.fallback_demo and default_game_id() != DEMO_GAME_ID:
            self.go_to_first_game()
        try:
            if shell.revision(self.position.game.game_id) != self.revision:
                self._go_to(self.position.moment)
        except QBallError as error:
            self.go_to_first_game()
            self.problem = str(error)

    def _follow_queue(self) -> None:
        """An entry that is removed while it plays keeps its place until the court moves on."""
        if not self.reread:
            return
        fresh, (playing, *later) = self.reread(), self.queue[self.place :]
        if playing not in fresh:
            fresh.insert(next((fresh.index(each) for each in later if each in fresh), len(fresh)), playing)
        self.queue, self.place = fresh, fresh.index(playing)


def session_viewer() -> Viewer:
    if "replay" not in st.session_state:
        viewer = Viewer()
        viewer.go_to_first_game()
        st.session_state["replay"] = viewer
    return st.session_state["replay"]


def current_viewer() -> Viewer:
    """For the Replay page: the viewer, caught up with the address and the library."""
    viewer = session_viewer()
    page = address.page(ReplayState, viewer.open_link)
    viewer.catch_up()
    # Keep a failed link, or the fallback demo's empty address, until the viewer acts: a reload may work.
    if viewer.touched or not (viewer.problem or viewer.fallback_demo):
        page.state = replace(page.state, moment=viewer.position.moment)
    return viewer


def default_game_id() -> str:
    """The game that Replay opens on: the library's first whole game, else its fullest, else the demo."""
    playable = (game for game in shell.library().games() if game.possessions)
    fullest = max(playable, key=lambda game: min(len(game.periods), 4), default=None)
    return fullest.game_id if fullest else DEMO_GAME_ID


def _clock(moment: Moment) -> tuple[object, ...]:
    return moment.game_id, moment.period, moment.clock and round(moment.clock, 2)
