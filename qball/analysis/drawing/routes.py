"""A drawing as a play file: its timed moves become routes that people could run."""

from itertools import combinations, pairwise

import msgspec
import numpy as np

from qball import court
from qball.analysis.drawing.moves import moves_of
from qball.analysis.drawing.timing import Schedule, duration, schedule
from qball.analysis.edits import spots_in
from qball.arrays import capped
from qball.demo.movement import TICK_SECONDS, eased_from, smoothed
from qball.drawing import Drawing
from qball.errors import InputError
from qball.league import SPRINT_SPEED
from qball.matchups import velocities_in
from qball.scene import BEAT_SECONDS, Scene, Scenes
from qball.simulation import play as play_file
from qball.simulation.play import MAX_PASSES, MAX_SECONDS, PLAYER_ROUTES, Pass, Play, is_inbound

_POINT_SECONDS = BEAT_SECONDS / 2
_RUN_ON_SECONDS = 2 * BEAT_SECONDS  # after the shot
_CORNERING_SECONDS = 0.16  # rounds starts, stops and turns
_MOMENTUM_SECONDS = 0.45  # for which a man who is running at the start is carried on
SHOULDERS_FEET = 2.8  # a run that is drawn through a teammate bends this far round him
_INSIDE_FEET = 0.3  # of the lines
THROW_IN_SECONDS = 5.0


def timed(drawing: Drawing) -> Schedule:
    return schedule(moves_of(drawing))


def play_of(drawing: Drawing) -> Play:
    """Whoever has no stroke stays where he is. With no shot, the model plays on from the last stroke."""
    times, scene = timed(drawing), drawing.scene
    if problem := too_long(times):
        raise InputError(problem)
    seconds = times.seconds + _RUN_ON_SECONDS * bool(times.shot)
    every = round(_POINT_SECONDS / TICK_SECONDS)
    ticks = np.arange(np.ceil(seconds / _POINT_SECONDS) * every + 1) * TICK_SECONDS
    routes = {}
    if times.moves:
        points = _runnable(_paths(scene, times, ticks)[::every], scene)
        routes = {
            name: _route(ticks[::every], path) for name, path in zip(PLAYER_ROUTES, points.T, strict=False)
        }
    return Play(
        format=play_file.FORMAT,
        scene=scene,
        routes=routes,
        passes=[Pass(at=_hundredths(times.starts[move]), to=move.receiver) for move in times.passes],
        shot_at=_hundredths(times.seconds) if times.shot else None,
        hold_until=_hundredths(times.seconds) if times.moves and not times.shot else None,
    )


def too_long(times: Schedule) -> str:
    """Why no play file can hold it; empty if one can."""
    if times.seconds > (most := MAX_SECONDS - 2 * _RUN_ON_SECONDS):
        return f"This play takes {times.seconds:.0f} s, and the limit is {most:.0f}: take out a step."
    if len(times.passes) > MAX_PASSES:
        return f"This play has {len(times.passes)} passes, and the limit is {MAX_PASSES}."
    return ""


def violation(scene: Scene, times: Schedule) -> str:
    """The rule of the game that stops the play before its end, and what to do about it; else empty."""
    clock_starts = 0.0
    if is_inbound(scene) and times.moves:
        if not times.passes:
            return "Nobody has the ball in play yet: draw the inbounder’s pass."
        if (thrown := times.starts[times.passes[0]]) > THROW_IN_SECONDS:
            return f"The inbounder holds the ball for {thrown:.1f} s, and has five: draw his pass sooner."
        clock_starts = times.end(times.passes[0])
    has_crossed = False
    for move in times.moves:
        if move.kind in ("dribble", "pass", "hand_off") and times.starts[move] >= clock_starts:
            in_front = np.logical_or.accumulate(move.line.real < court.HALF_COURT) | has_crossed
            if (in_front & (move.line.real > court.HALF_COURT)).any():
                return f"Step {move.step + 1} takes the ball back over half court: keep it in front."
            has_crossed = bool(in_front[-1])
    needed = times.seconds - clock_starts
    for name, left in (("shot clock", scene.shot_clock), ("game clock", scene.game_clock)):
        if left is not None and needed > left:
            return (
                f"This play needs {needed:.1f} s, and the {name} has {left:g}: shorten it, or set the clock."
            )
    return ""


