"""What one viewer has on the What-if page: the state that the address holds, and the scene that it names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
import streamlit as st
from msgspec.structs import replace

from dashboard import address, shell
from dashboard.court.reactions import shown_scene
from dashboard.court.still import CourtEdit
from qball.analysis.cases import from_query, presets, to_query
from qball.analysis.links import Param
from qball.analysis.options import SCENE, Measure
from qball.analysis.placement import MAX_REACH_SECONDS, REACH_SECONDS
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import QBallError
from qball.scene import Scene
from qball.scores import option_names

_SCENE_PARAMETERS = ("preset", "saved", "scene")
_OPTION_PARAMETERS = ("option", "versus", "happened", "alternative")


@dataclass(frozen=True)
class State:
    preset: str = ""  # these three name the scene: see `cases.to_query`
    saved: str = ""
    scene: str = ""
    react: bool = False
    view: Literal["why", "stand", "suggestion", "compare", "play"] = "why"
    shown: Literal["probability", "points", "q_ball"] = "points"
    factor_model: Annotated[bool, Param("model", {True: "factors"})] = False
    option: str | None = None  # the one explained; with None, the page picks each of these four
    versus: str | None = None
    happened: str | None = None
    alternative: str | None = None
    player: Annotated[int, msgspec.Meta(ge=0, le=9)] | None = None  # the slot that is selected
    reach: Annotated[float, msgspec.Meta(gt=0, le=MAX_REACH_SECONDS)] = REACH_SECONDS
    played: RunChoice = field(default_factory=RunChoice)


@dataclass
class WhatIf:
    page: address.Page[State]
    opened: EditedScene  # whole, with the note and the fine paths that an address has no room for
    errors: dict[str, str] = field(default_factory=dict)  # by where on the page each is shown

    @property
    def state(self) -> State:
        return self.page.state

    @property
    def scene(self) -> Scene:
        """As it is drawn and scored: with the defense's answer, if React is on."""
        return shown_scene(self.opened)

    @property
    def motion(self) -> bool:
        return not self.state.factor_model

    @property
    def measure(self) -> Measure:
        return "q_ball" if self.state.shown == "q_ball" else "expected_points"

    @property
    def slot(self) -> int:
        """The player whom the controls are about: the one selected, or the handler."""
        return self.opened.edited.handler if self.state.player is None else self.state.player

    def open(self, scene: EditedScene) -> None:
        """Another scene, from which Back returns to this one. Only a saved one brings its own React."""
        self.page.set(player=None, played=scene.played or RunChoice(), **dict.fromkeys(_OPTION_PARAMETERS))
        if scene.played:
            self.page.set(view="play")
        self.update(scene if scene.saved_id else replace(scene, react=self.opened.react))
        address.new_entry()

    def update(self, scene: EditedScene) -> list[str]:
        """Put `scene` in the state. Returns the chosen options that its handler lacks, which are dropped."""
        self.opened, lacking = scene, {}
        for name in _OPTION_PARAMETERS:
            handler = (scene.original if name == "happened" else scene.edited).handler
            possible = [None, *option_names(handler), *[SCENE] * (name == "option")]
            if (option := getattr(self.state, name)) not in possible:
                lacking[name] = f"{name}={option[:40]}"
        named = dict.fromkeys(_SCENE_PARAMETERS, "") | to_query(scene)
        self.page.set(**named | {"react": scene.react}, **dict.fromkeys(lacking))
        return list(lacking.values())

    def edit(self, change: Callable[..., Scene], *details: Any, **named: Any) -> None:
        """Make one of the edits of `qball.analysis.edits` to the scene as it now is."""
        self.update(replace(self.opened, edited=change(self.opened.edited, *details, **named)))

    def on_court_edit(self, edit: CourtEdit) -> None:
        if edit.original == self.opened.original:  # or it was made on the scene before this one
            self.update(replace(self.opened, edited=edit.onto(self.opened.edited), react=edit.react))
            self.page.set(player=edit.selected)

    def action(self, change: Callable[..., object], where: str = "page") -> Callable[..., None]:
        """A widget's callback. What it refuses is kept for `show_error`, and the scene stays as it was."""

        def act(*arguments: object) -> None:
            try:
                change(*arguments)
            except QBallError as error:
                self.errors[where] = str(error)

        return act

    def show_error(self, where: str = "page") -> None:
        if where in self.errors:
            st.error(shell.plain(self.errors[where]))

    def widget(
        self, name: str, value: Any, choices: Mapping[Any, str] | None = None, change: Any = None
    ) -> dict[str, Any]:
        """`Page.widget` for a value that comes from the scene, or that the page picks."""
        return self.page.widget(name, choices, change and self.action(change), value=value)


def current_what_if() -> WhatIf:
    """This viewer's page, with the scene of any link that he has just followed."""
    page = address.page(State)
    what_if: WhatIf = st.session_state.setdefault("what_if", WhatIf(page, next(iter(presets().values()))))
    scene, problems = what_if.opened, list(page.problems)
    query = {name: text for name in _SCENE_PARAMETERS if (text := getattr(page.state, name))}
    query |= {"react": "1"} if page.state.react else {}
    if query != to_query(scene):
        try:
            scene = from_query(query, shell.saved_work()) or replace(scene, react=page.state.react)
        except QBallError as error:
            problems.append(str(error))
    lacking = what_if.update(scene)
    page.problems = problems + [f"This link’s “{each}” is not an option in this scene." for each in lacking]
    return what_if
