"""A possession with its ghosts: the league's usual defense, played beside the real one."""

from dataclasses import asdict, replace
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from qball.analysis.links import APP
from qball.analysis.replay.ghosts import ghosts_from, start_row
from qball.analysis.replay.moments import Position
from qball.analysis.replay.rotations import judged_rows, rotation_at
from qball.api.notebook.display import Drawn
from qball.api.tables import with_names
from qball.api.workspace import Workspace
from qball.figures.replay_court import replay_figure
from qball.figures.theme import LIGHT, Theme
from qball.league import when

_ROTATION_COLUMNS = ["seconds", "occasion", "player_id", "description", "saved", "points", "usual_points"]


class GhostsView(Drawn):
    def __init__(self, workspace: Workspace, position: Position, clock: float) -> None:
        self._model, self._position, self._clip = (
            workspace.model,
            replace(position, ghosts=clock),
            position.clip,
        )
        self._ghosts = ghosts_from(self._model, self._clip, start_row(self._clip, clock))

    def __repr__(self) -> str:
        clip = self._clip
        start = when(clip.period, clip.game_clock[self._ghosts.start])
        return f"<Simulated ghosts from {start}, in possession {clip.possession_id} of {clip.game_id}>"

    @property
    def defenders(self) -> pd.DataFrame:
        """A row for each defender in each frame from their start: his spot, and his ghost's."""
        clip, played = self._clip, slice(self._ghosts.start, None)
        real, ghosts = clip.xy[played, 5:].reshape(-1, 2), self._ghosts.spots[played].ravel()
        rows = {
            "seconds": clip.seconds[played].repeat(5).round(3),
            "player_id": clip.player_ids[played, 5:].ravel(),
            **{"x": real[:, 0], "y": real[:, 1], "ghost_x": ghosts.real, "ghost_y": ghosts.imag},
        }
        return with_names(pd.DataFrame(rows), clip.teams, clip.players)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """A row for each frame with a handler: `points`, `usual_points`, and what the defense `saved`."""
        clip, motion = self._clip, self._position.motion
        usual = self._ghosts.usual_curve(self._model, judged_rows(self._ghosts), motion)[clip.scored_rows]
        points = self._model.score(clip.scenes, motion).expected_points
        rows = {"seconds": clip.seconds[clip.scored_rows].round(3), "points": points, "usual_points": usual}
        return pd.DataFrame(rows | {"saved": usual - points}).dropna(ignore_index=True)

    @cached_property
    def rotations(self) -> pd.DataFrame:
        """A row for each catch and shot: what the defense saved, and whose doing that was, if anyone's."""
        clip, rows = self._clip, []
        for row in judged_rows(self._ghosts).tolist():
            rotation = rotation_at(self._model, self._ghosts, row, self._position.motion)
            words = {"description": rotation.text, "player_id": rotation.defender_id or None}
            rows.append(
                asdict(rotation)
                | words
                | {"seconds": np.round(clip.seconds[row], 3), "saved": rotation.saved}
            )
        table = pd.DataFrame(rows, columns=_ROTATION_COLUMNS).astype({"player_id": "Int64"})
        return with_names(table, clip.teams, clip.players)

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        clip, motion = self._clip, self._position.motion
        scores = self._model.score(clip.scenes, motion) if len(clip.scenes) else None
        usual = self._ghosts.usual_curve(self._model, judged_rows(self._ghosts), motion)
        return replay_figure(clip, scores, theme, (self._ghosts.spots, usual))

    def link(self, app: str = APP) -> str:
        """Its address in Replay, with the ghosts on."""
        return app.rstrip("/") + self._position.moment.link().removeprefix(".")
