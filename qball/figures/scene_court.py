"""A scene on the court: with its options, or with a map of where one player could stand."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from qball import court
from qball.analysis.edits import spots_in
from qball.analysis.options import Measure
from qball.analysis.placement import LEAST_GAIN, Placements
from qball.analysis.wording import signed
from qball.court import xy_of
from qball.edited_scene import EditedScene
from qball.figures.floor import KEY, SCRIPTED, TOKEN_FEET, Floor, stroke
from qball.figures.theme import LIGHT, Theme
from qball.scene import Scene

_PIXELS_A_FOOT = {court.HALF_COURT: 11.0, court.LENGTH: 9.0}
_STEP_FEET = 1.5  # with React on, a smaller move leaves no mark
_KEY_PIXELS, _KEY_LETTERS = 28, 92


def scene_figure(
    case: EditedScene,
    people: Sequence[dict[str, Any]],
    numbers: dict[str, Any],
    before: dict[str, Any],
    cautions: Sequence[str] = (),
    theme: Theme = LIGHT,
) -> go.Figure:
    """`numbers` and `before` are the `shown_numbers` of the edited scene and of the original."""
    scene, floor = case.edited, _floor_for(case, theme)
    now, was = xy_of(spots_in(scene)), xy_of(spots_in(case.original))
    moved = np.hypot(*(now - was).T) > _STEP_FEET * case.react
    moves = np.stack([was, now, np.full_like(now, np.nan)], axis=1)[moved].reshape(-1, 2)
    left = {"symbol": "circle-open", "size": TOKEN_FEET * floor.pixels_a_foot, "color": theme.muted}
    worth = f"Worth {numbers['scene_points']:.2f}"
    if case.is_edited:
        worth += (
            f" as edited ({signed(round(numbers['scene_points'], 2) - round(before['scene_points'], 2))})"
        )
    small_print = textwrap.wrap(" ".join(cautions), _KEY_LETTERS)
    traces = [
        floor.markings(),
        stroke(moves, theme.muted, 1, "dot"),
        stroke(was[moved], theme.muted, 1) | {"mode": "markers", "marker": left},
        *floor.option_lines(now, scene.handler, numbers),
        *floor.tokens(now, _ball(scene), people),
        floor.captions(now, people, scene.handler, numbers, before),
        floor.key(KEY, *small_print),
    ]
    clock = "" if scene.shot_clock is None else f"Shot clock {scene.shot_clock:.1f}"
    return go.Figure(
        traces,
        floor.layout(case.title, [*marks_of(case), clock, worth], _KEY_PIXELS + 16 * len(small_print)),
    )


def placement_figure(
    case: EditedScene,
    people: Sequence[dict[str, Any]],
    spots: Placements,
    measure: Measure,
    advice: str,
    best: tuple[float, float] | None,
    theme: Theme = LIGHT,
) -> go.Figure:
    """The scene's value with one player at each spot, against its value as he stands. `best` is marked."""
    scene, floor = case.edited, _floor_for(case, theme)
    xy, gain = xy_of(spots_in(scene)), spots.values[measure] - spots.own[measure][2]
    familiar = np.where(spots.out_of_distribution, np.nan, gain)
    spread = np.nanmax(np.abs(familiar), initial=2 * LEAST_GAIN)  # so that noise stays pale
    grid = {"type": "heatmap", "x": spots.x, "y": spots.y, "showscale": False, "hoverongaps": False}
    cross = {"symbol": "x", "size": 16, "color": theme.text, "line": {"color": theme.paper, "width": 1}}
    ring = {"symbol": "circle-open", "size": 1.3 * TOKEN_FEET * floor.pixels_a_foot, "color": theme.accent}
    traces = [
        grid
        | {"z": np.where(spots.out_of_distribution, gain * 0, np.nan), "hoverinfo": "skip"}
        | {"colorscale": (theme.grid, theme.grid)},
        grid
        | {"z": familiar, "zmin": -spread, "zmax": spread, "colorscale": theme.contrast}
        | {"hovertemplate": "%{z:+.3f} at x %{x:.1f}, y %{y:.1f}<extra></extra>"},
        floor.markings(),
        stroke(xy[[spots.slot]], theme.accent, 1)
        | {"mode": "markers", "marker": ring | {"line": {"width": 3}}},
        *floor.tokens(xy, _ball(scene), people),
        floor.captions(xy, people, scene.handler, None),
        stroke(np.reshape(best or (), (-1, 2)), theme.text, 1) | {"mode": "markers", "marker": cross},
        floor.key("Orange is better for the offense, blue for the defense. Grey is unlike any real play."),
    ]
    title = f"Where should {people[spots.slot]['short']} stand?"
    return go.Figure(traces, floor.layout(title, [*marks_of(case, spots.slot < 5), advice], _KEY_PIXELS))


def marks_of(case: EditedScene, answered: bool = False) -> list[str]:
    """What a figure must say of a scene that is scripted, or whose defense is simulated."""
    return [SCRIPTED] * case.scripted + ["Simulated defense"] * (case.react or answered)


def _floor_for(case: EditedScene, theme: Theme) -> Floor:
    """The attacked half, unless someone is or was beyond it."""
    furthest = max(spots_in(scene).real.max() for scene in (case.original, case.edited))
    depth = court.HALF_COURT if furthest <= court.HALF_COURT + TOKEN_FEET else court.LENGTH
    return Floor(theme, depth, _PIXELS_A_FOOT[depth])


def _ball(scene: Scene) -> np.ndarray:
    """On the handler's shoulder, where it does not hide his number."""
    handler = scene.offense[scene.handler]
    return np.array([handler.x, handler.y]) - TOKEN_FEET * 0.42
