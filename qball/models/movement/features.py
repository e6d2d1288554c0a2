"""The movement network's inputs: a token for each player, and a few numbers for each pair.

Nothing here depends on the order of teammates, and everything is continuous in the players' positions,
so that a drag moves the defense smoothly. A spot is a complex number, in feet.
"""

from dataclasses import dataclass

import numpy as np

from qball.arrays import Batch
from qball.court import ARC_RADIUS, RIM_SPOT
from qball.game import NOBODY
from qball.matchups import guarding_spots, pairings
from qball.models.movement import (
    AHEAD,
    COVERAGES,
    HISTORY,
    REACH_FEET,
    UNDECIDED,
    MovementState,
    Routes,
)
from qball.models.roster import TRAITS, Roster

STEP_FEET = 4.0  # the unit of a step, in the inputs and the outputs
TOKEN_SIZE = 131
_NOW = HISTORY - 1  # along a track, which runs from the oldest beat to the furthest fixed one
_TRAITS = [
    TRAITS.index(name) for name in ("height", "weight", "guard", "three_share", "makes_threes", "shoots")
]
# (120, 25): for each way to match five with five, which defender has which attacker.
_PAIRINGS = np.eye(5, dtype=np.float32)[pairings(5)].reshape(120, 25)
_MATCHUP_MEMORY = np.array([0.1, 0.15, 0.25, 0.5], np.float32)  # the weight of each beat, oldest first
_MATCHUP_FEET = 1.5  # a pairing this much worse in all is e times less likely
_CROWD_FEET = 4.0  # how near another player must be to get in the way
_ATTACKS = (np.arange(10) < 5).astype(np.float32)
_OPPONENTS = (_ATTACKS[:, None] != _ATTACKS).astype(np.float32)
_TEAMMATES = 1 - _OPPONENTS - np.eye(10, dtype=np.float32)
_SETTLED_STEPS = 3.0  # an estimate is about as unsure as it will get after this many steps


@dataclass(frozen=True)
class MovementFeatures(Batch):
    tokens: np.ndarray  # (b, 10, n)
    pairs: np.ndarray  # (b, 10, 10, 3): the chance that two guard each other; their nearness; their distance
    handler: np.ndarray  # (b, 10) 1 for whoever has the ball, or is about to, at the end of the step
    free: np.ndarray  # (b, 10) 1 for each player whose step is not fixed


def movement_features(
    state: MovementState, routes: Routes, roster: Roster, coverage: np.ndarray, estimated: bool
) -> MovementFeatures:
    """`coverage` (b,) indexes `COVERAGES`, or is NOBODY.

    `estimated` says that the steps so far were best estimates, which are smoother than real ones.
    """
    track, known = _tracks(state, routes)
    ball, has_ball, ball_state = _ball_track(state, routes, track)
    now, soon = track[..., _NOW, None], track[..., _NOW + 1, None]
    steps = _real(np.diff(track) * (1 / STEP_FEET))
    traits = roster.traits[0][:, _TRAITS][roster.player_rows(state.player_ids)]
    from_rim = track[..., _NOW : _NOW + 2] - RIM_SPOT
    to_ball = ball[:, None, _NOW - 1 :] - now
    rim_feet, ball_feet = np.abs(from_rim), np.abs(ball[:, None, _NOW : _NOW + 2] - from_rim - RIM_SPOT)
    # What a player's man sees of him.
    shown = np.concatenate(
        [
            _real(from_rim[..., :1] * (1 / 16)),
            steps,
            known[..., _NOW + 1 :],
            has_ball,
            traits,
            np.tanh((rim_feet[..., 1:] - ARC_RADIUS) * 0.25),
            np.exp(rim_feet[..., 1:] * -0.125),
            np.exp(ball_feet * -0.125),
        ],
        axis=-1,
    )

    matchups, feet = _matchups(track, ball), np.abs(now - now.mT)
    to_man = _complex(matchups @ _real(track[..., _NOW - 1 :])) - now
    to_post = guarding_spots(to_man[..., 1:] + now, ball[:, None, _NOW:]) - now
    man_feet = np.abs(to_man[..., 1:2])
    crowding = np.exp(np.square(np.minimum(feet * (1 / _CROWD_FEET), 6)) * -0.5)
    vectors = [
        _squashed(to_man, 8),
        _squashed(to_post, 8),
        _squashed(to_ball, 12),
        _squashed(to_man[..., 1:2], 1.5),
        _squashed(to_ball[..., 2:3], 3),
        _squashed(from_rim[..., :1], 3),
    ]

    clock = np.nan_to_num(state.shot_clock, nan=24)
    doubt = 1 - np.exp(-state.steps / _SETTLED_STEPS) if estimated else np.zeros(len(state))
    situation = np.column_stack(
        [clock / 12 - 1, np.exp(-clock / 4), doubt, ball_state, coverage[:, None] == range(len(COVERAGES))]
    )
    tokens = [
        shown,
        matchups @ shown,
        _real(np.concatenate(vectors, axis=-1)),
        _crowd(crowding * (_OPPONENTS - matchups), now, soon, steps),
        _crowd(crowding * _TEAMMATES, now, soon, steps),
        known[..., :_NOW],
        np.exp(man_feet * -0.25),
        rim_feet[..., :1] * (1 / 16) - 1,
        np.broadcast_to(_ATTACKS[:, None] * 2 - 1, (len(state), 10, 1)),
        np.broadcast_to(situation.astype(np.float32)[:, None], (len(state), 10, situation.shape[1])),
    ]
    pairs = np.stack([matchups, crowding, feet * (1 / 16)], axis=-1)
    return MovementFeatures(
        np.concatenate(tokens, axis=-1, dtype=np.float32), pairs, has_ball[..., 1], 1 - known[..., HISTORY]
    )


