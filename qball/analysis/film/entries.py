"""A playlist's entry, placed on the frames of its possession."""

from typing import Annotated

import msgspec

from qball.analysis.film.instants import instant_at, row_at
from qball.analysis.replay import Clip
from qball.analysis.wording import signed
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.markup import Instant, Markup, Shapes

PAUSE_SECONDS = 3.0  # how long a video holds at an entry's pause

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


def entry_on(clip: Clip, play: Bookmark, note: str = "") -> Entry:
    """`clip` is the play's, in the game as it now is."""

    def row(instant: Instant) -> int:
        return row_at(clip.game_clock, clip.seconds, instant)

    markup, decision, end = play.markup, play.decision, len(clip.frames) - 1
    first = min(row(markup.start), max(end - 1, 0)) if markup.start else 0
    last = min(max(row(markup.end), first + 1), end) if markup.end else end
    pause = min(max(row(markup.pause), first), last) if markup.pause else None
    if decision is None:
        return Entry(first, last, pause, markup.shapes, clip.title, note=note)
    return Entry(first, last, pause, markup.shapes, entry_title(play), decision.why, note, decision.ghosts)


def markup_of(clip: Clip, entry: Entry, before: Markup) -> Markup:
    """What to store for an edit of `before`. A point that has not moved is not rounded to these frames."""

    def instant(row: int | None, was: Instant | None, default: int | None) -> Instant | None:
        if row is None or row == default:
            return None
        if was and row_at(clip.game_clock, clip.seconds, was) == row:
            return was
        return instant_at(clip.game_clock, clip.seconds, min(row, len(clip.frames) - 1))

    return Markup(
        instant(entry.first, before.start, 0),
        instant(entry.last, before.end, len(clip.frames) - 1),
        instant(entry.pause, before.pause, None),
        entry.shapes,
    )


def entry_title(play: Bookmark) -> str:
    """As "Q2 9:52, Green passes to Ezeli", and its cost; with no decision, what the scorekeeper wrote."""
    if (decision := play.decision) is None:
        return play.description
    gain = "" if decision.gain is None else f" ({signed(decision.gain)})"
    return f"{when(play.period, decision.clock)}, {decision.text}{gain}"
