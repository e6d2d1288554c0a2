"""Q-Ball: what a ball handler is likely to do, and what each choice is worth.

    game = qball.open_game("demo")
    game.passes                     # a DataFrame, with the value that each added
    game.possession(0)              # in Jupyter, a court that plays

Each name below is imported when it is first used, so `import qball` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qball.api.exports import export as export
    from qball.api.film import mark_up as mark_up
    from qball.api.film import mark_video as mark_video
    from qball.api.film import sportscode as sportscode
    from qball.api.film import video_marks as video_marks
    from qball.api.games import fetch as fetch
    from qball.api.games import import_games as import_games
    from qball.api.games import list_games as list_games
    from qball.api.modelling import evaluate as evaluate
    from qball.api.modelling import train as train
    from qball.api.notebook.drawing_view import DrawingView as DrawingView
    from qball.api.notebook.drawing_view import draw as draw
    from qball.api.notebook.game_view import GameView as GameView
    from qball.api.notebook.opening import open_game as open_game
    from qball.api.notebook.opening import open_possession as open_possession
    from qball.api.notebook.opening import open_scene as open_scene
    from qball.api.notebook.possession_view import PossessionView as PossessionView
    from qball.api.notebook.rankings import ratings as ratings
    from qball.api.notebook.rankings import ratings_slide as ratings_slide
    from qball.api.notebook.runs_view import play_out as play_out
    from qball.api.notebook.scene_view import SceneView as SceneView
    from qball.api.notebook.season import find as find
    from qball.api.notebook.season import playlists as playlists
    from qball.api.notebook.slides import pass_map as pass_map
    from qball.api.notebook.slides import player_slides as player_slides
    from qball.api.notebook.slides import slides as slides
    from qball.api.reports import report as report
    from qball.api.scoring import explain as explain
    from qball.api.scoring import score as score
    from qball.api.simulating import simulate as simulate
else:  # hidden from type checkers, which would otherwise accept any name
    _NAMES = {
        "exports": ["export"],
        "film": ["mark_up", "mark_video", "sportscode", "video_marks"],
        "games": ["fetch", "import_games", "list_games"],
        "modelling": ["evaluate", "train"],
        "notebook.drawing_view": ["DrawingView", "draw"],
        "notebook.game_view": ["GameView"],
        "notebook.opening": ["open_game", "open_possession", "open_scene"],
        "notebook.possession_view": ["PossessionView"],
        "notebook.rankings": ["ratings", "ratings_slide"],
        "notebook.runs_view": ["play_out"],
        "notebook.scene_view": ["SceneView"],
        "notebook.season": ["find", "playlists"],
        "notebook.slides": ["pass_map", "player_slides", "slides"],
        "reports": ["report"],
        "scoring": ["explain", "score"],
        "simulating": ["simulate"],
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'qball' has no attribute {name!r}")
        return getattr(import_module(f"qball.api.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *_MODULES})
