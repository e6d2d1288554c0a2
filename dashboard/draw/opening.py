"""Links into Draw, for the other pages."""

from typing import NoReturn

from dashboard import address
from qball.analysis.drawing import files
from qball.drawing import SavedDrawing
from qball.scene import Scene


def open_drawing(saved: SavedDrawing) -> NoReturn:
    address.go(files.PAGE, files.to_query(saved))


def draw_from(scene: Scene, title: str) -> NoReturn:
    """An empty board, with everyone where he is in `scene`."""
    open_drawing(SavedDrawing(files.from_scene(scene, title)))
