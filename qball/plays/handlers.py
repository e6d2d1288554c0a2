"""Who holds the ball in each frame: a Viterbi path through the states "one of the ten, or nobody".

Costs are per second, so the same numbers serve every frame rate.
"""

import numpy as np

from qball.arrays import latest, runs, soonest
from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, HITS_RIM_FEET, REACH_HEIGHT, Ball, dot
from qball.plays.quick_touches import add_quick_touches

# What a second of holding costs, against a second of loose ball.
_LOOSE_COST = 1.0
_CLOSE_FEET, _COST_PER_FOOT = 1.0, 0.42  # equals the loose cost at 3.4 ft, a wide dribble
_COST_PER_FOOT_TOO_HIGH = 1.5
_DRIBBLE_SPEED, _COST_PER_SPEED = 9.0, 0.15  # ft/s past the player; a pass going by is twice that
_SPEED_SECONDS = 0.12
# A ball that is falling from the rim is not the dunker's any more.
_NET_FEET, _NET_HEIGHT, _NET_SECONDS, _NET_COST = 2.5, 5.5, 0.6, 3.0
_REACH_SECONDS = 0.12  # a thrown ball is out of reach this soon
_WIDE_FEET, _WIDE_SECONDS = 6.0, 1.6  # a ball that stays this near and comes back this soon was never lost
_WORST_COST = 4.0  # a cap, as one tracking error must not break a dribble
# What a change of state costs. A change of team costs most, so that a close defender is not given the ball.
_CATCH_COST = 0.04
_HAND_OFF_COST = 0.14
_TEAM_COST = 0.3

# Overlapping chunks are decoded in parallel to keep the loop short. Their paths agree within the margin.
_CHUNK_SECONDS, _MARGIN_SECONDS = 16.0, 4.0

# States 0 to 9 are holders; 10 and 11 are a loose ball that HOME or AWAY had last.
_SIDE = np.array([0] * 5 + [1] * 5 + [0, 1])
_HELD = np.arange(12) < 10


def find_holders(ball: Ball) -> np.ndarray:
    """(n,) int8 holder of each frame, or NOBODY. A dribble is held; a ball that has left the hand is not."""
    path = _cheapest_path(ball, _state_costs(ball))
    holders = _trimmed(ball, np.where(_HELD[path], path, NOBODY).astype(np.int8))
    _extend_to_reach(ball, holders)
    _join_dribbles(ball, holders)
    add_quick_touches(ball, holders)
    return holders


def _state_costs(ball: Ball) -> np.ndarray:
    """(n, 12) cost of spending each frame in each state."""
    frames, time = np.arange(len(ball.spot)), ball.tracking.time
    span = ball.frames_in(_SPEED_SECONDS)
    before, after = ball.shifted(frames, -span), ball.shifted(frames, span)
    offset = ball.spot[:, None] - ball.players
    # The speed at which the ball flies past him. It is low for a catch or a touch pass, where the ball turns.
    through = np.sqrt(np.maximum(dot(offset - offset[before], offset[after] - offset), 0))
    through /= np.maximum((time[after] - time[before]) / 2, 0.01).astype(np.float32)[:, None]

    left_rim = latest(ball.rim_miss < HITS_RIM_FEET)[ball.shifted(frames, -1)]
    in_net = (left_rim >= ball.stretch_first) & (time - time[left_rim] < _NET_SECONDS)
    in_net &= (np.abs(ball.from_rim) < _NET_FEET) & (ball.height > _NET_HEIGHT)
    in_net &= ball.height < ball.height[before]
    too_high = _COST_PER_FOOT_TOO_HIGH * np.maximum(ball.height - REACH_HEIGHT, 0)
    holding = _COST_PER_FOOT * np.maximum(ball.distance - _CLOSE_FEET, 0)
    holding += _COST_PER_SPEED * np.maximum(through - _DRIBBLE_SPEED, 0)
    holding += (too_high + np.float32(_NET_COST) * in_net)[:, None]

    costs = np.full((len(frames), 12), _LOOSE_COST, np.float32)
    costs[:, :10] = np.minimum(holding, _WORST_COST)
    return costs * np.float32(ball.step_seconds)


