"""One scene: its options, its edits, and what the model has to say of it."""

from __future__ import annotations

import warnings
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import msgspec
import pandas as pd
import plotly.graph_objects as go

from qball.analysis import cases, edits
from qball.analysis.explanations import Explanations, explain_scene, reasons
from qball.analysis.find import matches
from qball.analysis.links import APP
from qball.analysis.options import MEASURES, OPTIONS, SCENE, Appraisal, Measure, advise, appraise
from qball.analysis.placement import REACH_SECONDS, placements
from qball.analysis.react import is_simulated, shown
from qball.analysis.replay import scene_numbers
from qball.analysis.replay.moments import Position
from qball.analysis.similar import similar_possessions
from qball.api.notebook import lookup
from qball.api.notebook.answers import ExplanationView, PlacementView, SuggestedPlay
from qball.api.notebook.display import Drawn
from qball.api.notebook.search import Search
from qball.api.tables import with_names
from qball.api.workspace import Workspace
from qball.court import spots_of
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import InputError, ModelError
from qball.figures.scene_court import marks_of, scene_figure
from qball.figures.theme import LIGHT, Theme
from qball.figures.tokens import people
from qball.game import Player
from qball.library.files import replacing, user_path
from qball.library.outcomes import Progress, no_progress
from qball.library.saved import SavedWork
from qball.scene import Scene, encode_scenes
from qball.simulation.play import DEFAULT_RUNS, Coverage

if TYPE_CHECKING:
    from qball.api.notebook.runs_view import RunsView

Who = int | str  # a player's id, any part of his name, or his place, as in "offense:0"


