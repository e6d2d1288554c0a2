"""Real scenes with routes drawn on them at random, for the drills. A spot is a complex number."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from qball import court
from qball.court import RIM_SPOT
from qball.matchups import defenders_of
from qball.models.movement import AHEAD, MovementState, Routes
from qball.scene import BEAT_SECONDS
from qball.training.movement_data import Beats

SECONDS = np.arange(1, 12 + AHEAD + 1) * BEAT_SECONDS
# Slots, once a scene is put in order. The partner is the screener, the receiver or the shooter.
HANDLER, PARTNER, GUARD, PARTNERS_MAN = 0, 1, 5, 6


class DrillScenes:
    """Real half-court moments with the ball outside, in the order of the slots above."""

    def __init__(self, beats: Beats, random: np.random.Generator) -> None:
        self.beats, self.random = beats, random
        rows = np.flatnonzero(beats.is_scene & beats.half_court)
        feet = court.rim_distance(beats.players[rows, beats.labelled_handler[rows]])
        self.rows = rows[(feet > 21) & (feet < 31)]

    def draw(self, count: int, unfit: Callable[[np.ndarray], np.ndarray]) -> tuple[MovementState, np.ndarray]:
        """A state and its (count, 10) spots. The partner is the least `unfit`, from (count, 5) attackers."""
        random = self.random
        state = self.beats.state(random.choice(self.rows, count))
        spots, index = court.spots_of(state.players[:, 0]), np.arange(count)[:, None]
        attackers = (np.arange(5) + state.handler[:, None]) % 5
        ranks = unfit(spots[index, attackers])
        ranks[:, 0] = -np.inf
        attackers = attackers[index, ranks.argsort(axis=1)]
        order = np.column_stack([attackers, defenders_of(spots)[index, attackers]])
        players, motion = (
            np.take_along_axis(state.players, order[:, None, :, None], axis=2),
            random.random(count),
        )
        players[motion < 0.4, 1:] = players[motion < 0.4, :1]
        players[motion > 0.6, 1:] = np.nan
        ids = state.player_ids[index, order] * (random.random((count, 1)) < 0.6)
        state = replace(
            state, players=players, ball=players[:, :, 0], player_ids=ids, handler=0 * state.handler
        )
        return state, spots[index, order]

    def standing(self, spots: np.ndarray) -> Routes:
        """The handler keeps the ball and nobody moves, though the three others are sometimes left free."""
        routes = Routes.free(len(spots), len(SECONDS))
        routes.players[:, :, :5], routes.handler[:] = court.xy_of(spots[:, None, :5]), HANDLER
        routes.players[self.random.random(len(spots)) < 0.25, :, 2:] = np.nan
        return routes

    def between(self, low: float, high: float, like: np.ndarray) -> np.ndarray:
        return self.random.uniform(low, high, like.shape)

    def near_rim(self, low: float, high: float, like: np.ndarray) -> np.ndarray:
        return RIM_SPOT + self.between(low, high, like) * np.exp(1j * self.between(-1.5, 1.5, like))


def _towards(start: np.ndarray, end: np.ndarray | complex) -> np.ndarray:
    return np.exp(1j * np.angle(end - start))


def drawn_route(corners: list[np.ndarray], start: np.ndarray, speed: np.ndarray) -> np.ndarray:
    """(count, beats, 2) through `corners`, kept on the floor, setting off after `start` seconds."""
    points = np.column_stack(corners)
    points = points.real.clip(1) + 1j * points.imag.clip(1, court.WIDTH - 1)
    feet = np.abs(np.diff(points, prepend=points[:, :1])).cumsum(axis=1)
    covered = (SECONDS - start[:, None]) * speed[:, None]
    return court.xy_of(np.array([np.interp(*each) for each in zip(covered, feet, points, strict=True)]))


def ball_screen(
    scenes: DrillScenes, count: int
) -> tuple[MovementState, Routes, MovementState, Routes, np.ndarray]:
    """The partner screens, then rolls, pops or stays; the same dribble without him; and when it is used."""
    state, spots = scenes.draw(count, lambda five: np.abs(five - five[:, :1]) * scenes.between(1, 2, five))
    handler, partner, between = (
        spots[:, HANDLER],
        spots[:, PARTNER],
        partial(scenes.between, like=spots[:, 0]),
    )
    inwards = _towards(handler, RIM_SPOT)
    across = inwards * 1j * np.sign(between(-1, 1))
    across[np.abs((handler + 10 * across).imag - court.RIM[1]) > 23] *= -1
    across[(handler + 10 * across).real < 2] *= -1
    screen = handler + between(2, 5) * inwards + between(1.5, 4) * across
    past = screen + between(1.5, 4) * across - between(1.5, 5) * inwards
    end = past + between(1, 10) * across + between(0, 16) * inwards

    # A third of the scenes start with the screen set, and its defender behind it.
    players, already = state.players.copy(), between(0, 1) < 0.3
    behind = screen + between(2.5, 6) * inwards * np.exp(1j * between(-0.5, 0.8) * (across / inwards).imag)
    for slot, spot in ((PARTNER, screen), (PARTNERS_MAN, behind)):
        players[already, :, slot] = court.xy_of(spot[already, None]) + 0 * players[already, :, slot]
    partner = np.where(already, screen, partner)
    arrives = np.minimum(np.abs(screen - partner) / between(8, 16), 2.2)
    starts, speed = np.maximum(arrives + between(-0.3, 0.7), 0), between(7, 15)
    passes_by = starts + np.abs(screen - handler) * 0.8 / speed

    alone = scenes.standing(spots)
    alone.players[:, :, HANDLER] = drawn_route([handler, past, end], starts, speed)
    screened = replace(alone, players=alone.players.copy())
    popped = screen - between(6, 12) * across - between(-2, 3) * inwards
    then = np.choose(
        scenes.random.choice(3, count, p=[0.5, 0.2, 0.3]), [scenes.near_rim(3, 10, screen), popped, screen]
    )
    coming = drawn_route([partner, screen], 0 * starts, np.abs(screen - partner) / np.maximum(arrives, 0.01))
    leaving = drawn_route([screen, then], passes_by + between(-0.1, 0.9), between(7, 17))
    screened.players[:, :, PARTNER] = np.where((arrives[:, None] > SECONDS)[..., None], coming, leaving)
    return replace(state, players=players), screened, state, alone, passes_by
