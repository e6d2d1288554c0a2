"""What one viewer has on the Draw page: the play that the address holds, and the board's reports."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st
from msgspec.structs import replace

from dashboard import address, shell
from dashboard.people import everyone
from qball.analysis import edits
from qball.analysis.drawing import files, starts
from qball.analysis.drawing.tracing import from_playbook
from qball.drawing import Drawing, SavedDrawing, Steps, to_drawing
from qball.errors import InputError, QBallError
from qball.models.card import read_card
from qball.scene import Scene
from qball.simulation.play import decode_plays

View = Literal["draw", "play", "compare"]


@dataclass(frozen=True)
class State:
    drawing: str = ""  # these two name the play: see `files.to_query`
    saved: str = ""
    view: View = "draw"


class Report(msgspec.Struct):
    """What the board asks for in `do`, with whichever details that takes."""

    do: str
    steps: Steps = []
    shot: bool = False
    drawing: Drawing | None = None
    sheet: str = ""
    slot: Annotated[int, msgspec.Meta(ge=0, le=9)] = 0
    x: float = 0.0
    y: float = 0.0
    id: int = 0  # of a player or a team
    defending: bool = False
    clock: Literal["shot_clock", "game_clock"] = "shot_clock"
    seconds: float | None = None
    name: str = ""
    content: bytes = b""
    view: View = "draw"
    index: Annotated[int, msgspec.Meta(ge=0)] = 0


@dataclass
class Board:
    page: address.Page[State]
    opened: SavedDrawing = field(default_factory=lambda: SavedDrawing(starts.from_set(starts.FIRST_SET)))
    sheet: str = field(default_factory=lambda: uuid4().hex)  # changes when another play is opened
    problem: str = ""  # why the last report changed nothing
    wants: Report | None = None  # what only a run of the page can do: open the form, or leave for Replay

    @property
    def drawing(self) -> Drawing:
        return self.opened.drawing

    def open(self, opened: SavedDrawing) -> None:
        """Another play, from which Back returns to this one."""
        self.sheet = uuid4().hex
        self.update(opened)
        address.new_entry()

    def update(self, opened: SavedDrawing) -> None:
        self.opened = opened
        self.page.set(**{"saved": ""} | files.to_query(opened))

    def receive(self, sent: Any) -> None:
        self.problem = ""
        try:
            self._follow(msgspec.convert(sent, Report))
        except msgspec.ValidationError as error:
            self.problem = f"That edit cannot be used: {error}."
        except QBallError as error:
            self.problem = str(error)

    def _follow(self, report: Report) -> None:
        if report.do in ("save", "watch"):
            self.wants = report
            return
        self.page.set(view=report.view)
        match report.do:
            case "strokes":
                self._edit(steps=report.steps, shot=report.shot)
            case "restore" if report.drawing and report.sheet == self.sheet:
                self._edit(scene=report.drawing.scene, steps=report.drawing.steps, shot=report.drawing.shot)
            case "restore" if report.drawing:  # another play, which must not be saved over this one
                self.sheet = report.sheet
                self.update(SavedDrawing(report.drawing))
            case "start":
                self.open(self._start(report.name))
            case "open":
                drawing = files.from_plays(decode_plays(report.content, report.name), report.name)
                edits.refuse_repeated_players(drawing.scene, report.name, everyone())
                self.open(SavedDrawing(drawing))
            case "place" | "ball" | "player" | "team" | "clock":
                self._edit(scene=_edited(self.drawing.scene, report))

    def _edit(self, **changes: Any) -> None:
        self.update(replace(self.opened, drawing=to_drawing(replace(self.drawing, **changes), "That edit")))

    def _start(self, choice: str) -> SavedDrawing:
        kind, _, name = choice.partition(":")
        if kind == "saved" and name.isdecimal():
            return shell.saved_work().drawing(int(name))
        return SavedDrawing(
            from_playbook(name) if kind == "playbook" else starts.from_set(name, self.drawing.scene)
        )


def current_board() -> Board:
    """This viewer's board, with the play of any link that he has just followed."""
    page = address.page(State)
    if "draw" not in st.session_state:
        st.session_state["draw"] = Board(page)
    board: Board = st.session_state["draw"]
    query = {name: text for name in ("drawing", "saved") if (text := getattr(page.state, name))}
    if not page.state.drawing and board.opened != Board(page).opened:
        board.update(board.opened)  # an address with no play in it takes nothing away
    elif page.state.drawing and query != files.to_query(board.opened):
        try:
            board.opened, board.sheet = files.from_query(query, shell.saved_work()), uuid4().hex
            board.problem = ""
            board.update(board.opened)
        except InputError as error:
            page.problems = [str(error)]
    return board


def _edited(scene: Scene, report: Report) -> Scene:
    match report.do:
        case "place":
            return starts.with_spot(scene, report.slot, report.x, report.y)
        case "ball":
            return starts.with_ball(scene, report.slot)
        case "player":
            return edits.swapped(scene, report.slot, report.id)
        case "team":
            return starts.with_team(scene, report.defending, report.id, everyone(), read_card())
    return edits.with_clocks(scene, **{report.clock: report.seconds})
