"""Reporting on a batch: its progress, and what became of each file or game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Status = Literal["imported", "updated", "unchanged", "kept", "skipped", "refused", "cancelled"]
# Called with the work done so far, all the work, and what is happening.
Progress = Callable[[float, int, str], None]


@dataclass(frozen=True)
class Outcome:
    """`kept`: the library's copy is better. `skipped`: play-by-play, found in a folder, of no stored game."""

    status: Status
    message: str
    game_id: str = ""

    @property
    def refused(self) -> bool:
        return self.status == "refused"

    @property
    def line(self) -> str:
        """The line shown to the user."""
        return self.message if self.refused else f"{self.status.capitalize()} {self.message}"


def no_progress(done: float, total: int, doing: str) -> None:
    """The default `Progress`, which reports nothing."""
