"""Play it out: many simulated runs from one scene, and any of them as a replay."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from qball.analysis.edits import ten_of
from qball.analysis.options import column_of
from qball.analysis.replay import Clip
from qball.analysis.runs.clips import cast_of, run_clip, without_stand_ins
from qball.arrays import hundredths
from qball.edited_scene import NAMED_RUNS, EditedScene, RunChoice
from qball.errors import InputError
from qball.game import HORIZON_SECONDS, NOBODY, Player
from qball.plays.choices import DECISION_SECONDS
from qball.scene import Scene, Scenes
from qball.scores import option_names
from qball.simulation.engine import no_pause, simulate
from qball.simulation.hazards import seconds_left
from qball.simulation.play import DEFAULT_RUNS, FORMAT, PLAYER_ROUTES, Pass, Play, is_inbound, to_play
from qball.simulation.summary import Summary, summarise
from qball.simulation.valuation import Runs

if TYPE_CHECKING:
    from qball.models.model import Model

Which = str | int  # one of `NAMED_RUNS`, or a run's number


def possible(scene: Scene, choice: RunChoice) -> RunChoice:
    """`choice`, less whatever a link or an edit has left in it that this scene cannot do."""
    first = choice.first if choice.first in first_options(scene) else None
    exists = choice.run in NAMED_RUNS or int(choice.run) < DEFAULT_RUNS
    return replace(choice, first=first, run=choice.run if exists else NAMED_RUNS[0])


def first_options(scene: Scene) -> list[str]:
    return option_names(scene.handler)[is_inbound(scene) :]  # an inbounder cannot shoot


def option_play(scene: Scene, option: str | None = None, coverage: str | None = None) -> Play:
    """The handler takes `option` as soon as a real one would after choosing it. With None, he chooses."""
    play = {"format": FORMAT, "scene": scene, "coverage": coverage}
    if option is None:
        return to_play(play)
    column_of(option, scene.handler)
    at = float(np.fmin(DECISION_SECONDS, seconds_left(Scenes.of([scene]))[0] / 2))
    if option == "shoot" and is_inbound(scene):
        raise InputError("The handler is out of bounds, so he cannot shoot.")
    if option.startswith("pass"):
        return to_play(play | {"passes": [Pass(at=at, to=int(option[-1]))]})
    return to_play(play | ({"shot_at": at} if option == "shoot" else {"hold_until": HORIZON_SECONDS}))


@dataclass(frozen=True)
class PlayedOut:
    model: Model
    play: Play
    seed: int
    runs: Runs
    summary: Summary
    players: Mapping[int, Player]
    critic: float | None = None  # the value model's figure for the same thing, where it has one
    _clips: dict[int, Clip] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The ten's short names."""
        return cast_of(self.play.scene, self.players).names

    def number(self, which: Which) -> int:
        if which in NAMED_RUNS:
            return getattr(self.summary, str(which))
        if not isinstance(which, int | np.integer) or not 0 <= which < len(self.runs):
            raise InputError(f"A run is typical, good, bad or 0 to {len(self.runs) - 1}, not {which!r:.40}.")
        return int(which)

    def clip(self, which: Which = "typical") -> Clip:
        """Its title says that it is simulated. `model.score(clip.scenes)` gives its scores."""
        number = self.number(which)
        if (clip := self._clips.get(number)) is None:
            clip = run_clip(self.model, self.play, self.runs, number, self.players)
            if number in map(self.number, NAMED_RUNS):  # the rest are too many to keep
                self._clips[number] = clip
        return clip

    def scene(self, which: Which, row: int) -> EditedScene:
        """A row of a run's clip that has a handler, to edit or save as any other frame."""
        clip = self.clip(which)
        scene = clip.scene(row)
        assert scene is not None
        title = f"Simulated run, after {clip.seconds[row]:.1f} s"
        scene = without_stand_ins(scene, self.play.scene)
        return EditedScene.of(scene, title, taken=clip.option_taken(row), doing=clip.doing_at(row))

    def frames(self, which: Which = "typical") -> pd.DataFrame:
        """A run's tracking: a row for each frame and player, with the ball's spot beside his."""
        clip, ten = self.clip(which), ten_of(self.play.scene)
        count = len(clip.seconds)
        columns = {
            "source": "simulated",
            "run": self.number(which),
            "seconds": np.repeat(hundredths(clip.seconds), 10),
            "place": np.tile(PLAYER_ROUTES, count),
            "player_id": pd.array([player.player_id for player in ten] * count, "Int64"),
            "player": self.names * count,
            "x": hundredths(clip.xy[..., 0]).ravel(),
            "y": hundredths(clip.xy[..., 1]).ravel(),
            "has_ball": (clip.handler[:, None] == np.arange(10)).ravel(),
        }
        ball = hundredths(clip.ball).repeat(10, axis=0).T
        return pd.DataFrame(columns | dict(zip(("ball_x", "ball_y", "ball_z"), ball, strict=True)))


def play_out(
    model: Model,
    play: Play,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    players: Mapping[int, Player] | None = None,
    pause: Callable[[], None] = no_pause,
) -> PlayedOut:
    """`players` gives names beyond the league's."""
    [simulated] = simulate(model, [play], runs, seed, pause)
    return PlayedOut(model, play, seed, simulated, summarise(simulated), players or {})


def play_out_choice(
    model: Model,
    scene: Scene,
    choice: RunChoice,
    runs: int = DEFAULT_RUNS,
    players: Mapping[int, Player] | None = None,
    pause: Callable[[], None] = no_pause,
) -> PlayedOut:
    """With the critic's value of that option or of the scene. It has none for a coverage."""
    played = play_out(
        model, option_play(scene, choice.first, choice.coverage), runs, choice.seed, players, pause
    )
    if choice.coverage:
        return played
    scores = model.score(Scenes.of([scene]))
    column = NOBODY if choice.first is None else column_of(choice.first, scene.handler)
    critic = scores.expected_points[0] if column == NOBODY else scores.option_points[0, column]
    return replace(played, critic=float(critic))
