"""A play as a coach draws it: where everyone starts, then steps of strokes. It holds no times.

A stroke does not say who has the ball. That follows from the passes before it, so no edit can leave a play
in which a man dribbles or passes a ball that he does not have.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from qball import court
from qball.errors import InputError
from qball.scene import Scene
from qball.text import one_line

FORMAT = 1
MAX_STEPS, MAX_STROKES, MAX_POINTS = 12, 20, 16  # in a play, in a step, and in a stroke
MAX_TITLE_CHARACTERS = 120
UNTITLED = "New play"

_Spot = tuple[Annotated[float, Meta(ge=0, le=court.LENGTH)], Annotated[float, Meta(ge=0, le=court.WIDTH)]]


class Stroke(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A run is a cut, or a dribble if he has the ball. A screen is a run that ends in one."""

    kind: Literal["run", "screen", "pass", "hand_off"]
    player: Annotated[int, Meta(ge=0, le=4)]  # who runs, or who gets the ball
    path: Annotated[list[_Spot], Meta(max_length=MAX_POINTS)] = []  # on from wherever he then stands

    def __post_init__(self) -> None:
        if bool(self.path) != (self.kind in ("run", "screen")):
            raise ValueError("a run or a screen needs a `path`, and a pass or a hand-off has none")


Steps = Annotated[list[Annotated[list[Stroke], Meta(max_length=MAX_STROKES)]], Meta(max_length=MAX_STEPS)]


class Drawing(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The strokes of one step happen together, except that each man, and the ball, takes his own in order."""

    format: int = FORMAT
    title: str = UNTITLED
    scene: Scene
    steps: Steps = []
    shot: bool = False  # by whoever has the ball after the last step

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(f"`format` is {self.format}, and this Q-Ball reads drawings of format {FORMAT}")
        msgspec.structs.force_setattr(self, "title", one_line(self.title, MAX_TITLE_CHARACTERS))
        msgspec.structs.force_setattr(self, "steps", self.steps or [[]])


class SavedDrawing(msgspec.Struct, frozen=True):
    drawing: Drawing
    note: str = ""
    saved_id: int | None = None  # of the saved drawing that it was opened from
    saved_version: str = ""  # a checksum of what was stored under that id at the time


def to_drawing(data: Any, where: str = "The drawing") -> Drawing:
    """Check a drawing, given as one or as plain dicts and lists."""
    try:
        return msgspec.convert(msgspec.to_builtins(data), Drawing)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{where} is not valid: {error}.".replace("`$.", "`")) from None
