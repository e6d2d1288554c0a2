"""React: the same moment, had the attackers run to where they were dragged and the defense answered.

A dragged attacker leaves his real path a little before the moment. So the clocks stay as they are, and the
other attackers do what they did. The defenders change by the difference that his run makes to the movement
network: see `past.answered`. A drag of no length therefore changes nothing, and a short one little.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace as replace_arrays
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from qball.analysis.edits import placed, spots_in, ten_of
from qball.analysis.react.past import Past, answered, on_court
from qball.court import xy_of
from qball.edited_scene import EditedScene
from qball.scene import LAGS, Scene, Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

SHOULDERS_FEET = 2.0  # two players cannot stand closer
ROUNDING_FEET = 0.01  # to spare, as a scene's spots are rounded
_SPACING_ROUNDS = 4  # a defender who steps back from one player may step into another


def shown(model: Model, case: EditedScene) -> Scene:
    """The scene that is drawn and scored: as edited, and with the defense's answer if React is on."""
    return (case.react and reaction(model, case.original, case.edited)) or case.edited


def is_simulated(case: EditedScene) -> bool:
    return case.react and _draws_an_answer(case.original, case.edited)


def placed_defenders(original: Scene, edited: Scene) -> list[int]:
    """The slots of the defenders who were moved by hand, and so stay where they were put."""
    return (5 + np.flatnonzero((spots_in(edited) != spots_in(original))[5:])).tolist()


def reaction(model: Model, original: Scene, edited: Scene) -> Scene | None:
    """`edited`, with the runs of the attackers who were moved, any pass, and the defense's answer to them.

    What was set by hand stays: the spot of a defender who was moved, and the motion of anyone steered.
    None where there is nothing to answer.
    """
    return reactions(model, [(original, edited)])[0]


def reactions(model: Model, pairs: Sequence[tuple[Scene, Scene]]) -> list[Scene | None]:
    """The `reaction` to each (original, edited), in one batch."""
    asked = {
        at: _Drags(*pair, spots_in(pair[1])[None]) for at, pair in enumerate(pairs) if _draws_an_answer(*pair)
    }
    if not asked:
        return [None] * len(pairs)
    real, altered = (
        Past.join([each.real for each in asked.values()]),
        Past.join([each.altered for each in asked.values()]),
    )
    pasts = answered(model, real, altered, np.arange(len(asked)), lambda: None)
    scenes = {at: drags.scene(pasts[[row]]) for row, (at, drags) in enumerate(asked.items())}
    return [scenes.get(at) for at in range(len(pairs))]


def reacted_scenes(
    model: Model, original: Scene, edited: Scene, spots: np.ndarray, pause: Callable[[], None] = lambda: None
) -> Scenes:
    """(n, 10) spots -> n scenes, each the `reaction` to `edited` with everyone moved to his spot.

    `pause` is called before each step of the network.
    """
    drags = _Drags(original, edited, spots)
    return drags.scenes(answered(model, drags.real, drags.altered, np.zeros(len(spots), np.int64), pause))


def with_room(spots: np.ndarray, least: np.ndarray) -> np.ndarray:
    """(n, 10) with each defender stepping back until he is `least` (n, 10, 10) feet from everyone."""
    before, spots = spots, spots.copy()
    for _ in range(_SPACING_ROUNDS):
        apart = spots[:, 5:, None] - spots[:, None]
        lacking = np.maximum(least[:, 5:] - np.abs(apart), 0) * (1 - np.eye(10)[5:])
        if not lacking.any():
            break
        steps = lacking * np.exp(1j * np.angle(apart)) * np.repeat([1, 0.5], 5)  # two defenders share it
        spots[:, 5:] = on_court(spots[:, 5:] + steps.sum(axis=2), before[:, 5:])
    return spots


def _draws_an_answer(original: Scene, edited: Scene) -> bool:
    """Whether an attacker was moved or given the ball. No other edit moves a defender."""
    return edited.handler != original.handler or bool((spots_in(edited) != spots_in(original))[:5].any())


class _Drags:
    """An edited scene with everyone at each row of (n, 10) `spots`: its pasts, and how they end."""

    def __init__(self, original: Scene, edited: Scene, spots: np.ndarray) -> None:
        self._original, self._edited, self._spots = original, edited, spots
        self._was, self._now, before = Scenes.of([original]), Scenes.of([edited]), spots_in(original)
        self._moves = spots - before
        self.real = Past.of(original, self._was, self._now)
        self.altered = self.real.with_runs(self._was, self._moves[:, :5])
        if edited.handler != original.handler:
            # Measured before any drag, so that the pass does not gain a beat as he is moved.
            feet = abs(before[edited.handler] - before[original.handler])
            self.altered = self.altered.with_pass(edited.handler, feet, edited.held_seconds)

    def scenes(self, pasts: Past) -> Scenes:
        """`pasts` are `altered`, with the defense's answer."""
        was, now, original, edited = self._was, self._now, self._original, self._edited
        ending, real = pasts.players[:, 0], self.real.players[:, 0]
        # Two who stood on top of each other part only as far as the attacker among them runs.
        parted = (
            np.abs(real[:, :, None] - real[:, None]) + (np.abs(self._moves) * (np.arange(10) < 5))[:, None]
        )
        spaced = with_room(ending, np.minimum(parted, SHOULDERS_FEET + ROUNDING_FEET))
        # Making room, or a hand, moves a defender's whole path, so that it gives him no speed.
        shift = np.where(self._moves != 0, self._spots, spaced) - ending
        changes = xy_of((pasts.players - self.real.players + shift[:, None])[:, : len(LAGS)])

        paths = [scenes.players - scenes.players[:, :1] for scenes in (was, now)]
        steered = ~np.isclose(paths[0], paths[1], atol=ROUNDING_FEET, equal_nan=True).all(axis=(0, 1, 3))
        players = np.where(steered[:, None], paths[1] + (was.players + changes)[:, :1], was.players + changes)
        many = placed(now, self._spots)
        if (
            edited.ball
            and original.ball
            and edited.handler == original.handler
            and not steered[edited.handler]
        ):
            many.ball[..., :2] = was.ball[..., :2] + xy_of((pasts.ball - self.real.ball)[:, : len(LAGS)])
        return replace_arrays(many, players=players.astype(np.float32))

    def scene(self, past: Past) -> Scene:
        """The one of `scenes`, in which whoever has not changed is exactly as he was."""
        after = self.scenes(past)
        changed = (np.abs(after.players - self._now.players) > ROUNDING_FEET / 10).any(axis=(0, 1, 3))
        answer = after.scene(0)
        versions = zip(ten_of(self._edited), ten_of(answer), changed, strict=True)
        ten = [new if differs else old for old, new, differs in versions]
        return replace(self._edited, offense=ten[:5], defense=ten[5:], ball=answer.ball)