def _change_costs() -> np.ndarray:
    """(from, to) cost of each change of state."""
    costs = np.where(_HELD[:, None] & _HELD, _HAND_OFF_COST, _CATCH_COST)
    costs += _TEAM_COST * (_SIDE[:, None] != _SIDE)
    np.fill_diagonal(costs, 0)
    return costs.astype(np.float32)


def _cheapest_path(ball: Ball, costs: np.ndarray) -> np.ndarray:
    """(n,) states, by Viterbi's algorithm."""
    n, change = len(costs), _change_costs()
    length, margin = ball.frames_in(_CHUNK_SECONDS), ball.frames_in(_MARGIN_SECONDS)
    frames = np.clip(np.arange(-margin, length + margin)[:, None] + np.arange(0, n, length), 0, n - 1)
    total = np.ascontiguousarray(costs[frames].transpose(0, 2, 1))  # (steps, states, chunks)
    joined = (ball.stretch_first[frames] != frames).astype(np.float32)  # a new stretch starts afresh

    for step in range(1, len(frames)):
        total[step] += (total[step - 1][:, None] + change[:, :, None]).min(axis=0) * joined[step]
    path = np.empty(frames.shape, np.intp)
    path[-1] = total[-1].argmin(axis=0)
    for step in range(len(frames) - 1, margin, -1):
        path[step - 1] = (total[step - 1] + change[:, path[step]] * joined[step]).argmin(axis=0)
    return path[margin : margin + length].T.ravel()[:n]


def _extend_to_reach(ball: Ball, holders: np.ndarray) -> None:
    """Extend each touch while the ball is within reach, so that fine and coarse tracking agree."""
    for _ in range(round(_REACH_SECONDS / ball.step_seconds)):
        for way in (1, -1):
            held = np.flatnonzero((holders != NOBODY) & (np.roll(holders, -way) == NOBODY))
            beside = ball.shifted(held, way)
            reached = ball.in_hand(beside, holders[held])
            holders[beside[reached]] = holders[held[reached]]


def _join_dribbles(ball: Ball, holders: np.ndarray) -> None:
    """Fill the gap in a touch where a dribble is pushed well ahead, or the cameras misplace the ball."""
    first, last = runs(holders, ball.tracking.stretch)
    before, after = ball.shifted(first, -1), ball.shifted(last, 1)
    dribbler = np.repeat(holders[before], last - first + 1)
    near = (ball.distance[np.arange(len(holders)), dribbler] < _WIDE_FEET) & (ball.height <= REACH_HEIGHT)
    near &= ball.rim_miss[ball.shifted(np.arange(len(holders)), -1)] > AT_RIM_FEET
    brief = ball.tracking.time[after] - ball.tracking.time[before] < _WIDE_SECONDS
    same = (holders[first] == NOBODY) & (holders[before] == holders[after])
    joined = np.repeat(same & brief & np.logical_and.reduceat(near, first), last - first + 1)
    holders[joined] = dribbler[joined]


def _trimmed(ball: Ball, holders: np.ndarray) -> np.ndarray:
    """Cut each touch to its first and last frames within reach."""
    frames = np.arange(len(holders))
    first, last = runs(holders, ball.tracking.stretch)
    lengths = last - first + 1
    distance = ball.distance[frames, holders]
    in_hand = ball.in_hand(frames, holders)
    # A push ahead on the run may have no frame within reach. Its closest frame is used instead.
    never = np.repeat(~np.logical_or.reduceat(in_hand, first), lengths)
    in_hand |= never & (distance == np.repeat(np.minimum.reduceat(distance, first), lengths))
    between = (latest(in_hand) >= np.repeat(first, lengths)) & (soonest(in_hand) <= np.repeat(last, lengths))
    return np.where(between, holders, np.int8(NOBODY))
