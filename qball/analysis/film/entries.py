"""A playlist's entry, placed on the frames of its possession."""

from typing import Annotated, Literal

import msgspec

from qball.analysis.film.instants import instant_at, row_at
from qball.analysis.replay import Clip
from qball.analysis.replay.footage import Footage
from qball.analysis.wording import signed
from qball.errors import InputError
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.markup import MAX_SHAPES, Instant, Markup, Shapes

PAUSE_SECONDS = 3.0  # how long a video holds at an entry's pause

_POINTS = {"first": "start", "last": "end", "pause": "pause"}  # as `Markup` names them
_Row = Annotated[int, msgspec.Meta(ge=0)]


class Entry(msgspec.Struct, frozen=True):
    """`Entry` in `web/film/telestration.js`. Rows are the clip's, and `last` is included."""

    first: _Row
    last: _Row
    pause: _Row | None
    shapes: Shapes
    title: str = ""
    detail: str = ""
    note: str = ""
    ghosts: float | None = None  # the game clock at which they start


class Edit(msgspec.Struct, frozen=True):
    """One change to an entry. A point that is None is cleared."""

    points: dict[Literal["first", "last", "pause"], _Row | None] = {}
    added: Shapes = ()
    removed: Shapes = ()


def entry_on(clip: Clip, play: Bookmark, note: str = "") -> Entry:
    """`clip` is the play's, in the game as it now is."""
    markup, decision = play.markup, play.decision
    first, last, pause = rows_of(clip, markup)
    if decision is None:
        return Entry(first, last, pause, markup.shapes, clip.title, note=note)
    return Entry(first, last, pause, markup.shapes, entry_title(play), decision.why, note, decision.ghosts)


def rows_of(footage: Footage, markup: Markup) -> tuple[int, int, int | None]:
    """The first, the last, and that of the pause."""

    def row(instant: Instant) -> int:
        return row_at(footage.game_clock, footage.seconds, instant)

    end = len(footage.frames) - 1
    first = min(row(markup.start), max(end - 1, 0)) if markup.start else 0
    last = min(max(row(markup.end), first + 1), end) if markup.end else end
    return first, last, min(max(row(markup.pause), first), last) if markup.pause else None


def edited(markup: Markup, clip: Clip, edit: Edit) -> Markup:
    points = {
        name: None
        if row is None
        else instant_at(clip.game_clock, clip.seconds, min(row, len(clip.frames) - 1))
        for name, row in edit.points.items()
    }
    shapes = [shape for shape in (*markup.shapes, *edit.added) if shape not in edit.removed]
    if len(shapes) > MAX_SHAPES:
        raise InputError(f"A play holds at most {MAX_SHAPES} drawings.")
    moved = {_POINTS[name]: instant for name, instant in points.items()}
    return msgspec.structs.replace(markup, shapes=tuple(dict.fromkeys(shapes)), **moved)


def entry_title(play: Bookmark) -> str:
    """As "Q2 9:52, Green passes to Ezeli", and its cost; with no decision, what the scorekeeper wrote."""
    if (decision := play.decision) is None:
        return play.description
    gain = "" if decision.gain is None else f" ({signed(decision.gain)})"
    return f"{when(play.period, decision.clock)}, {decision.text}{gain}"
