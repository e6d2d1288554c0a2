"""A court that shows one scene, lets the viewer edit it, and draws overlays that are passed as data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from dashboard import shell
from dashboard.components.mounting import GEOMETRY, mount
from dashboard.court.reactions import kept_reaction
from dashboard.film import markup
from qball.analysis.edits import swapped, ten_of
from qball.analysis.replay import scene_numbers
from qball.errors import InputError
from qball.figures.tokens import kits, people
from qball.game import Player
from qball.scene import Scene


class CourtEdit(msgspec.Struct, frozen=True):
    """The court's one report: how the viewer left it."""

    original: Scene
    before: Scene  # as the court last reported it, or was given it
    scene: Scene
    selected: Annotated[int, msgspec.Meta(ge=0, le=9)] | None  # of the ten, the offense first
    react: bool = False

    def onto(self, scene: Scene) -> Scene:
        """The edit, keeping any clock typed or player swapped in `scene` that had not reached the court."""

        def merged(name: str, old: object, new: object, given: object) -> Any:
            return getattr(given if getattr(old, name) == getattr(new, name) else new, name)

        versions = (self.before, self.scene, scene)
        clocks = {name: merged(name, *versions) for name in ("shot_clock", "held_seconds")}
        edited = replace(self.scene, **clocks)
        for slot, (old, new, given) in enumerate(zip(*map(ten_of, versions), strict=True)):
            if old.player_id == new.player_id != given.player_id:
                edited = swapped(edited, slot, given.player_id)  # which leaves nobody on the floor twice
        return edited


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
    hold: str = "Hold",
    motion: bool = True,
    react: bool | None = None,
    players: Mapping[int, Player] | None = None,
    velocities: bool = True,
    halos: Sequence[float] | np.ndarray | None = None,
    suggestions: np.ndarray | None = None,
    heat: HeatMap | None = None,
    film: dict[str, Any] | None = None,
    on_film: Callable[[Any], object] | None = None,
) -> CourtEdit | None:
    """Show `scene` with its numbers, each with its change from `original`.

    The caller owns the scene and the selection. When the viewer changes either, `on_edit` is called before
    the page runs again: keep what it is given, and pass it back here. Without it, the edit is returned.
    A scene that the caller changes himself joins the court's undo history; a new `original` clears it.
    The history goes with `key`, wherever on the page the court is put.
    He owns `react` too: whether the defense answers the edits. With None the court has no such switch.

    `option` is drawn bold, with an arrowhead; with `headline_option`, its value replaces the scene's on top.
    `hold` is that option's name until the scene is edited, as in "Drive".
    `note` is a badge beside the title. `players` gives names and jerseys beyond the league's. `halos` (10,)
    are in points, red for positive; `suggestions` (5, 2) are the attackers' velocities in ft/s.
    `film` and `on_film` make it a playlist's item, with its drawings: see `dashboard/film/markup.py`.
    """
    original = original or scene
    model = shell.model()
    reacted = kept_reaction(original, scene) if react else None
    numbers, before = scene_numbers(model, [reacted or scene, original], motion)
    ids = [player.player_id or 0 for player in ten_of(scene)]
    data = {
        "geometry": GEOMETRY,
        "scene": msgspec.to_builtins(scene),
        "original": msgspec.to_builtins(original),
        "numbers": numbers,
        "before": before | {"hold": hold},
        "motion": motion,
        "react": react,
        "reacted": msgspec.to_builtins(reacted),
        "key": key,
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
    }
    if film:
        receive = markup.receiver(lambda _: None, on_film)
        mount("film/scene", key, data | {"film": film}, receive, extends=("film/film",))
        return None
    reports = mount("court/still", key, data, on_edit and (lambda sent: on_edit(_edit(sent))))
    return _edit(reports[-1]) if reports else None


def _edit(report: object) -> CourtEdit:
    try:
        return msgspec.convert(report, CourtEdit)
    except msgspec.ValidationError as error:
        raise InputError(f"That edit cannot be used: {error}.") from None


def _strengths(points: np.ndarray) -> list[float]:
    """From -1 to 1. The largest gets the full halo, unless all are small."""
    return (points / np.abs(points).max(initial=HeatMap.least_spread)).round(3).tolist()
