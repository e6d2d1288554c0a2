"""The ways in: a game by its id, and a possession or a scene by a link, a table's row, a name or a file."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from qball import league
from qball.analysis import cases, links
from qball.analysis.replay.moments import Moment, Position
from qball.api.notebook.game_view import GameView
from qball.api.notebook.possession_view import PossessionView
from qball.api.notebook.scene_view import SceneView
from qball.api.scoring import read_scenes
from qball.api.workspace import Workspace
from qball.edited_scene import EditedScene
from qball.errors import InputError
from qball.library.saved import SavedWork
from qball.scene import Scene


def open_game(
    game_id: str | int, *, library: str | Path | None = None, model: str | Path | None = None
) -> GameView:
    """A game of the library, or "demo"."""
    return GameView(Workspace.at(library, model), game_id)


def open_possession(
    source: str | pd.Series, *, library: str | Path | None = None, model: str | Path | None = None
) -> PossessionView:
    """The possession of a Replay link, or of a row of any table that has `game_id` and `possession_id`."""
    workspace = Workspace.at(library, model)
    return PossessionView(workspace, _position(workspace, source))


def open_scene(
    source: str | Path | pd.Series | dict[str, Any] | Scene,
    *,
    library: str | Path | None = None,
    model: str | Path | None = None,
) -> SceneView:
    """The scene of a Replay or What-if link, a table's row, a preset or saved scene's name, a file or a dict.

    A row gives the scene at its `frame`, else at its `game_clock`, else at the end of its possession.
    """
    workspace, motion = Workspace.at(library, model), True
    query = links.query_of(source) if isinstance(source, str) and "=" in source else {}
    if isinstance(source, pd.Series) or hasattr(source, "possession_id") or "game" in query:
        view = SceneView.at(workspace, _position(workspace, source))
        _warn_if_off_the_ball(view, source)
        return view
    work = SavedWork(workspace.library.folder)
    if not query:
        case = _named(source, work) or _read(source)
    elif linked := cases.from_query(query, work):
        case, motion = linked, links.from_query(Moment, query)[0].motion
    else:
        raise InputError("This link names no game and no scene: copy one from Replay or What-if.")
    return SceneView(workspace, case, workspace.players(), motion)


def _position(workspace: Workspace, source: Any) -> Position:
    if isinstance(source, str):
        moment, problems = links.from_query(Moment, links.query_of(source))
        if problems or not moment.game_id:
            raise InputError(" ".join(problems) or "This link names no game: copy one from Replay.")
        return GameView(workspace, moment.game_id).locate_moment(moment)
    if isinstance(source, pd.DataFrame) or not (
        hasattr(source, "game_id") and hasattr(source, "possession_id")
    ):
        raise InputError("Give one row that has `game_id` and `possession_id`, as `table.iloc[0]` is.")
    if pd.isna(source.possession_id):
        raise InputError("That row has no possession: it is a saved scene, or its game has left the library.")
    position = GameView(workspace, source.game_id).possession(source.possession_id).position
    clip, row = position.clip, len(position.clip.frames) - 1
    if hasattr(source, "frame"):
        row = clip.row(source.frame)
    elif hasattr(source, "game_clock"):
        row = int(np.nanargmin(np.abs(clip.game_clock - source.game_clock)))
    return replace(position, row=row, playing=False, ghosts=getattr(source, "ghosts_clock", None))


def _warn_if_off_the_ball(view: SceneView, row: Any) -> None:
    """As for a throw-in from outside the tracking, or a foul away from the ball."""
    handler_id = view.scene.offense[view.scene.handler].player_id or 0
    if hasattr(row, "action_id") and getattr(row, "player_id", None) not in (None, league.own_id(handler_id)):
        warnings.warn(
            "That row's player is not tracked with the ball, so this is the nearest scene.", stacklevel=3
        )


def _named(source: Any, work: SavedWork) -> EditedScene | None:
    if not isinstance(source, str):
        return None
    named = cases.presets() | {scene.title: scene for scene in work.scenes()}
    if source not in named and not Path(source).suffix:
        raise InputError(
            f"No preset or saved scene is called “{source[:40]}”: choose from {', '.join(named)}."
        )
    return named.get(source)


def _read(source: Any) -> EditedScene:
    scene = read_scenes(source)
    if isinstance(scene, list):
        if len(scene) != 1:
            raise InputError(f"That is a list of {len(scene)} scenes: open one, or `qball.score` them all.")
        [scene] = scene
    return EditedScene.of(scene, Path(source).stem if isinstance(source, str | Path) else "A scene")
