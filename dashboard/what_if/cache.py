"""The page's numbers, kept for all viewers. The slow ones give way to every drag."""

import importlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import streamlit as st

from dashboard import live, shell
from dashboard.court.still import still_court
from dashboard.people import everyone
from dashboard.what_if.state import WhatIf
from qball.analysis.edits import ten_of
from qball.analysis.explanations.reasons import option_title
from qball.analysis.options import Appraisal, appraise
from qball.figures.tokens import people
from qball.scene import Scene, encode_scenes

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class ScoredScene:
    """A scene, what the model makes of it, and what its ten are called."""

    scene: Scene
    motion: bool  # False for the factor model alone
    appraisal: Appraisal
    names: list[str]
    unseen: list[str]  # those of `names` who are new to the model
    doing: str  # see `EditedScene.doing`

    def title(self, option: str) -> str:
        return option_title(option, self.names, self.doing)


def scored_scene(scene: Scene, motion: bool = True, doing: str = "") -> ScoredScene:
    ids = [player.player_id or 0 for player in ten_of(scene)]
    ten = people(ids, everyone(), shell.model().card.seen)
    names, unseen = [each["short"] for each in ten], [each["short"] for each in ten if each["unseen"]]
    return ScoredScene(scene, motion, cached(appraise, scene, motion=motion), names, unseen, doing)


def cached(analyse: Callable[..., _Result], scene: Scene, **settings: Any) -> _Result:
    """`analyse(model, scene, **settings)`, worked out once."""
    return _cached(shell.model().card.fingerprint, analyse, scene, settings)


# Enough for a long undo history, and a few MB.
@st.cache_resource(max_entries=400, show_spinner=False, hash_funcs={Scene: encode_scenes, FunctionType: id})
def _cached(fingerprint: str, analyse: Callable[..., Any], scene: Scene, settings: dict[str, Any]) -> Any:
    return analyse(shell.model(), scene, **settings)


def give_way() -> None:
    """The `pause` between the steps of slow work."""
    live.wait_for_drags()
    # Any read of the state is where Streamlit ends a run that is out of date.
    st.session_state.get("what_if")


@cache
def shap_loading() -> Future[None]:
    """Import shap, once and in the background. It takes seconds, so it goes in stages, between drags."""

    def load() -> None:
        for module in ("scipy.stats", "sklearn.linear_model", "shap"):
            live.wait_for_drags()
            importlib.import_module(module)

    return ThreadPoolExecutor(1, "shap").submit(load)


def editable_court(what_if: WhatIf, **look: Any) -> None:
    """The edited scene, for the viewer to drag. `look` is more of `still_court`'s arguments."""
    opened, state = what_if.opened, what_if.state
    still_court(
        opened.edited,
        key="what_if_court",  # the same in every view, so that they share one undo history
        original=opened.original,
        on_edit=what_if.on_court_edit,
        selected=state.player,
        measure=state.shown,
        motion=what_if.motion,
        react=opened.react,
        hold=option_title("hold", (), opened.doing),
        players=everyone(),
        **{"title": opened.title, "note": "Scripted" * opened.scripted, **look},
    )
