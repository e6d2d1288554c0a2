"""The labels of each frame: possession, handler, time held, next action and half court."""

import numpy as np

from qball import court
from qball.game import HOLD, HORIZON_SECONDS, NOBODY, PASSES, SHOOT
from qball.plays.actions import Action
from qball.plays.ball import Ball, run_seconds
from qball.plays.possessions import INBOUNDER_SECONDS, Possession
from qball.plays.touches import Touches

# Yue et al.: at least four players of each team across half court, for at least four seconds.
_HALF_COURT_PLAYERS, _HALF_COURT_SECONDS = 4, 4.0


def label_frames(
    ball: Ball, touches: Touches, turns: np.ndarray, possessions: list[Possession], actions: list[Action]
) -> dict[str, np.ndarray]:
    """The (n,) arrays of `Plays`, by name."""
    time = ball.tracking.time
    possession_of = np.full(len(time), NOBODY, np.int32)
    touch_of = np.full(len(time), NOBODY)
    for possession_id, possession in enumerate(possessions):
        rows = possession.touches
        span = slice(touches.first[rows[0]], touches.last[rows[-1]] + 1)
        possession_of[span] = np.where(ball.stopped[span], NOBODY, possession_id)
        for row in rows:
            touch_of[touches.first[row] : touches.last[row] + 1] = row
        for row in possession.inbounded:
            start = min(np.searchsorted(time, touches.released[row] - INBOUNDER_SECONDS), touches.last[row])
            possession_of[touches.first[row] : start] = NOBODY
            possession_of[start : touches.first[row + 1] + 1] = possession_id

    held = np.flatnonzero((touch_of != NOBODY) & (possession_of != NOBODY))
    touch = touch_of[held]
    handler = np.full(len(time), NOBODY, np.int8)
    handler[held] = touches.holder[touch] % 5
    held_seconds = np.zeros(len(time), np.float32)
    held_seconds[held] = time[held] - _first_catches(ball, touches, possessions)[touch]
    next_action = np.full(len(time), NOBODY, np.int8)
    soon = touches.released[touch] - time[held] <= HORIZON_SECONDS
    next_action[held] = np.where(soon, _outcomes(ball, touches, possessions, actions)[touch], HOLD)
    # A tip or a touch pass needs a frame, but one with the ball in the air shows no decision.
    edges = np.append(touches.first, touches.last)
    next_action[edges[~ball.in_hand(edges, np.tile(touches.holder, 2))]] = NOBODY
    return {
        "possession": possession_of,
        "handler": handler,
        "held_seconds": held_seconds,
        "next_action": next_action,
        "half_court": _half_court(ball, turns, possession_of, possessions),
    }


def _first_catches(ball: Ball, touches: Touches, possessions: list[Possession]) -> np.ndarray:
    """(touches,) when he got the ball. A fumble or a long dribble that he gathers again is no new catch."""
    caught = touches.caught.copy()
    for possession in possessions:
        for earlier, row in zip(possession.touches, possession.touches[1:], strict=False):
            if _gathers_again(ball, touches, earlier, row):
                caught[row] = caught[earlier]
    return caught


def _gathers_again(ball: Ball, touches: Touches, earlier: int, row: int) -> bool:
    unbroken = (
        not touches.cut_short[earlier] and touches.first[row] <= ball.stretch_last[touches.last[earlier]]
    )
    return bool(unbroken and touches.holder[row] == touches.holder[earlier])


def _outcomes(
    ball: Ball, touches: Touches, possessions: list[Possession], actions: list[Action]
) -> np.ndarray:
    """(touches,) the next action in each touch's last second; NOBODY where the tracking does not show it."""
    outcomes = np.full(len(touches), NOBODY)
    for possession in possessions:
        for earlier, row in zip(possession.touches, possession.touches[1:], strict=False):
            if _gathers_again(ball, touches, earlier, row):
                outcomes[earlier] = HOLD
    for action in reversed(actions):  # so that an intercepted pass is a pass, though a turnover follows
        if action.ending is not None:
            outcomes[action.touch] = SHOOT if action.ending.is_attempt else HOLD
        else:
            passer = touches.holder[action.touch] % 5
            outcomes[action.touch] = PASSES.start + action.receiver - (action.receiver > passer)
    return outcomes


def _half_court(
    ball: Ball, turns: np.ndarray, possession_of: np.ndarray, possessions: list[Possession]
) -> np.ndarray:
    """The four seconds may run on past the shot, so that the label says little of when it comes."""
    far = (ball.players.real > court.HALF_COURT).reshape(-1, 2, 5).view(np.uint8) @ np.ones(5, np.uint8)
    fewest, most = np.minimum(far[:, 0], far[:, 1]), np.maximum(far[:, 0], far[:, 1])
    end = np.select([fewest >= _HALF_COURT_PLAYERS, most <= 5 - _HALF_COURT_PLAYERS], [1, 0], NOBODY)
    settled = run_seconds(ball.tracking, end) + ball.step_seconds >= _HALF_COURT_SECONDS
    side = np.array([possession.side for possession in possessions] + [0])[possession_of]
    return (possession_of != NOBODY) & settled & (end == turns[np.arange(len(side)), side])
