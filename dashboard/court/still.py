"""A court that shows one scene, lets the viewer edit it, and draws overlays that are passed as data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import streamlit as st

from dashboard import shell
from dashboard.components.mounting import GEOMETRY, component
from qball.analysis.replay import scene_numbers
from qball.errors import InputError
from qball.figures.tokens import kits, people
from qball.game import Player
from qball.scene import Scene

_still = component("court/still")


class CourtEdit(msgspec.Struct, frozen=True):
    """How the viewer left the court."""

    scene: Scene
    selected: Annotated[int, msgspec.Meta(ge=0, le=9)] | None  # of the ten, the offense first
    serial: int = 0
    clocks_changed: bool = True  # by the court itself, as by an undo, since it last heard from the page

    def onto(self, scene: Scene) -> Scene:
        """The edit, with the clocks of `scene`: one typed just before a drag has not reached the court."""
        if self.clocks_changed:
            return self.scene
        return msgspec.structs.replace(
            self.scene, shot_clock=scene.shot_clock, held_seconds=scene.held_seconds
        )


@dataclass(frozen=True)
class HeatMap:
    """Values on an evenly spaced grid of spots. Red is above `centre`, blue below."""

    x: np.ndarray  # (columns,) feet, rising
    y: np.ndarray  # (rows,)
    values: np.ndarray  # (rows, columns); NaN is not drawn
    centre: float
    greyed: np.ndarray | None = None  # (rows, columns) bool: hatched instead of coloured
    best: tuple[float, float] | None = None  # a spot to mark with a cross
    least_spread: float = 0.05  # the scale is never narrower than this, so that noise stays pale

    def drawn(self) -> dict[str, Any]:
        greyed = np.zeros(self.values.shape, bool) if self.greyed is None else self.greyed
        gaps = self.values.astype(np.float64) - self.centre
        spread = float(np.abs(gaps[np.isfinite(gaps) & ~greyed]).max(initial=self.least_spread))
        return {
            "x": self.x.tolist(),
            "y": self.y.tolist(),
            "heat": np.ma.masked_invalid((gaps / spread).round(3)).tolist(),
            "greyed": greyed.tolist(),
            "best": self.best and [float(value) for value in self.best],
            "legend": [f"{self.centre - spread:.2f}", f"{self.centre + spread:.2f} if he stood there"],
        }


def still_court(
    scene: Scene,
    *,
    key: str,
    original: Scene | None = None,
    on_edit: Callable[[CourtEdit], None] | None = None,
    editable: bool = True,
    selected: int | None = None,
    title: str = "",
    note: str = "",
    measure: Literal["probability", "points", "q_ball"] = "probability",
    option: str | None = None,
    headline_option: bool = False,
    motion: bool = True,
    players: Mapping[int, Player] | None = None,
    velocities: bool = True,
    halos: Sequence[float] | np.ndarray | None = None,
    suggestions: np.ndarray | None = None,
    heat: HeatMap | None = None,
    max_height: int | None = None,
) -> CourtEdit | None:
    """Show `scene` with its numbers, each with its change from `original`.

    The caller owns the scene and the selection. When the viewer changes either, `on_edit` is called before
    the page runs again: keep what it is given, and pass it back here. That run also returns the edit.
    A scene that the caller changes himself joins the court's undo history; a new `original` clears it.

    `option` is drawn bold, with an arrowhead; with `headline_option`, its value replaces the scene's on top.
    `note` is a badge beside the title. `players` gives names and jerseys beyond the league's. `halos` (10,)
    are in points, red for positive; `suggestions` (5, 2) are the attackers' velocities in ft/s.
    """
    original = original or scene
    model = shell.model()
    numbers, before = scene_numbers(model, [scene, original], motion)
    fresh = f"{key}_fresh_edit"

    def on_view() -> None:
        try:
            edit = msgspec.convert(st.session_state[key]["view"], CourtEdit)
        except msgspec.ValidationError as error:
            raise InputError(f"That edit cannot be used: {error}.") from None
        st.session_state[fresh] = edit
        if on_edit:
            on_edit(edit)

    ids = [player.player_id or 0 for player in scene.offense + scene.defense]
    data = {
        "geometry": GEOMETRY,
        "scene": msgspec.to_builtins(scene),
        "original": msgspec.to_builtins(original),
        "numbers": numbers,
        "before": before,
        "motion": motion,
        "heard": (st.session_state.get(key, {}).get("view") or {}).get("serial"),
        "people": people(ids, players or {}, model.card.seen),
        "kits": kits(scene.offense_team_id, scene.defense_team_id),
        "title": title,
        "note": note,
        "measure": measure,
        "option": option,
        "headline_option": headline_option,
        "editable": editable,
        "velocities": velocities,
        "selected": selected,
        "halos": None if halos is None else _strengths(np.asarray(halos, np.float64)),
        "suggestions": None if suggestions is None else suggestions.tolist(),
        "heat": heat and heat.drawn(),
        "max_height": max_height,
    }
    _still(key=key, data=data, on_view_change=on_view)
    return st.session_state.pop(fresh, None)


def _strengths(points: np.ndarray) -> list[float]:
    """From -1 to 1. The largest gets the full halo, unless all are small."""
    return (points / np.abs(points).max(initial=HeatMap.least_spread)).round(3).tolist()