@dataclass(frozen=True, eq=False, repr=False)
class SceneView(Drawn):
    """Each edit gives a new scene, which is drawn and listed against the original."""

    _workspace: Workspace
    _case: EditedScene
    _players: dict[int, Player]
    _motion: bool = True
    _possession: tuple[str, int] | None = None  # that it comes from: (game_id, possession_id)

    @classmethod
    def at(cls, workspace: Workspace, position: Position) -> SceneView:
        case, clip = position.edited_scene(), position.clip
        if case is None:
            raise InputError(f"Nobody holds the ball in possession {clip.possession_id}, so it has no scene.")
        return cls(workspace, case, dict(clip.players), position.motion, (clip.game_id, clip.possession_id))

    def __repr__(self) -> str:
        facts = ["scripted"] * self._case.scripted + ["edited"] * self._case.is_edited
        facts += ["simulated defense"] * is_simulated(self._case)
        handler = self._names[self.scene.handler]
        return f"<Scene: {', '.join([self._case.title, *facts])}; {handler} has the ball>"

    @cached_property
    def scene(self) -> Scene:
        """With its edits, and the defense's answer if `react` is on, as `qball.score` takes it."""
        return shown(self._workspace.model, self._case) if self._case.react else self._case.edited

    @property
    def original(self) -> SceneView:
        """Without its edits."""
        return self._with(self._case.original)

    @property
    def players(self) -> pd.DataFrame:
        """A row for each of the ten, with his spot in feet."""
        scene, ten = self.scene, edits.ten_of(self.scene)
        rows = {
            "place": edits.SLOT_NAMES,
            "team_id": pd.array([scene.offense_team_id] * 5 + [scene.defense_team_id] * 5, "Int64"),
            "player_id": pd.array([player.player_id for player in ten], "Int64"),
            "x": [player.x for player in ten],
            "y": [player.y for player in ten],
            "has_ball": [slot == scene.handler for slot in range(10)],
        }
        return with_names(pd.DataFrame(rows), self._workspace.teams(), self._players)

    @property
    def expected_points(self) -> float:
        """Its options, each weighted by how likely it is."""
        return self._appraisal.whole.points

    @property
    def options(self) -> pd.DataFrame:
        """The handler's six, plausible ones first and then by expected points. At most one is `best`."""
        for caution in self._cautions:
            warnings.warn(caution, stacklevel=2)
        now, case = self._appraisal, self._case
        before = self.original._appraisal.options if case.is_edited else {}
        rows = pd.DataFrame(
            {
                "option": option,
                "description": reasons.option_title(option, self._names, case.still_doing),
                "probability": worth.probability,
                **worth.values,
                "change": worth.points - before[option].points if option in before else None,
                "percentile": worth.percentiles["expected_points"],
                "arrives": worth.arrives,
                "plausible": worth.plausible,
                "best": now.best_is_clear and worth is now.best,
                "taken": option == case.still_taken,
            }
            for option, worth in now.options.items()
        )
        rows = rows.astype({"change": float, "arrives": float}).set_index("option")
        return rows if case.is_edited else rows.drop(columns="change")

    @property
    def shot_types(self) -> pd.DataFrame:
        """If he shoots: each type's share of such shots, and its expected points."""
        rows = pd.DataFrame(map(asdict, self._appraisal.shot_types))
        return rows.rename(columns={"name": "shot_type", "points": "expected_points"})

    def react(self, on: bool = True) -> SceneView:
        """An attacker who is moved, before or after this, runs there, and a simulated defense answers."""
        return replace(self, _case=msgspec.structs.replace(self._case, react=bool(on)))

    def move(self, player: Who, x: float, y: float) -> SceneView:
        """He takes his path with him, and the ball if he has it. The rim is at (5.25, 25)."""
        return self._with(edits.moved(self._case.edited, self._slot(player), x, y))

    def steer(self, player: Who, vx: float, vy: float) -> SceneView:
        """He runs straight at this velocity, in feet a second."""
        return self._with(edits.steered(self._case.edited, self._slot(player), (float(vx), float(vy))))

    def give_ball(self, player: Who) -> SceneView:
        """He has just caught it."""
        return self._with(edits.ball_given(self._case.edited, self._attacker(player)))

    def swap(self, player: Who, other: int | str | None) -> SceneView:
        """Another in his place: anyone of the NBA or the library, or None for a league-average player."""
        everyone = self._workspace.players() | self._players
        key = None if other is None else lookup.player_key(other, everyone, "in the NBA or the library")
        return replace(
            self._with(edits.swapped(self._case.edited, self._slot(player), key)), _players=everyone
        )

    def with_shot_clock(self, seconds: float | None) -> SceneView:
        """None turns it off."""
        clock = None if seconds is None else float(seconds)
        return self._with(edits.with_clocks(self._case.edited, shot_clock=clock))

    def with_held_seconds(self, seconds: float) -> SceneView:
        """How long the handler has had the ball."""
        return self._with(edits.with_clocks(self._case.edited, held_seconds=float(seconds)))

    def explain(
        self, option: Who = SCENE, versus: Who | None = None, measure: Measure = "expected_points"
    ) -> ExplanationView:
        """Why "shoot", "hold", a pass to a player or the scene is worth what it is; or why not `versus`."""
        lookup.check("measure", measure, MEASURES)
        name, rival = self._option(option), None if versus is None else self._option(versus)
        explanation = self._explanations.of(name, measure, rival)
        doing = self._case.still_doing
        said = reasons.sentences(explanation, self.scene, self._names, name, rival, measure, doing)
        worths = self._appraisal.options
        if (
            name in worths
            and rival in worths
            and self._appraisal.too_close(worths[name], worths[rival], measure=measure)
        ):
            said[0] += " That is too close to call."
        facts = reasons.part_facts(explanation, self.scene, self._names, name, rival)
        labels = reasons.part_labels(self.scene, self._names)
        return ExplanationView(explanation, said, labels, facts, rival is not None, marks_of(self._drawn))

    def where_to_stand(
        self, player: Who, seconds: float = REACH_SECONDS, measure: Measure = "expected_points"
    ) -> PlacementView:
        """The scene's value with an attacker or a defender at each spot that he can reach in `seconds`."""
        lookup.check("measure", measure, MEASURES)
        case, slot = self._case, self._slot(player)
        original = case.original if case.react else None
        spots = placements(
            self._workspace.model, case.edited, slot, seconds, motion=self._motion, original=original
        )
        return PlacementView(self._drawn, self._people, spots, measure, self._workspace.card.no_skill)

    def suggest(self) -> SuggestedPlay:
        """The best option where one is clear, and each attacker's next half second."""
        if no_skill := self._workspace.card.no_skill:
            raise ModelError(f"{no_skill} So it suggests nothing.")
        advice, moves = advise(self._workspace.model, self.scene), self.players[:5].drop(columns="has_ball")
        moves[["vx", "vy"]] = advice.velocities
        moves["move"] = list(map(reasons.move, edits.spots_in(self.scene), spots_of(advice.velocities)))
        return SuggestedPlay(advice.option, advice.values["expected_points"], moves)

    def play_out(
        self,
        option: Who | None = None,
        coverage: Coverage | None = None,
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
    ) -> RunsView:
        """Simulate the rest of the possession, after "shoot", "hold" or a pass to a player, if given."""
        from qball.analysis.runs import play_out_choice
        from qball.api.notebook.runs_view import RunsView

        choice = RunChoice(None if option is None else self._option(option), coverage, seed)
        played = play_out_choice(self._workspace.model, self.scene, choice, runs, self._players)
        return RunsView(self._workspace, played, (self, choice))

    def similar(self, count: int = 30, *, progress: Progress = no_progress, **filters: Any) -> pd.DataFrame:
        """The library's possessions that come nearest to it, by `feet` a player, and how they ended.

        `filters` are those of `qball.find`.
        """
        if count < 1:
            raise InputError(f"Ask for one similar possession at least, not {count}.")
        workspace = self._workspace
        snapshot, wanted = Search(**filters).in_library(workspace, progress)
        among = matches(snapshot, wanted)[0] if filters else None
        rows = similar_possessions(self.scene, snapshot, count, self._possession, among)
        return workspace.found_table(rows, snapshot)

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        numbers = scene_numbers(self._workspace.model, [self.scene, self._case.original], self._motion)
        numbers[0]["hold"] = reasons.option_title("hold", self._names, self._case.still_doing)
        return scene_figure(self._drawn, self._people, numbers[0], numbers[1], self._cautions, theme)

    def link(self, app: str = APP) -> str:
        """Its address in What-if, with its edits. It opens on any computer."""
        query = cases.to_query(self._case) | ({} if self._motion else {"model": "factors"})
        return f"{app.rstrip('/')}/what-if?{urlencode(query)}"

    def to_file(self, path: str | Path) -> None:
        """Write it, as edited, to a scene file."""
        with replacing(user_path(path)) as file:
            file.write(encode_scenes(self.scene))

    def save(self, title: str) -> None:
        """Add it to the library's saved scenes, which What-if lists."""
        case = msgspec.structs.replace(self._case, title=title)
        SavedWork(self._workspace.library.folder).save_scene(case, copy=True)

    @cached_property
    def _appraisal(self) -> Appraisal:
        return appraise(self._workspace.model, self.scene, self._motion)

    @cached_property
    def _explanations(self) -> Explanations:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "IProgress not found"
            )  # of a progress bar that shap never shows
            return explain_scene(self._workspace.model, self.scene, motion=self._motion)

    @property
    def _drawn(self) -> EditedScene:
        """For a figure: edited into the scene that is shown, with `react` on only if the defense answered."""
        return msgspec.structs.replace(self._case, edited=self.scene, react=is_simulated(self._case))

    @property
    def _cautions(self) -> list[str]:
        no_skill = self._workspace.card.no_skill
        unseen = ", ".join(person["short"] for person in self._people if person["unseen"])
        cautions = [
            no_skill and f"{no_skill} So it calls no option best.",
            self._appraisal.caution(self._names),
            unseen and f"New to the model, so guessed from build, or average: {unseen}.",
        ]
        return list(filter(None, cautions))

    @property
    def _ids(self) -> list[int]:
        return [player.player_id or 0 for player in edits.ten_of(self.scene)]

    @property
    def _people(self) -> list[dict[str, Any]]:
        return people(self._ids, self._players, self._workspace.card.seen)

    @property
    def _names(self) -> list[str]:
        return [person["short"] for person in self._people]

    def _with(self, scene: Scene) -> SceneView:
        return replace(self, _case=msgspec.structs.replace(self._case, edited=scene))

    def _slot(self, player: Who) -> int:
        return lookup.slot(player, self._ids, self._people)

    def _attacker(self, player: Who) -> int:
        if (slot := self._slot(player)) >= 5:
            raise InputError(f"{self._names[slot]} is defending, so he cannot be given the ball.")
        return slot

    def _option(self, option: Who) -> str:
        titles = {reasons.option_title(name, self._names): name for name in (*OPTIONS, SCENE)}
        titles[reasons.option_title("hold", self._names, self._case.still_doing)] = "hold"
        if option in titles.values():
            return str(option)
        try:
            return titles.get(str(option)) or f"pass:{self._attacker(option)}"
        except InputError as error:
            raise InputError(f"{error} An option is shoot, hold, or the teammate to pass to.") from None
