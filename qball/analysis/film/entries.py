"""A playlist's entry, placed on the frames of its possession or its simulated run."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from qball.analysis.film.instants import instant_at, row_at
from qball.analysis.replay import Clip
from qball.analysis.replay.footage import Footage
from qball.analysis.wording import signed
from qball.drawing import SavedDrawing
from qball.errors import InputError
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.markup import MAX_SHAPES, Instant, Markup, Point, Shapes
from qball.library.saved import Item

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


def entry_on(clip: Clip | None, item: Item) -> Entry:
    """`clip` is the item's, as its game or the model now gives it. A scene has none, and one row."""
    content, shapes = item.content, item.markup.shapes
    if clip is None:
        return Entry(0, 0, 0, shapes, note=item.notes)
    rows = rows_of(clip, item.markup)
    if isinstance(content, SavedDrawing):
        return Entry(*rows, shapes, content.drawing.title, note=item.notes)
    if not isinstance(content, Bookmark):
        return Entry(*rows, shapes, f"{content.title} · {clip.title}", note=item.notes)
    if (decision := content.decision) is None:
        return Entry(*rows, shapes, clip.title, note=item.notes)
    return Entry(*rows, shapes, entry_title(content), decision.why, item.notes, decision.ghosts)


def rows_of(footage: Footage, markup: Markup) -> tuple[int, int, int | None]:
    """The first, the last, and that of the pause."""

    def row(point: Point | None, otherwise: int) -> int:
        if isinstance(point, Instant):
            return row_at(footage.game_clock, footage.seconds, point)
        return otherwise if point is None else int(np.abs(footage.seconds - point).argmin())

    end = len(footage.frames) - 1
    first = min(row(markup.start, 0), max(end - 1, 0))
    last = min(max(row(markup.end, end), first + 1), end)
    return first, last, None if markup.pause is None else min(max(row(markup.pause, 0), first), last)


def edited(markup: Markup, clip: Clip | None, edit: Edit) -> Markup:
    """`clip` is that of a play of a game. A simulated one needs none, since its frames are evenly spaced."""
    shapes = [shape for shape in (*markup.shapes, *edit.added) if shape not in edit.removed]
    if len(shapes) > MAX_SHAPES:
        raise InputError(f"A play holds at most {MAX_SHAPES} drawings.")
    moved = {_POINTS[name]: None if row is None else _point(clip, row) for name, row in edit.points.items()}
    return msgspec.structs.replace(markup, shapes=tuple(dict.fromkeys(shapes)), **moved)


def _point(clip: Clip | None, row: int) -> Point:
    if clip:
        return instant_at(clip.game_clock, clip.seconds, min(row, len(clip.frames) - 1))
    from qball.simulation.frames import FRAME_SECONDS  # with SciPy, which the first paint does without

    return round(row * FRAME_SECONDS, 2)


def entry_title(play: Bookmark) -> str:
    """As "Q2 9:52, Green passes to Ezeli", and its cost; with no decision, what the scorekeeper wrote."""
    if (decision := play.decision) is None:
        return play.description
    gain = "" if decision.gain is None else f" ({signed(decision.gain)})"
    return f"{when(play.period, decision.clock)}, {decision.text}{gain}"
