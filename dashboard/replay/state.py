"""Keeps one viewer's playhead, the address bar and the court in step."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st

from dashboard import shell
from dashboard.moments import REQUESTED, Moment, default_game_id
from dashboard.replay.playhead import Playhead
from qball.demo import DEMO_GAME_ID
from qball.errors import QBallError
from qball.scene import Scene

# A click can leave the browser before the latest address has reached it, and so bring back an older one.
ADDRESS_LAG_SECONDS = 2.0
ADDRESSES_IN_FLIGHT = 10


class View(msgspec.Struct):
    """How the court stood when it last spoke, and what it asked for."""

    cue: int
    at: float  # the browser's time: two reports can come with one run
    row: Annotated[int, msgspec.Meta(ge=0)]
    playing: bool
    motion: bool
    scene: Scene | None
    command: Literal["previous", "next", "ended", "what_if", "painted"] | None = None


@dataclass
class Viewer:
    playhead: Playhead
    stand_in: bool = False  # the demo is showing only because the library has no game
    touched: bool = False  # he has done something since the page or the link opened
    queue: list[Moment] = field(default_factory=list)  # a playlist, which previous and next then follow
    place: int = 0  # in the queue
    problem: str = ""  # why the moment asked for is not the one shown
    model_problem: str = ""
    painted: bool = False  # the play is moving on his screen, so slow imports may begin
    awaits_model: bool = False
    wants_what_if: bool = False
    address: dict[str, str] = field(default_factory=dict)  # as last written
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)  # earlier ones, and when
    heard: list[View] = field(default_factory=list)
    token: str = field(default_factory=lambda: uuid4().hex)  # by which the court knows a new session

    @property
    def has_previous(self) -> bool:
        return (self.place if self.queue else self.playhead.possession_id) > 0

    @property
    def has_next(self) -> bool:
        if self.queue:
            return self.place < len(self.queue) - 1
        return self.playhead.possession_id < len(self.playhead.plays.possessions) - 1

    def open(self, moments: list[Moment], place: int = 0) -> None:
        """Go to one of `moments`. Where that cannot be done, stay, and say why."""
        self.queue, self.place, self.problem = moments if len(moments) > 1 else [], place, ""
        try:
            self.playhead, self.stand_in = Playhead.at(moments[place]), False
        except QBallError as error:
            self.problem = str(error)

    def open_game(self, game_id: str) -> None:
        self.open([Moment(game_id, playing=True, motion=self.playhead.motion)])
        self.touched = True

    def open_possession(self, possession_id: int) -> None:
        self.playhead, self.queue, self.problem = self.playhead.of_possession(possession_id), [], ""
        self.touched = True

    def hear(self, report: Any) -> None:
        """Keep a report from the court for the run that follows."""
        try:
            self.heard.append(msgspec.convert(report, View))
        except msgspec.ValidationError as error:
            self.playhead.notice = f"That edit cannot be used: {error}."

    def _obey(self, view: View) -> None:
        current = view.cue == self.playhead.cue
        if current:
            self.playhead.move(view.row, view.playing, view.motion, view.scene)
        self.painted = True
        self.wants_what_if |= current and view.command == "what_if"
        if view.command == "previous" and self.has_previous:
            self._skip(-1)
        elif (
            view.command == "next" or (view.command == "ended" and current and self.queue)
        ) and self.has_next:
            self._skip(1)

    def _skip(self, steps: int) -> None:
        if self.queue:
            self.open(self.queue, self.place + steps)
        else:
            self.open_possession(self.playhead.possession_id + steps)

    def catch_up(self) -> None:
        """Follow the court, or a link, or another page's request; then write the address."""
        address, (heard, self.heard) = st.query_params.to_dict(), (self.heard, [])
        for view in sorted(heard, key=lambda view: view.at):
            self._obey(view)
        if requested := st.session_state.pop(REQUESTED, None):
            self.open(requested)
        elif not heard and self._is_link(address):
            self.address, self.touched = address, False
            try:
                self.open([Moment.from_query(address)])
            except QBallError as error:
                self.problem = str(error)
        self._follow_library()
        self.touched |= any(view.command not in ("painted", "ended") for view in heard)
        # A link that failed, or the stand-in's bare address, stays until he moves on: a reload may do better.
        if self.touched or not (self.problem or self.stand_in):
            self._write(self.playhead.moment.query())

    def _is_link(self, address: dict[str, str]) -> bool:
        """Whether the viewer asked for this address, rather than this page having written it."""
        now = time.monotonic()
        self.replaced = [(when, old) for when, old in self.replaced if now - when < ADDRESS_LAG_SECONDS]
        ours = [self.address, *(old for _, old in self.replaced)]
        return bool(address.keys() & {"game", "period", "clock"}) and address not in ours

    def _write(self, address: dict[str, str]) -> None:
        if address != self.address:
            self.replaced = [*self.replaced[-ADDRESSES_IN_FLIGHT:], (time.monotonic(), self.address)]
            self.address = address
        if address != st.query_params.to_dict():
            st.query_params.from_dict(address)

    def _follow_library(self) -> None:
        """The game may have been imported again, or removed, or be the demo while a real one has come."""
        if self.stand_in and default_game_id() != DEMO_GAME_ID:
            self.playhead, self.stand_in = _first_playhead(), False
        playhead = self.playhead
        try:
            if shell.revision(playhead.game.game_id) != playhead.revision:
                self.playhead = Playhead.at(playhead.moment)
        except QBallError as error:
            self.playhead, self.problem = _first_playhead(), str(error)


def current_viewer() -> Viewer:
    """This session's viewer, caught up with whatever caused this run."""
    if "replay" not in st.session_state:
        st.session_state["replay"] = Viewer(_first_playhead(), stand_in=default_game_id() == DEMO_GAME_ID)
    viewer: Viewer = st.session_state["replay"]
    viewer.catch_up()
    return viewer


def _first_playhead() -> Playhead:
    try:
        return Playhead.at(Moment(default_game_id(), playing=True))
    except QBallError as error:  # one damaged game must not close the whole page
        return replace(Playhead.at(Moment(DEMO_GAME_ID, playing=True)), notice=str(error))
