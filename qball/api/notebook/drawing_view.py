"""A drawn play: its strokes, and what a defense gives up to it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
import pandas as pd
import plotly.graph_objects as go

from qball import league
from qball.analysis import edits, links
from qball.analysis.drawing import files, starts, words
from qball.analysis.drawing.moves import moves_of
from qball.analysis.drawing.real_plays import real_plays
from qball.analysis.drawing.routes import play_file_of, timed
from qball.analysis.drawing.tracing import from_playbook, playbook_titles
from qball.api.notebook import lookup
from qball.api.notebook.display import Drawn
from qball.api.notebook.scene_view import SceneView, Who
from qball.api.simulating import read_plays
from qball.api.workspace import Workspace
from qball.drawing import Drawing, SavedDrawing, Stroke, to_drawing
from qball.errors import InputError
from qball.figures.drawing import diagram
from qball.figures.theme import LIGHT, Theme
from qball.figures.tokens import people
from qball.library.files import replacing, user_path
from qball.library.outcomes import Progress, no_progress
from qball.library.saved import SavedWork
from qball.scene import Scene
from qball.simulation.play import Play, encode_plays

Spot = tuple[float, float]


def draw(
    start: str | Path | SceneView | Scene = starts.FIRST_SET,
    *,
    library: str | Path | None = None,
    model: str | Path | None = None,
) -> DrawingView:
    """`start` is the name of a formation, a playbook or a saved play; a link; a play file; or a scene."""
    workspace = Workspace.at(library, model)
    return DrawingView(workspace, _opened(start, SavedWork(workspace.library.folder)))


@dataclass(frozen=True, eq=False, repr=False)
class DrawingView(Drawn):
    """Each stroke gives a new play. Spots are (x, y) in feet, and a run goes through them in order."""

    _workspace: Workspace
    _drawing: Drawing

    def __repr__(self) -> str:
        status = words.status(self._drawing, timed(self._drawing), self._names)
        return f"<Drawn play: {self._drawing.title}. {status}>"

    def cut(self, player: Who, *spots: Spot) -> DrawingView:
        return self._stroke("cut", Stroke("run", self._attacker(player), self._path(spots)))

    def dribble(self, *spots: Spot) -> DrawingView:
        """By whoever has the ball."""
        return self._stroke("dribble", Stroke("run", self._holder, self._path(spots)))

    def screen(self, player: Who, *spots: Spot) -> DrawingView:
        """He sets it at the last spot, for whoever runs past it in this step or the next."""
        return self._stroke("screen", Stroke("screen", self._attacker(player), self._path(spots)))

    def pass_to(self, player: Who) -> DrawingView:
        return self._stroke("pass", Stroke("pass", self._attacker(player)))

    def hand_off(self, player: Who) -> DrawingView:
        """Draw the two together first."""
        return self._stroke("hand_off", Stroke("hand_off", self._attacker(player)))

    def shoot(self) -> DrawingView:
        """Whoever has the ball at the end shoots."""
        return self._with(shot=True)

    def then(self) -> DrawingView:
        """Start a new step, which waits for the strokes so far to end."""
        return self._with(steps=[*self._drawing.steps, []])

    def move(self, player: Who, x: float, y: float) -> DrawingView:
        """One of the ten starts elsewhere. The defense shifts with an attacker."""
        return self._with(scene=starts.with_spot(self._drawing.scene, self._slot(player), x, y))

    def give_ball(self, player: Who) -> DrawingView:
        """He starts with it."""
        return self._with(scene=starts.with_ball(self._drawing.scene, self._attacker(player)))

    def swap(self, player: Who, other: int | str | None) -> DrawingView:
        """Another in his place: anyone of the NBA or the library, or None for a league-average player."""
        everyone = self._workspace.players()
        key = None if other is None else lookup.player_key(other, everyone, "in the NBA or the library")
        return self._with(scene=edits.swapped(self._drawing.scene, self._slot(player), key))

    def with_teams(self, offense: int | str | None, defense: int | str | None) -> DrawingView:
        """Each team's five who played most. None is five league-average players."""
        scene, workspace = self._drawing.scene, self._workspace
        # The defense is cleared first, since nobody can be chosen who is on the floor for the other side.
        for defending, team in ((True, None), (False, offense), (True, defense)):
            team_id = 0 if team is None else lookup.team_id(team, workspace.teams())
            scene = starts.with_team(scene, defending, team_id, workspace.players(), workspace.card)
        return self._with(scene=scene)

    def with_clocks(self, shot_clock: float | None, game_clock: float | None = None) -> DrawingView:
        """In seconds. None is off."""
        return self._with(
            scene=edits.with_clocks(self._drawing.scene, shot_clock=shot_clock, game_clock=game_clock)
        )

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each stroke: its step, what it is, and when it starts and ends."""
        times, names = timed(self._drawing), self._names
        rows = [
            (move.step + 1, move.kind, words.describe(move, names), times.starts[move], times.end(move))
            for move in times.moves
        ]
        return pd.DataFrame(rows, columns=["step", "kind", "description", "start", "end"]).round(2)

    @property
    def play_file(self) -> Play:
        """As `qball.simulate` takes it."""
        return play_file_of(self._drawing)

    def play(self, runs: int = 100, seed: int = 0) -> pd.DataFrame:
        """What it gives against the usual defense: a row as drawn, and one for the best other read."""
        return self._answer(False, runs, seed)

    def compare(self, runs: int = 100, seed: int = 0) -> pd.DataFrame:
        """As `play`, against drop, switch and trap."""
        return self._answer(True, runs, seed)

    def real_plays(self, count: int = 20, *, progress: Progress = no_progress) -> pd.DataFrame:
        """The library's possessions that move most like it, by `feet` a player, and how they ended."""
        if count < 1:
            raise InputError(f"Ask for one real play at least, not {count}.")
        snapshot = self._workspace.snapshot(progress)
        return self._workspace.found_table(real_plays(self._drawing, snapshot, count), snapshot)

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        return diagram(self._drawing, timed(self._drawing), self._people, theme)

    def link(self, app: str = links.APP) -> str:
        """Its address in Draw. It opens on any computer."""
        return f"{app.rstrip('/')}/{files.PAGE}?{urlencode(files.to_query(SavedDrawing(self._drawing)))}"

    def to_file(self, path: str | Path) -> None:
        """Write a play file, which `qball simulate` runs and Draw opens with its steps."""
        with replacing(user_path(path)) as file:
            file.write(encode_plays(self.play_file))

    def save(self, title: str, playlist: str = "", note: str = "") -> None:
        """Add it to the library's drawn plays, and to a playlist if one is named."""
        work = SavedWork(self._workspace.library.folder)
        saved = work.save_drawing(SavedDrawing(msgspec.structs.replace(self._drawing, title=title), note))
        if playlist:
            work.add_once(playlist, saved)

    def _answer(self, compare: bool, runs: int, seed: int) -> pd.DataFrame:
        from qball.analysis.drawing.answers import answer  # with torch, which drawing does not need

        names, result = self._names, answer(self._workspace.model, self._drawing, compare, runs, seed)
        self._workspace.warn_of_no_skill("So do not trust these numbers.")
        for caution in words.cautions(result, names) + [words.NO_BALL_SCREEN] * result.lacks_ball_screen:
            warnings.warn(caution, stacklevel=3)
        rows = [
            {
                "coverage": against.coverage or "usual",
                "ending": ending,
                "shot": words.shot(outcome, names),
                "player_id": league.own_id(self._ids[outcome.shooter]),
                "open_feet": outcome.open_feet,
                **{
                    name: getattr(outcome.summary, name)
                    for name in ("expected_points", "low", "high", "turnover_share")
                },
                "best": outcome is against.best,
                "simulated": True,
            }
            for against in result.defenses
            for ending, outcome in (("as drawn", against.drawn), ("other read", against.read))
            if outcome
        ]
        return pd.DataFrame(rows).round(3)

    def _stroke(self, kind: str, stroke: Stroke) -> DrawingView:
        *steps, last = self._drawing.steps
        drawn = self._with(steps=[*steps, [*last, stroke]])
        before, after = (
            [move for move in moves_of(each._drawing) if move.kind == kind] for each in (self, drawn)
        )
        if len(after) == len(before):
            doing = "is inbounding" if kind == "dribble" else "has the ball"
            raise InputError(
                f"{self._names[self._holder]} {doing}, so that {kind.replace('_', '-')} cannot be drawn."
            )
        return drawn

    def _with(self, **changes: Any) -> DrawingView:
        return replace(self, _drawing=to_drawing(msgspec.structs.replace(self._drawing, **changes)))

    @staticmethod
    def _path(spots: tuple[Spot, ...]) -> list[Spot]:
        try:
            return [(float(x), float(y)) for x, y in spots]
        except (TypeError, ValueError):
            raise InputError("Give the spots that he runs through, each as (x, y) in feet.") from None

    @property
    def _holder(self) -> int:
        receivers = [move.receiver for move in moves_of(self._drawing) if move.receiver >= 0]
        return [self._drawing.scene.handler, *receivers][-1]

    @property
    def _ids(self) -> list[int]:
        return [player.player_id or 0 for player in edits.ten_of(self._drawing.scene)]

    @property
    def _people(self) -> list[dict[str, Any]]:
        return people(self._ids, self._workspace.players(), self._workspace.card.seen)

    @property
    def _names(self) -> list[str]:
        return [person["short"] for person in self._people]

    def _slot(self, player: Who) -> int:
        return lookup.slot(player, self._ids, self._people)

    def _attacker(self, player: Who) -> int:
        if (slot := self._slot(player)) >= 5:
            raise InputError(f"{self._names[slot]} is defending, and the defense is not drawn: it reacts.")
        return slot


def _opened(start: str | Path | SceneView | Scene, work: SavedWork) -> Drawing:
    if isinstance(start, SceneView | Scene):
        return files.from_scene(start.scene if isinstance(start, SceneView) else start, "New play")
    if isinstance(start, str):
        if "drawing" in (query := links.query_of(start)):
            return files.from_query(query).drawing
        saved = {each.drawing.title: each.drawing for each in work.drawings()}
        if start in starts.starting_sets():
            return starts.from_set(start)
        if start in saved:
            return saved[start]
        if start in playbook_titles():
            return from_playbook(start)
        if not Path(start).suffix:
            choices = ", ".join([*starts.starting_sets(), *saved, *playbook_titles()])
            raise InputError(f"No formation or play is called “{start[:40]}”: choose from {choices}.")
    return files.from_plays(read_plays(start), Path(start).name)
