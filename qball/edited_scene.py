"""A scene beside the edits made to it: the one type of presets, links, saved scenes and What-if."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import msgspec

from qball.errors import InputError
from qball.scene import Scene
from qball.scores import option_names
from qball.text import one_line

MAX_TITLE_CHARACTERS = 200

NamedRun = Literal["typical", "good", "bad"]
NAMED_RUNS: tuple[NamedRun, ...] = get_args(NamedRun)


@dataclass(frozen=True)
class RunChoice:
    """How a scene is played out, and which of its simulated runs is shown."""

    first: str | None = None  # the option that the handler takes; with None, he chooses
    coverage: Literal["drop", "switch", "trap"] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    run: NamedRun | Annotated[int, msgspec.Meta(ge=0)] = "typical"


class EditedScene(msgspec.Struct, frozen=True):
    original: Scene
    edited: Scene
    title: str
    taken: str | None = None  # the option that the original's handler went on to take
    scripted: bool = False
    note: str = ""
    saved_id: int | None = None  # of the saved scene that it was opened from
    saved_version: str = ""  # a checksum of what was stored under that id at the time
    react: bool = False  # the defense answers the edits: see `analysis.react.shown`
    played: RunChoice | None = None  # it was saved as this run, and plays as that
    doing: str = ""  # the original handler's action, as in "drive": a key of `HOLD_WORDS`

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "title", one_line(self.title, MAX_TITLE_CHARACTERS))
        if self.taken not in (None, *option_names(self.original.handler)):
            raise InputError(f"“{str(self.taken)[:40]}” is not an option of this scene’s handler.")

    @property
    def is_edited(self) -> bool:
        return self.edited != self.original

    @property
    def still_taken(self) -> str | None:
        """`taken`, unless the edits have changed who has the ball, or to whom he passed it."""
        slots = [slot for slot in range(5) if slot == self.original.handler or self.taken == f"pass:{slot}"]
        was, now = self.original.offense, self.edited.offense
        same_men = all(was[slot].player_id == now[slot].player_id for slot in slots)
        return self.taken if same_men and self.edited.handler == self.original.handler else None

    @property
    def still_doing(self) -> str:
        """`doing`. An edited frame is no longer the one in which that action was recognised."""
        return "" if self.is_edited else self.doing

    @classmethod
    def of(cls, scene: Scene, title: str, **details: Any) -> EditedScene:
        """With no edits yet."""
        return cls(scene, scene, title, **details)
