"""React: the same moment, had the attackers run to where they were dragged and the defense answered.

A dragged attacker leaves his real path a little before the moment, and arrives at it. So the clocks stay as
they are, and the other attackers do what they did. On each beat a defender makes his real step, plus the
difference between what the movement network expects of him with the run and without it. A drag of no length
therefore changes nothing, and a short one little.

Histories here are complex spots by beats ago, so index 0 is the moment itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as replace_arrays
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from qball import court
from qball.analysis.edits import placed, spots_in, ten_of
from qball.arrays import capped
from qball.court import spots_of, xy_of
from qball.edited_scene import EditedScene
from qball.game import NOBODY
from qball.league import SHOT_CLOCK_SECONDS, SPRINT_SPEED
from qball.models.movement import HISTORY, MovementState, Routes, ball_handlers
from qball.scene import BEAT_SECONDS, LAGS, Scene, Scenes
from qball.simulation.flight import pass_seconds

if TYPE_CHECKING:
    from qball.models.model import Model

SHOULDERS_FEET = 2.0  # two players cannot stand closer
ROUNDING_FEET = 0.01  # to spare, as a scene's spots are rounded
# A run takes this long to start and stop, and covers its ground at this speed, which peaks under a sprint.
_START_AND_STOP_SECONDS = 2 * BEAT_SECONDS
_RUN_SPEED = 14.0
_LONGEST_RUN_BEATS = 17  # from one corner of the court to the other
_AGO = np.arange(_LONGEST_RUN_BEATS + HISTORY) * BEAT_SECONDS
_STRIDE_FEET = SPRINT_SPEED * BEAT_SECONDS
_SPACING_ROUNDS = 4  # a defender who steps back from one player may step into another


def shown(model: Model, case: EditedScene) -> Scene:
    """The scene that is drawn and scored: as edited, and with the defense's answer if React is on."""
    return (case.react and reaction(model, case.original, case.edited)) or case.edited


def is_simulated(case: EditedScene) -> bool:
    return case.react and _draws_an_answer(case.original, case.edited)


def reaction(model: Model, original: Scene, edited: Scene) -> Scene | None:
    """`edited`, with the runs of the attackers who were moved, any pass, and the defense's answer to them.

    What was set by hand stays: the spot of a defender who was moved, and the motion of anyone steered.
    None where there is nothing to answer.
    """
    if not _draws_an_answer(original, edited):
        return None
    before, after = Scenes.of([edited]), reacted_scenes(model, original, edited, spots_in(edited)[None])
    changed = np.nan_to_num(np.abs(after.players - before.players)).max(axis=(0, 1, 3)) > ROUNDING_FEET / 10
    answer = after.scene(0)
    ten = [
        new if differs else old
        for old, new, differs in zip(*map(ten_of, (edited, answer)), changed, strict=True)
    ]
    return replace(edited, offense=ten[:5], defense=ten[5:], ball=answer.ball)


def _draws_an_answer(original: Scene, edited: Scene) -> bool:
    """Whether an attacker was moved or given the ball. No other edit moves a defender."""
    return edited.handler != original.handler or bool((spots_in(edited) != spots_in(original))[:5].any())


def placed_defenders(original: Scene, edited: Scene) -> list[int]:
    """The slots of the defenders who were moved by hand, and so stay where they were put."""
    return (5 + np.flatnonzero((spots_in(edited) != spots_in(original))[5:])).tolist()


def reacted_scenes(
    model: Model, original: Scene, edited: Scene, spots: np.ndarray, pause: Callable[[], None] = lambda: None
) -> Scenes:
    """(n, 10) spots -> n scenes, each the `reaction` to `edited` with everyone moved to his spot.

    `pause` is called before each step of the network.
    """
    was, now = Scenes.of([original]), Scenes.of([edited])
    moves = spots - spots_in(original)
    real = _Past.of(original, was)
    changes = np.zeros((len(spots), len(_AGO), 10), complex)
    changes[..., :5] = _runs(_held_back(spots_of(was.players[0, :, :5])), moves[:, :5])
    altered = real.after(changes)
    if edited.handler != original.handler:
        altered = altered.with_pass(original, edited)
    changes[..., 5:] = _answer(model, now, real, altered, pause)
    least = np.minimum(SHOULDERS_FEET + ROUNDING_FEET, _gaps(real.players[:, 0]) + _further(moves))
    ending = real.players[:, 0] + changes[:, 0]
    # Making room, or a hand, moves a defender's whole path, so that it gives him no speed.
    changes += (np.where(moves != 0, spots, with_room(ending, least)) - ending)[:, None]

    by_hand = _steered(was, now)
    players = np.where(
        by_hand[:, None],
        now.players - now.players[:, :1] + was.players[:, :1] + xy_of(changes[:, :1]),
        was.players + xy_of(changes[:, : len(LAGS)]),
    )
    many = placed(now, spots)
    if edited.ball and original.ball and edited.handler == original.handler and not by_hand[edited.handler]:
        many.ball[..., :2] = was.ball[..., :2] + xy_of((altered.ball - real.ball)[:, : len(LAGS)])
    return replace_arrays(many, players=players.astype(np.float32))


