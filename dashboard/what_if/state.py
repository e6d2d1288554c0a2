"""What one viewer has on the What-if page. It outlives a change of page, and the URL always restores it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import streamlit as st
from msgspec.structs import replace

from dashboard import shell
from dashboard.court.still import CourtEdit
from qball.analysis.cases import Case, from_link, presets, to_link
from qball.analysis.options import OPTIONS, SCENE, Measure
from qball.analysis.placement import REACH_SECONDS
from qball.errors import InputError, QBallError
from qball.library.saved import SavedScene
from qball.scene import Scene

HANDED_OVER = "what_if"  # in the session state: the fields of a `Case` that another page wants opened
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
    case: Case
    source: str | SavedScene | None  # the preset's name or the saved scene that the case came from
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

    @property
    def saved(self) -> SavedScene | None:
        return self.source if isinstance(self.source, SavedScene) else None

    def open(self, case: Case, source: str | SavedScene | None = None) -> None:
        self.case, self.source = case, source
        self.option = self.versus = self.happened = self.alternative = self.player = None

    def open_source(self, kind: str, name: str) -> None:
        source = _source(kind, name)
        self.open(case_of(source), source)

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
        kind = next((kind for kind in ("preset", "saved") if kind in query), None)
        if "scene" in query:
            self.open(from_link(query["scene"]))
            with suppress(QBallError):  # the link is whole without its source, which adds the note
                if kind and case_of(source := _source(kind, query[kind])).original == self.case.original:
                    self.open(replace(case_of(source), edited=self.scene), source)
        elif kind:
            self.open_source(kind, query[kind])
        for name, choices in _CHOICES.items():
            setattr(self, name, next((each for each in choices if str(each) == query.get(name)), choices[0]))

    def write(self) -> None:
        query = {
            name: str(getattr(self, name))
            for name, (usual, *_) in _CHOICES.items()
            if getattr(self, name) != usual
        }
        if self.source is not None:
            query = (
                {"saved": str(self.saved.scene_id)} if self.saved else {"preset": str(self.source)}
            ) | query
        if self.source is None or self.case != case_of(self.source):
            query["scene"] = to_link(self.case)
        if query != st.query_params.to_dict():
            st.query_params.from_dict(query)
        self.written, self.touched = query, False


def case_of(source: str | SavedScene) -> Case:
    if isinstance(source, str):
        return presets()[source]
    return Case(
        source.original or source.scene, source.scene, source.name, source.taken, source.scripted, source.note
    )


def _source(kind: str, name: str) -> str | SavedScene:
    if kind == "preset" and name in presets():
        return name
    if kind == "saved" and name.isascii() and name.isdecimal() and len(name) < 19:
        return shell.saved_work().scene(int(name))
    raise InputError(
        f"This link names a {'preset' if kind == 'preset' else 'saved scene'} that does not exist."
    )


def current_desk() -> Desk:
    """This viewer's desk, with whatever another page or the URL has just asked for."""
    first = next(iter(presets()))
    desk: Desk = st.session_state.setdefault("what_if_desk", Desk(presets()[first], first))
    query = st.query_params.to_dict()
    if handed := st.session_state.pop(HANDED_OVER, None):
        desk.action(lambda: desk.open(Case(**handed)))()
    elif query and query != desk.written and not desk.touched:
        desk.action(lambda: desk.read(query))()
    return desk
