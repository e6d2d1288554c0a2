"""A drawing in a link, and in a play file."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from qball.analysis.cases import shortened
from qball.analysis.drawing.tracing import traced
from qball.analysis.links import packed, unpacked
from qball.drawing import Drawing, SavedDrawing, to_drawing
from qball.errors import InputError, LibraryError
from qball.library.saved import SavedWork
from qball.scene import Scene
from qball.simulation.play import BALL, Play

PAGE = "draw"


def from_scene(scene: Scene, title: str) -> Drawing:
    """An empty drawing on any frame."""
    return Drawing(title=title, scene=shortened(scene))


def to_query(saved: SavedDrawing) -> dict[str, str]:
    """The parameters of a link to Draw, which opens the same play on any computer."""
    source = {} if saved.saved_id is None else {"saved": f"{saved.saved_id}-{saved.saved_version}"}
    return {"drawing": packed(saved.drawing)} | source


def from_query(query: Mapping[str, str], work: SavedWork | None = None) -> SavedDrawing:
    """`saved` only adds the note, and lets the owner save over his own: another library's does not match."""
    drawing = unpacked(query.get("drawing", ""), Drawing, "play")
    saved_id, _, version = query.get("saved", "").partition("-")
    with suppress(LibraryError):
        source = work.drawing(int(saved_id)) if work and saved_id.isdecimal() and len(saved_id) < 19 else None
        if source and source.saved_version == version:
            return replace(source, drawing=drawing)
    return SavedDrawing(drawing)


def from_plays(plays: Play | list[Play], file_name: str) -> Drawing:
    """What a play file holds: with the strokes that it was drawn with, or else with its routes traced."""
    listed = plays if isinstance(plays, list) else [plays]
    if len(listed) != 1:
        raise InputError(f"{file_name} lists {len(listed):,} plays, and the board takes one.")
    (play,) = listed
    title, scene = play.name or file_name.removesuffix(".json"), shortened(play.scene)
    if play.drawing is not None:
        return to_drawing({**play.drawing, "title": title, "scene": scene}, f"The `drawing` of {file_name}")
    if BALL in play.routes:
        raise InputError(
            f"{file_name} has `routes.ball`, which cannot be drawn: give `passes` and `shot_at`."
        )
    return traced(replace(play, scene=scene), title)
