"""How near the network's defenders come to the real ones, given the offense's real routes."""

from typing import Any

import numpy as np

from qball import court
from qball.matchups import guarding_feet, guarding_spots, pairing_costs, pairings
from qball.models.movement import NOISE, MovementState, Routes
from qball.models.movement.stepping import Movement
from qball.scene import BEAT_SECONDS
from qball.training.metrics import bootstrap_games
from qball.training.movement_data import Beats

ROUTE_BEATS = 8
OPEN_FEET = 10.0
_MOST_STARTS = 6000  # enough to measure a hundredth of a foot or two
_CHASE_SHARE = 0.5  # of the way to his spot in each beat; the rule's best on validation games


def evaluate_movement(movement: Movement, beats: Beats) -> dict[str, Any]:
    """From half-court moments when someone has the ball and the possession has `ROUTE_BEATS` still to run.

    "transition" has the same for every other such moment. Each is empty where there are none.
    """
    usable = beats.is_scene & (beats.in_possession >= ROUTE_BEATS)
    figures = _measured(movement, beats, np.flatnonzero(usable & beats.half_court))
    return figures and figures | {
        "transition": _measured(movement, beats, np.flatnonzero(usable & ~beats.half_court))
    }


def _measured(movement: Movement, beats: Beats, starts: np.ndarray) -> dict[str, Any]:
    if not len(starts):
        return {}
    random = np.random.default_rng(0)
    starts = np.sort(random.permutation(starts)[:_MOST_STARTS])
    state, routes = beats.state(starts), beats.routes(starts, ROUTE_BEATS)
    real = court.spots_of(beats.players[starts[:, None] + np.arange(1, ROUTE_BEATS + 1)])
    noise = random.standard_normal((*real.shape, NOISE))
    defenses = {
        "constant_velocity": constant_velocity(state, routes),
        "rule": man_ball_rim_rule(state, routes),
        "network": court.spots_of(movement.rollout(state, routes)[:, :, 5:]),
        "sample": court.spots_of(movement.rollout(state, routes, noise=noise)[:, :, 5:]),
    }
    feet = {name: np.abs(spots - real[..., 5:]).mean(axis=2) for name, spots in defenses.items()}
    return {
        "starts": len(starts),
        "seconds": (np.arange(1, ROUTE_BEATS + 1) * BEAT_SECONDS).round(2).tolist(),
        "feet": {name: each.mean(axis=0).tolist() for name, each in feet.items()},
        "network_intervals": [
            bootstrap_games(beats.game[starts], lambda mean: mean, each)[1] for each in feet["network"].T
        ],
        "open_share": {
            name: open_share(real[..., :5], spots)
            for name, spots in {"real": real[..., 5:], **defenses}.items()
        },
    }


def open_share(attackers: np.ndarray, defenders: np.ndarray) -> float:
    """(..., 5) spots twice -> the share of attackers with no defender within `OPEN_FEET`."""
    return float((np.abs(attackers[..., None] - defenders[..., None, :]).min(axis=-1) > OPEN_FEET).mean())


def constant_velocity(state: MovementState, routes: Routes) -> np.ndarray:
    """(b, n, 5) spots: each defender repeats his last step."""
    now, before = court.spots_of(state.players[:, :2, 5:]).swapaxes(0, 1)
    beats = np.arange(1, routes.players.shape[1] + 1)
    return now[:, None] + np.nan_to_num(now - before)[:, None] * beats[:, None]


def man_ball_rim_rule(state: MovementState, routes: Routes) -> np.ndarray:
    """(b, n, 5) spots: each defender keeps his man, and chases the usual spot between him, ball and rim."""
    now, ball = court.spots_of(state.players[:, 0]), court.spots_of(state.ball[:, 0])
    men = pairings(5)[pairing_costs(guarding_feet(now[:, :5], now[:, 5:], ball).mT).argmin(axis=-1)]
    routed = np.take_along_axis(court.spots_of(routes.players), men[:, None], axis=2)
    chased = [now[:, 5:]]
    for spots in guarding_spots(routed, court.spots_of(routes.ball)[..., None]).swapaxes(0, 1):
        chased.append(chased[-1] + _CHASE_SHARE * (spots - chased[-1]))
    return np.stack(chased[1:], axis=1)
