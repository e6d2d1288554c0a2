"""The page's numbers, kept for all viewers. The slow ones give way to every drag."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from dashboard import live, shell
from dashboard.court.still import still_court
from dashboard.what_if.state import WhatIf
from qball import league
from qball.analysis.edits import ten_of
from qball.analysis.explanations import Explanations, explain_scene
from qball.analysis.options import Appraisal, appraise
from qball.analysis.placement import Placements, placements
from qball.figures.tokens import people
from qball.game import Player
from qball.scene import Scene, encode_scenes

# 128 of each kind is a long undo history, and a few MB.
_by_scene = st.cache_resource(max_entries=128, show_spinner=False, hash_funcs={Scene: encode_scenes})


@dataclass(frozen=True)
class ScoredScene:
    """A scene, what the model makes of it, and what its ten are called."""

    scene: Scene
    appraisal: Appraisal
    names: list[str]
    unseen: list[str]  # those of `names` who are new to the model


def scored_scene(scene: Scene, motion: bool = True) -> ScoredScene:
    ids = [player.player_id or 0 for player in ten_of(scene)]
    card = shell.model().card
    ten = people(ids, everyone(), card.seen)
    names, unseen = [each["short"] for each in ten], [each["short"] for each in ten if each["unseen"]]
    return ScoredScene(scene, _appraisal(card.fingerprint, scene, motion), names, unseen)


def explanations(scene: Scene, motion: bool) -> Explanations:
    return _explanations(shell.model().card.fingerprint, scene, motion)


def placement_map(scene: Scene, slot: int, seconds: float, motion: bool) -> Placements:
    return _placements(shell.model().card.fingerprint, scene, slot, seconds, motion)


@_by_scene
def _appraisal(fingerprint: str, scene: Scene, motion: bool) -> Appraisal:
    return appraise(shell.model(), scene, motion)


@_by_scene
def _explanations(fingerprint: str, scene: Scene, motion: bool) -> Explanations:
    return explain_scene(shell.model(), scene, _give_way, motion)


@_by_scene
def _placements(fingerprint: str, scene: Scene, slot: int, seconds: float, motion: bool) -> Placements:
    return placements(shell.model(), scene, slot, seconds, _give_way, motion)


def _give_way() -> None:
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


def everyone() -> Mapping[int, Player]:
    """The league's players, and any others in the library's games."""
    return _everyone(str(shell.library().folder))


# A season's rosters take too long to read on every run.
@st.cache_resource(ttl=30, max_entries=2, show_spinner=False)
def _everyone(folder: str) -> dict[int, Player]:
    known = league.known_players()
    stored = shell.library().players()
    return known | {each: league.completed(player, known.get(each)) for each, player in stored.items()}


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
        players=everyone(),
        **{"title": opened.title, "note": "Scripted" * opened.scripted, **look},
    )
