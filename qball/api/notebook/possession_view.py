"""One possession: it plays, and gives its value curve, its storyboard and any of its scenes."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from qball.analysis.links import APP
from qball.analysis.replay.moments import Position, row_at
from qball.api.notebook.display import Drawn
from qball.api.notebook.ghosts_view import GhostsView
from qball.api.notebook.scene_view import SceneView
from qball.api.tables import with_names
from qball.api.workspace import Workspace
from qball.errors import InputError
from qball.figures.replay_court import replay_figure
from qball.figures.storyboard import storyboard
from qball.figures.theme import LIGHT, Theme
from qball.game import NOBODY
from qball.league import when
from qball.scores import Scores


class PossessionView(Drawn):
    def __init__(self, workspace: Workspace, position: Position) -> None:
        self._workspace, self.position = workspace, replace(position, row=0, playing=True, edited=None)
        self.clip = position.clip  # its arrays
        self.story = position.clip.story  # as a coach would tell it

    def __repr__(self) -> str:
        clip = self.clip
        where = f"{clip.game_id}{' (scripted)' * clip.scripted}, {when(clip.period, clip.game_clock[0])}"
        return f"<Possession {clip.possession_id} of {where}: {clip.title}. {clip.story}>"

    @cached_property
    def curve(self) -> pd.DataFrame:
        """A row for each frame of the replay, with the ball's spot and the possession's expected points."""
        clip, scores = self.clip, self._scores
        rows = {
            "game_id": clip.game_id,
            "possession_id": clip.possession_id,
            "frame": clip.frames,
            "seconds": clip.seconds.round(3),
            "period": clip.period,
            "game_clock": clip.game_clock.astype(float).round(2),
            "handler_id": pd.Series(clip.handler_ids, dtype="Int64").mask(clip.handler == NOBODY),
            "doing": pd.Series(clip.doing, dtype="str"),
            **dict(zip(("ball_x", "ball_y", "ball_z"), clip.ball.astype(float).round(2).T, strict=True)),
            "expected_points": clip.curve(scores.probability, scores.option_points) if scores else np.nan,
        }
        return with_names(pd.DataFrame(rows), clip.teams, clip.players)

    def scene(self, seconds: float | None = None) -> SceneView:
        """The scene at that time on the slider, by default the last. A ball in the air is put back."""
        return SceneView.at(
            self._workspace, replace(self.position, row=row_at(self.clip, seconds), playing=False)
        )

    def ghosts(self, seconds: float | None = None) -> GhostsView:
        """The league's usual defense, from that time on: by default where a link had it, else the start."""
        clock = self.position.ghosts
        if clock is None or seconds is not None:
            clock = round(float(self.clip.game_clock[row_at(self.clip, seconds or 0)]), 2)
        return GhostsView(self._workspace, self.position, clock)

    def figure(self, theme: Theme = LIGHT, *, matchups: bool = False) -> go.Figure:
        """`matchups` joins each defender to his man, and shows switches and help."""
        return replay_figure(self.clip, self._scores, theme, matchups=matchups)

    def storyboard(self, theme: Theme = LIGHT) -> go.Figure:
        """A slide of its key moments, over its value curve."""
        if self._scores is None:
            raise InputError("Nobody holds the ball in this possession, so it has no story to tell.")
        return storyboard(self.clip, self._scores, theme)

    def link(self, app: str = APP) -> str:
        """Its address in Replay."""
        return app.rstrip("/") + self.position.moment.link().removeprefix(".")

    @cached_property
    def _scores(self) -> Scores | None:
        scenes = self.clip.scenes
        return self._workspace.model.score(scenes, self.position.motion) if len(scenes) else None