def with_room(spots: np.ndarray, least: np.ndarray) -> np.ndarray:
    """(n, 10) with each defender stepping back until he is `least` (n, 10, 10) feet from everyone."""
    before, spots = spots, spots.copy()
    for _ in range(_SPACING_ROUNDS):
        apart = spots[:, 5:, None] - spots[:, None]
        lacking = np.maximum(least[:, 5:] - np.abs(apart), 0) * (1 - np.eye(10)[5:])
        if not lacking.any():
            break
        steps = lacking * np.exp(1j * np.angle(apart)) * np.repeat([1, 0.5], 5)  # two defenders share it
        spots[:, 5:] = _on_court(spots[:, 5:] + steps.sum(axis=2), before[:, 5:])
    return spots


@dataclass(frozen=True)
class _Past:
    """The beats that lead up to the moment, in n versions."""

    players: np.ndarray  # (n, beats, 10)
    ball: np.ndarray  # (n, beats)
    handler: np.ndarray  # (n, beats) who has the ball, or to whom it is flying

    @classmethod
    def of(cls, scene: Scene, read: Scenes) -> _Past:
        """As it happened. Before anything is known of him, a player stands."""
        players = _held_back(spots_of(read.players[0]))
        # Only a velocity is known of these. Run back for seconds, it would start them across the floor.
        straight = [not player.path for player in ten_of(scene)]
        slowing = np.r_[0, np.cumsum(0.5 ** np.arange(len(_AGO) - 1))][:, None]
        eased = _on_court(players[0] + (players[1] - players[0]) * slowing, players[0])
        players = np.where(straight, eased, players)

        handler, ball = np.full(len(_AGO), scene.handler), players[:, scene.handler]
        if scene.ball and scene.ball.path:
            known = read.ball[0][np.isfinite(read.ball[0, :, 0])]
            holders = ball_handlers(known[::-1], xy_of(players[len(known) - 1 :: -1, :5]))[::-1]
            holders = np.where(LAGS[: len(known)] <= scene.held_seconds, scene.handler, holders.clip(NOBODY))
            handler, ball = _held_back(holders), _held_back(spots_of(known))
        return cls(players[None], ball[None], handler[None])

    def after(self, changes: np.ndarray) -> _Past:
        """With (n, beats, 10) added to everyone's path. The ball goes with whoever has it."""
        handler = np.broadcast_to(self.handler, changes.shape[:2])
        carried = np.take_along_axis(changes, handler[..., None], axis=2)[..., 0] * (handler != NOBODY)
        return _Past(self.players + changes, self.ball + carried, handler)

    def with_pass(self, original: Scene, edited: Scene) -> _Past:
        """With the ball thrown to the edited scene's handler, in time for his catch."""
        # Measured before any drag, so that the pass does not gain a beat as he is moved.
        feet = abs(spots_in(original)[edited.handler] - spots_in(original)[original.handler])
        held = min(edited.held_seconds, LAGS[-1])
        flown = np.clip(1 - (_AGO - held) / float(pass_seconds(feet)), 0, 1)
        ball = self.ball + (self.players[..., edited.handler] - self.ball) * flown
        return _Past(self.players, ball, np.where(flown > 0, edited.handler, self.handler))


def _held_back(history: np.ndarray) -> np.ndarray:
    """(lags, ...) -> (beats, ...) with the oldest known value in place of all before it."""
    oldest = np.isfinite(history).sum(axis=0) - 1
    beats = np.arange(len(_AGO)).reshape(-1, *[1] * (history.ndim - 1))
    return np.take_along_axis(history, np.minimum(beats, oldest), axis=0)