def _tracks(state: MovementState, routes: Routes) -> tuple[np.ndarray, np.ndarray]:
    """(b, 10, HISTORY + AHEAD) each player's spots, and which are known. Where one is not, he stands."""
    track = np.full((len(state), 10, HISTORY + AHEAD), np.nan, np.complex64)
    track[..., :HISTORY] = _complex(state.players)[:, ::-1, :, 0].mT
    fixed = _complex(routes.players[:, :AHEAD, :5])[..., 0].mT
    track[:, :5, HISTORY : HISTORY + fixed.shape[-1]] = fixed
    known = ~np.isnan(track)
    for beat in (*range(_NOW - 1, -1, -1), *range(HISTORY, HISTORY + AHEAD)):
        nearer = beat + 1 if beat < _NOW else beat - 1
        np.copyto(track[..., beat], track[..., nearer], where=~known[..., beat])
    return track, known.astype(np.float32)


def _ball_track(state: MovementState, routes: Routes, track: np.ndarray) -> tuple[np.ndarray, ...]:
    """Its spots (b, HISTORY + AHEAD), who has it (b, 10, 1 + AHEAD), and flags of its state (b, n).

    A held ball counts as being at its handler's spot, so that a drawn ball looks like a recorded one.
    """
    beats = min(routes.handler.shape[1], AHEAD)
    handlers = np.full((len(state), 1 + AHEAD), UNDECIDED)
    handlers[:, 0], handlers[:, 1 : 1 + beats] = state.handler, routes.handler[:, :beats]
    undecided = handlers == UNDECIDED
    for beat in range(1, 1 + AHEAD):
        np.copyto(handlers[:, beat], handlers[:, beat - 1], where=undecided[:, beat])

    ball = np.full((len(state), HISTORY + AHEAD), np.nan, np.complex64)
    ball[:, :HISTORY] = _complex(state.ball)[:, ::-1, 0]
    ball[:, HISTORY : HISTORY + beats] = _complex(routes.ball[:, :beats, :2])[..., 0]
    carriers = handlers[:, np.maximum(np.arange(-_NOW, AHEAD + 1), 0)]
    hands = track[np.arange(len(state))[:, None], carriers, np.arange(HISTORY + AHEAD)]
    hands[carriers < 0] = RIM_SPOT
    away = np.nan_to_num(ball - hands)
    flying = np.clip(np.abs(away) / REACH_FEET - 1, 0, 1)
    ball = hands + away * flying
    has_ball = (handlers[:, None] == np.arange(10)[:, None]).astype(np.float32)
    return ball, has_ball, np.column_stack([flying[:, _NOW : _NOW + 2], handlers == NOBODY, undecided[:, 1:]])


def _matchups(track: np.ndarray, ball: np.ndarray) -> np.ndarray:
    """(b, 10, 10) symmetric: each pairing of the teams counts by how well it explains the last beats."""
    posts = guarding_spots(track[:, :5, :HISTORY], ball[:, None, :HISTORY])
    feet = np.abs(track[:, 5:, None, :HISTORY] - posts[:, None]).reshape(-1, HISTORY) @ _MATCHUP_MEMORY
    costs = feet.reshape(-1, 25) @ _PAIRINGS.T
    # The floor keeps the weights clear of subnormal numbers, which are very slow.
    weights = np.exp(np.maximum((costs.min(axis=1, keepdims=True) - costs) * (1 / _MATCHUP_FEET), -20))
    guards = (weights @ _PAIRINGS / weights.sum(axis=1, keepdims=True)).reshape(-1, 5, 5)
    matchups = np.zeros((len(track), 10, 10), np.float32)
    matchups[:, 5:, :5], matchups[:, :5, 5:] = guards, guards.mT
    return matchups


def _crowd(weights: np.ndarray, now: np.ndarray, soon: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """(b, 10, 7) who is in the way, by `weights` (b, 10, 10): how many, where, and how they move."""
    spots = _real(np.concatenate([now, soon], axis=-1) * (1 / _CROWD_FEET))
    count = weights.sum(axis=-1, keepdims=True)
    around = weights @ spots - count * np.tile(spots[..., :2], 2)
    return np.concatenate([count, around, weights @ steps[..., 2 * _NOW - 2 : 2 * _NOW]], axis=-1)


def _squashed(vectors: np.ndarray, feet: float) -> np.ndarray:
    """In units of about `feet` while they are short, and never longer than 2."""
    return vectors * (2 / (np.abs(vectors) + feet))


def _complex(xy: np.ndarray) -> np.ndarray:
    """(..., 2n) -> (..., n)"""
    return np.ascontiguousarray(xy, np.float32).view(np.complex64)


def _real(spots: np.ndarray) -> np.ndarray:
    """(..., n) -> (..., 2n)"""
    return np.ascontiguousarray(spots, np.complex64).view(np.float32)
