"""What one viewer has on the What-if page. It outlives a change of page, and the URL always restores it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import streamlit as st
from msgspec.structs import replace

from dashboard import shell
from dashboard.court.still import CourtEdit
from qball.analysis.cases import from_query, presets, to_query
from qball.analysis.options import OPTIONS, SCENE, Measure
from qball.analysis.placement import REACH_SECONDS
from qball.edited_scene import EditedScene
from qball.errors import QBallError
from qball.scene import Scene

VIEWS = {
    "why": "Why",
    "stand": "Where should he stand?",
    "suggestion": "Suggestion",
    "compare": "Side by side",
}
SHOWN = {"probability": "Likely", "points": "Points", "q_ball": "Q-Ball"}
REACHES = (1.0, REACH_SECONDS, 2.5)
# What a link may say besides the scene. The first of each is what it says by saying nothing.
_CHOICES: dict[str, tuple[Any, ...]] = {
    "view": tuple(VIEWS),
    "shown": ("points", *SHOWN),
    "option": (None, *OPTIONS, SCENE),
    "versus": (None, *OPTIONS),
    "happened": (None, *OPTIONS),
    "alternative": (None, *OPTIONS),
    "player": (None, *range(10)),
    "reach": (REACH_SECONDS, *REACHES),
}


@dataclass
class Desk:
    case: EditedScene
    view: str = "why"
    shown: Any = "points"
    option: str | None = None  # the one explained; None leaves these four to the page
    versus: str | None = None
    happened: str | None = None
    alternative: str | None = None
    player: int | None = None  # the slot that is selected
    reach: float = REACH_SECONDS
    problems: dict[str, str] = field(default_factory=dict)  # by where on the page each is shown
    widgets: dict[str, tuple[str, Mapping[Any, str] | None]] = field(default_factory=dict)  # see `bound`
    serials: Iterator[int] = field(default_factory=count)
    written: dict[str, str] = field(default_factory=dict)  # the URL's query, as last written
    touched: bool = False  # changed since then, so that the URL is behind and not ahead

    @property
    def scene(self) -> Scene:
        return self.case.edited

    @property
    def measure(self) -> Measure:
        return "q_ball" if self.shown == "q_ball" else "expected_points"

    @property
    def slot(self) -> int:
        """The player whom the controls are about: the one selected, or the handler."""
        return self.scene.handler if self.player is None else self.player

    def open(self, case: EditedScene) -> None:
        self.case = case
        self.option = self.versus = self.happened = self.alternative = self.player = None

    def edit(self, scene: Scene) -> None:
        self.case = replace(self.case, edited=scene)

    def select(self, slot: int | None) -> None:
        self.player = self.slot if slot is None else slot

    def take(self, edit: CourtEdit) -> None:
        self.edit(edit.onto(self.scene))
        self.player, self.touched = edit.selected, True

    def action(self, change: Callable[[], object], where: str = "page") -> Callable[[], None]:
        """A widget's callback. What it refuses is kept for `show_problem`, and the scene stays as it was."""

        def act() -> None:
            self.touched = True
            try:
                change()
            except QBallError as error:
                self.problems[where] = str(error)

        return act

    def show_problem(self, where: str = "page") -> None:
        if where in self.problems:
            st.error(shell.plain(self.problems[where]))

    def bound(
        self,
        name: str,
        value: Any,
        titles: Mapping[Any, str] | None = None,
        change: Callable[[Any], object] | None = None,
    ) -> dict[str, Any]:
        """Arguments for a widget that shows `value` among `titles`, and calls `change` or sets `name`.

        A value that comes from elsewhere gets a new widget. The browser may still send the old one's value,
        with a drag that follows at once, and that must not be taken for a choice.
        """
        key, titled = self.widgets.get(name, (None, None))
        if key is None or titled != titles or key not in st.session_state or st.session_state[key] != value:
            key = f"what_if_{name}_{next(self.serials)}"
            self.widgets[name], st.session_state[key] = (key, titles), value
        change = change or (lambda chosen: setattr(self, name, chosen))
        choices = {} if titles is None else {"options": list(titles), "format_func": titles.__getitem__}
        return {"key": key, "on_change": self.action(lambda: change(st.session_state[key])), **choices}

    def read(self, query: Mapping[str, str]) -> None:
        self.open(from_query(query, shell.saved_work()) or self.case)
        for name, choices in _CHOICES.items():
            setattr(self, name, next((each for each in choices if str(each) == query.get(name)), choices[0]))

    def write(self) -> None:
        query = {
            name: str(getattr(self, name))
            for name, (usual, *_) in _CHOICES.items()
            if getattr(self, name) != usual
        }
        query = to_query(self.case) | query
        if query != st.query_params.to_dict():
            st.query_params.from_dict(query)
        self.written, self.touched = query, False


def current_desk() -> Desk:
    """This viewer's desk, with whatever another page or the URL has just asked for."""
    first = next(iter(presets()))
    desk: Desk = st.session_state.setdefault("what_if_desk", Desk(presets()[first]))
    query = st.query_params.to_dict()
    if query and query != desk.written and not desk.touched:
        desk.action(lambda: desk.read(query))()
    return desk
