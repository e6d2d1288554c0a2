"""The labels of each frame: possession, handler, time held, next action and half court."""

from itertools import pairwise, zip_longest

import numpy as np

from qball import court
from qball.game import HOLD, HORIZON_SECONDS, NOBODY, PASSES, SHOOT
from qball.plays.actions import Action
from qball.plays.ball import Ball, run_seconds
from qball.plays.possessions import Possession
from qball.plays.throw_ins import INBOUNDER_SECONDS, ThrowIns
from qball.plays.touches import Touches

# Yue et al.: at least four players of each team across half court, for at least four seconds.
_HALF_COURT_PLAYERS, _HALF_COURT_SECONDS = 4, 4.0


def label_frames(
    ball: Ball,
    touches: Touches,
    throw_ins: ThrowIns,
    turns: np.ndarray,
    possessions: list[Possession],
    actions: list[Action],
) -> dict[str, np.ndarray]:
    """The (n,) arrays of `Plays`, by name."""
    time = ball.tracking.time
    possession_of = _possession_frames(ball, touches, throw_ins, possessions)
    touch_of = np.full(len(time), NOBODY)
    for possession in possessions:
        for row in possession.touches:
            touch_of[touches.first[row] : touches.last[row] + 1] = row

    held = np.flatnonzero((touch_of != NOBODY) & (possession_of != NOBODY))
    touch = touch_of[held]
    handler = np.full(len(time), NOBODY, np.int8)
    handler[held] = touches.holder[touch] % 5
    caught, released, outcomes = _holds(ball, touches, possessions, actions)
    held_seconds = np.zeros(len(time), np.float32)
    held_seconds[held] = time[held] - caught[touch]
    next_action = np.full(len(time), NOBODY, np.int8)
    next_action[held] = np.where(released[touch] - time[held] <= HORIZON_SECONDS, outcomes[touch], HOLD)
    # A tip or a touch pass is given a frame even if the ball is in the air. That frame shows no decision.
    edges = np.append(touches.first, touches.last)
    next_action[edges[~ball.in_hand(edges, np.tile(touches.holder, 2))]] = NOBODY
    next_action[ball.stopped] = NOBODY  # coarse files have no dead time, and labels must not depend on rate
    return {
        "possession": possession_of,
        "handler": handler,
        "held_seconds": held_seconds,
        "next_action": next_action,
        "half_court": _half_court(ball, turns, possession_of, possessions),
    }


def _possession_frames(
    ball: Ball, touches: Touches, throw_ins: ThrowIns, possessions: list[Possession]
) -> np.ndarray:
    """(n,) from the first touch to the last, less dead time. A throw-in is in play before the clock is."""
    time = ball.tracking.time
    possession_of = np.full(len(time), NOBODY, np.int32)
    inbounds = throw_ins.after_basket | throw_ins.after_whistle
    starts = np.where(throw_ins.unseen_passer == NOBODY, touches.first, throw_ins.resumed)
    for possession_id, possession in enumerate(possessions):
        rows = possession.touches
        span = slice(starts[rows[0]], touches.last[rows[-1]] + 1)
        possession_of[span] = np.where(ball.stopped[span], NOBODY, possession_id)
        for row, following in zip_longest(rows, rows[1:], fillvalue=rows[-1]):
            if inbounds[row]:
                wind_up = np.searchsorted(time, touches.released[row] - INBOUNDER_SECONDS)
                thrown = np.clip(wind_up, touches.first[row], touches.last[row])
                possession_of[touches.first[row] : thrown] = NOBODY
                possession_of[thrown : touches.last[following] + 1] = possession_id
    return possession_of


def _holds(
    ball: Ball, touches: Touches, possessions: list[Possession], actions: list[Action]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(touches,) each catch, release and outcome. Touches split by his own fumble share them."""
    caught, released, outcomes = touches.caught.copy(), touches.released.copy(), _outcomes(touches, actions)
    gathered = [
        (earlier, row)
        for possession in possessions
        for earlier, row in pairwise(possession.touches)
        if touches.holder[row] == touches.holder[earlier]
        and touches.first[row] <= ball.stretch_last[touches.last[earlier]]
        and not touches.cut_short[earlier]
        and outcomes[earlier] == NOBODY
    ]
    for earlier, row in gathered:
        caught[row] = caught[earlier]
    for earlier, row in reversed(gathered):
        released[earlier], outcomes[earlier] = released[row], outcomes[row]
    return caught, released, outcomes


def _outcomes(touches: Touches, actions: list[Action]) -> np.ndarray:
    """(touches,) the next action in each touch's last second; NOBODY where the tracking does not show it."""
    outcomes = np.full(len(touches), NOBODY)
    for action in reversed(actions):  # so that an intercepted pass is a pass, though a turnover follows
        if action.ending is not None:
            outcomes[action.touch] = SHOOT if action.ending.is_attempt else HOLD
        elif action.inbounder == NOBODY:
            passer = touches.holder[action.touch] % 5
            outcomes[action.touch] = PASSES.start + action.receiver - (action.receiver > passer)
    return outcomes


def _half_court(
    ball: Ball, turns: np.ndarray, possession_of: np.ndarray, possessions: list[Possession]
) -> np.ndarray:
    """(n,) half-court frames. The four seconds may run past the shot, so they do not reveal its timing."""
    far = (ball.players.real > court.HALF_COURT).reshape(-1, 2, 5).view(np.uint8) @ np.ones(5, np.uint8)
    fewest, most = np.minimum(far[:, 0], far[:, 1]), np.maximum(far[:, 0], far[:, 1])
    end = np.select([fewest >= _HALF_COURT_PLAYERS, most <= 5 - _HALF_COURT_PLAYERS], [1, 0], NOBODY)
    settled = run_seconds(ball.tracking, end) + ball.step_seconds >= _HALF_COURT_SECONDS
    side = np.array([possession.side for possession in possessions] + [0])[possession_of]
    return (possession_of != NOBODY) & settled & (end == turns[np.arange(len(side)), side])