def _runs(paths: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """(beats, 5) real paths and (n, 5) drags -> (n, beats, 5) how far off his real path each one is."""
    seconds = _START_AND_STOP_SECONDS + np.abs(moves) / _RUN_SPEED
    done = np.clip(1 - _AGO[:, None] / seconds[:, None], 0, 1)
    wanted = paths + moves[:, None] * done**2 * (3 - 2 * done)
    runs = _on_court(wanted, paths, wanted[:, :1])
    # Where his own speed and the run add up to more than a sprint, he sets off sooner.
    strides = np.maximum(np.abs(np.diff(paths, axis=0)), _STRIDE_FEET)
    for beat, stride in enumerate(strides):
        runs[:, beat + 1] = runs[:, beat] + capped(runs[:, beat + 1] - runs[:, beat], stride)
    return (runs - paths).round(6)


def _answer(
    model: Model, scene: Scenes, real: _Past, altered: _Past, pause: Callable[[], None]
) -> np.ndarray:
    """(n, beats, 5) how far off his real path each defender is, in each altered version."""
    differs = (altered.players != real.players).any(axis=2) | (altered.ball != real.ball)
    differs = (differs | (altered.handler != real.handler))[:, :_LONGEST_RUN_BEATS]
    first = (differs * np.arange(1, _LONGEST_RUN_BEATS + 1)).max(axis=1) - 1  # -1 where nothing differs
    beats, defenders = np.arange(first.max(initial=-1) + 1), real.players[0, :, 5:]
    answering = replace_arrays(altered, players=altered.players.copy())
    if len(beats):
        unexplained = defenders[beats] - _expected(model, scene, real, np.zeros_like(beats), beats)
    for beat in beats[::-1]:
        pause()
        rows = np.flatnonzero(first >= beat)
        wanted = _expected(model, scene, answering, rows, np.full_like(rows, beat)) + unexplained[beat]
        before = answering.players[rows, beat + 1, 5:]
        stride = np.maximum(np.abs(defenders[beat] - defenders[beat + 1]), _STRIDE_FEET)
        answering.players[rows, beat, 5:] = _on_court(
            before + capped(wanted - before, stride), defenders[beat]
        )
    return answering.players[..., 5:] - defenders


def _expected(model: Model, scene: Scenes, past: _Past, rows: np.ndarray, beats: np.ndarray) -> np.ndarray:
    """(b, 5) where the network puts the defenders on each of `beats`, in each of `rows`.

    It sees the offense up to that beat and no further, so that nobody answers a run before it starts.
    """
    earlier = rows[:, None], beats[:, None] + 1 + np.arange(HISTORY)
    state = replace_arrays(
        MovementState.of(scene)[np.zeros_like(rows)],
        players=xy_of(past.players[earlier]).astype(np.float32),
        ball=xy_of(past.ball[earlier]).astype(np.float32),
        handler=past.handler[rows, beats + 1],
        shot_clock=np.minimum(scene.shot_clock + _AGO[beats + 1], SHOT_CLOCK_SECONDS).astype(np.float32),
    )
    routes = Routes.free(len(rows))
    routes.players[:, 0, :5] = xy_of(past.players[rows, beats, :5])
    routes.ball[:, 0], routes.handler[:, 0] = xy_of(past.ball[rows, beats]), past.handler[rows, beats]
    return spots_of(model.movement.step(state, routes)[:, 5:])


def _on_court(spots: np.ndarray, *excused: np.ndarray) -> np.ndarray:
    """Brought inside the lines, or no further outside them than any of `excused` is."""
    corners = [xy_of(each) for each in np.broadcast_arrays(0j, complex(court.LENGTH, court.WIDTH), *excused)]
    return spots_of(np.clip(xy_of(spots), np.min(corners, axis=0), np.max(corners, axis=0)))


def _gaps(spots: np.ndarray) -> np.ndarray:
    """(n, 10) -> (n, 10, 10) feet between each two."""
    return np.abs(spots[:, :, None] - spots[:, None])


def _further(moves: np.ndarray) -> np.ndarray:
    """(n, 1, 10) the room that a runner gains. Two who stood on top of each other part only as he runs."""
    return (np.abs(moves) * (np.arange(10) < 5))[:, None]


def _steered(was: Scenes, now: Scenes) -> np.ndarray:
    """(10,) whose motion an edit has replaced. A drag alone takes his path along as it is."""
    before, after = (scenes.players[0] - scenes.players[0, 0] for scenes in (was, now))
    return ~np.isclose(before, after, atol=ROUNDING_FEET, equal_nan=True).all(axis=(0, 2))
