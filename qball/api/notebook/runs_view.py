"""A scene or a play, played out: what its simulated runs came to, and any one of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import msgspec
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from qball.analysis.cases import run_query
from qball.analysis.links import APP
from qball.analysis.replay import Clip
from qball.analysis.replay.moments import held_row, row_at
from qball.analysis.runs import PlayedOut, Which, words
from qball.analysis.runs import play_out as simulate_runs
from qball.api.notebook.display import Drawn
from qball.api.simulating import read_plays
from qball.api.workspace import Workspace
from qball.edited_scene import RunChoice
from qball.errors import InputError
from qball.figures.replay_court import replay_figure
from qball.figures.shot_map import shot_map
from qball.figures.storyboard import storyboard
from qball.figures.theme import LIGHT, Theme
from qball.library.files import replacing, user_path
from qball.scores import Scores
from qball.simulation.play import DEFAULT_RUNS, Play, encode_plays

if TYPE_CHECKING:
    from qball.api.notebook.scene_view import SceneView


def play_out(
    play: Play | dict[str, Any] | str | Path,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    *,
    library: str | Path | None = None,
    model: str | Path | None = None,
) -> RunsView:
    """The runs behind `qball.simulate`'s answer for one play, to draw and to watch."""
    given, workspace = read_plays(play), Workspace.at(library, model)
    if isinstance(given, list):
        raise InputError("Give one play, not a list of them.")
    return RunsView(workspace, simulate_runs(workspace.model, given, runs, seed, workspace.players()))


@dataclass(frozen=True, eq=False, repr=False)
class RunsView(Drawn):
    """It draws as a map of the shots."""

    _workspace: Workspace
    _played: PlayedOut
    _source: tuple[SceneView, RunChoice] | None = None  # where it is a scene's, which the app can show

    def __repr__(self) -> str:
        return f"<{words.spread(self._played)}>"

    @property
    def expected_points(self) -> float:
        """The mean of the runs."""
        return self._played.summary.expected_points

    @property
    def range(self) -> tuple[float, float]:
        """What eight runs in ten are worth."""
        return self._played.summary.low, self._played.summary.high

    @property
    def critic_points(self) -> float | None:
        """The value model's figure for the same option or scene; None for a coverage or a play file."""
        return self._played.critic

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each: how it ended, who ended it and where, and what it was worth."""
        table = self._played.summary.table
        return table.assign(player=np.take(self._played.names, table["slot"])).set_index("run")

    @property
    def shooters(self) -> pd.DataFrame:
        """Each attacker's share of the runs, and the mean points of his shots."""
        return _shares(words.shooters(self._played), "player")

    @property
    def finishes(self) -> pd.DataFrame:
        """The same for shots at the rim, from mid-range and for three, and for runs with no shot."""
        return _shares(words.finishes(self._played), "finish")

    def run(self, which: Which = "typical") -> RunView:
        """The "typical", the "good" or the "bad" one, or any by its number."""
        self._played.number(which)
        return RunView(self, which)

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        return shot_map(self._played, theme)

    def to_file(self, path: str | Path) -> None:
        """Write its play file, from which `qball simulate` makes the same runs."""
        with replacing(user_path(path)) as file:
            file.write(encode_plays(self._played.play))


@dataclass(frozen=True, eq=False, repr=False)
class RunView(Drawn):
    """One simulated run. It plays, as a possession does."""

    _runs: RunsView
    _which: Which

    def __repr__(self) -> str:
        return f"<{self.clip.title}. {self.clip.result.text}>"

    @cached_property
    def clip(self) -> Clip:
        return self._runs._played.clip(self._which)

    @property
    def frames(self) -> pd.DataFrame:
        """Its tracking: a row for each player, 25 times a second."""
        return self._runs._played.frames(self._which)

    def scene(self, seconds: float | None = None) -> SceneView:
        """The scene at that time, by default the last. A ball in the air is put back."""
        from qball.api.notebook.scene_view import SceneView

        played, row = self._runs._played, held_row(self.clip, row_at(self.clip, seconds))
        return SceneView(self._runs._workspace, played.scene(self._which, row), dict(played.players))

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        return replay_figure(self.clip, self._scores, theme)

    def storyboard(self, theme: Theme = LIGHT) -> go.Figure:
        return storyboard(self.clip, self._scores, theme)

    def link(self, app: str = APP) -> str:
        """Its address in What-if."""
        scene, choice = self._in_the_app()
        return f"{scene.link(app)}&{urlencode(run_query(choice))}"

    def save(self, title: str) -> None:
        """Add it to the library's saved scenes, from which it can join a playlist."""
        scene, choice = self._in_the_app()
        replace(scene, _case=msgspec.structs.replace(scene._case, played=choice)).save(title)

    def _in_the_app(self) -> tuple[SceneView, RunChoice]:
        if self._runs._source is None or len(self._runs._played.runs) != DEFAULT_RUNS:
            raise InputError(f"The app shows only a scene that is played out {DEFAULT_RUNS} times.")
        scene, choice = self._runs._source
        return scene, replace(choice, run=self._which)  # type: ignore[arg-type]

    @cached_property
    def _scores(self) -> Scores:
        return self._runs._played.model.score(self.clip.scenes)


def _shares(shares: list[words.Share], column: str) -> pd.DataFrame:
    rows = [(each.name, len(each.runs), each.share, each.points if each.runs else np.nan) for each in shares]
    return pd.DataFrame(rows, columns=[column, "runs", "share", "points"])