def play_file_of(drawing: Drawing) -> Play:
    """With its title and its strokes, which a simulation ignores and Draw opens again."""
    strokes = {name: getattr(drawing, name) for name in ("format", "steps", "shot")}
    return msgspec.structs.replace(play_of(drawing), name=drawing.title, drawing=msgspec.to_builtins(strokes))


def _paths(scene: Scene, times: Schedule, ticks: np.ndarray) -> np.ndarray:
    """(ticks, 5) complex."""
    spots = spots_in(scene)[:5]
    padded = np.arange(len(ticks) + round(1 / TICK_SECONDS)) * TICK_SECONDS  # smoothing needs room
    paths = np.tile(spots, (len(padded), 1))
    for move in times.moves:
        if move.is_on_foot:
            share = (padded - times.starts[move]) / duration(move)
            paths[share > 0, move.player] = move.at(share[share > 0] * move.feet[-1])
    paths = smoothed(paths, _CORNERING_SECONDS)
    paths = eased_from(paths, spots, velocities_in(Scenes.of([scene]))[0, :5], _MOMENTUM_SECONDS)
    for _ in range(4):  # each smoothing gives back a part of the bend
        paths += smoothed(_sidesteps(paths), _CORNERING_SECONDS)
    return paths[: len(ticks)]


def _sidesteps(paths: np.ndarray) -> np.ndarray:
    """(ticks, 5) how far aside each must go to clear his teammates. The faster of two gives more way."""
    velocities, steps = np.gradient(paths, TICK_SECONDS, axis=0), np.zeros_like(paths)
    for first, second in combinations(range(5), 2):
        heading = np.exp(1j * np.angle(velocities[:, first] - velocities[:, second]))
        apart = (paths[:, first] - paths[:, second]) / heading  # along the way that they pass, and across it
        needed = np.sqrt(np.maximum(SHOULDERS_FEET**2 - apart.real**2, 0))
        side = np.where(apart.imag < -1e-3, -1j, 1j) * heading
        push = side * np.maximum(needed - np.abs(apart.imag), 0)
        speeds = np.abs(velocities[:, [first, second]])
        shares = speeds / (speeds.sum(axis=1, keepdims=True) + 1)  # two who stand still stay put
        steps[:, first] += push * shares[:, 0]
        steps[:, second] -= push * shares[:, 1]
    return steps


def _runnable(points: np.ndarray, scene: Scene) -> np.ndarray:
    """(points, 5) held under a sprint, and inside the lines for all who start inside them or have come in."""
    points[0] = spots_in(scene)[:5]
    for before, now in pairwise(points):
        x = np.clip(
            now.real, np.minimum(before.real, _INSIDE_FEET), court.LENGTH + court.OUT_OF_BOUNDS_MARGIN
        )
        y = np.clip(
            now.imag,
            np.minimum(before.imag, _INSIDE_FEET),
            np.maximum(before.imag, court.WIDTH - _INSIDE_FEET),
        )
        now[:] = before + capped(x + 1j * y - before, 0.95 * SPRINT_SPEED * _POINT_SECONDS)
    return points


def _route(seconds: np.ndarray, path: np.ndarray) -> list[tuple[float, ...]]:
    """Its points after the start, less those in the middle of standing still."""
    points = np.column_stack([seconds, court.xy_of(path)]).round(2)
    moving = (np.diff(points[:, 1:], axis=0) != 0).any(axis=1)
    return list(map(tuple, points[1:][moving | np.r_[moving[1:], True]].tolist()))


def _hundredths(seconds: float) -> float:
    return round(float(seconds), 2)
