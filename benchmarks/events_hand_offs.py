"""Fit the weights of `qball.plays.events.hand_offs` to people's labels, for `benchmarks.events`."""

import numpy as np
import pandas as pd

from benchmarks.events_truth import same_exchange
from qball.game import Game, Plays
from qball.plays.events.floor import Floor
from qball.plays.events.hand_offs import close_exchanges
from qball.plays.events.tables import GameFrames

_KEYS = ["game_id", "game_clock", "player_id", "other_player_id"]
_RIDGE = 1.0  # on measures scaled to a standard deviation of 1
_NEWTON_STEPS = 20


def exchanges_of(game: Game, plays: Plays) -> pd.DataFrame:
    """A row for each close exchange: `_KEYS`, then its measures."""
    tracking = game.tracking
    given = GameFrames.of(tracking, plays.possession, plays.possessions)
    floor = Floor.of(*given.arrays(tracking, plays.handler))
    inside = np.minimum(given.frame, plays.possessions["end_frame"].to_numpy()[given.possession])
    exchanges, measures = close_exchanges(floor, plays.defenders[inside[floor.frame]])
    row = floor.frame[exchanges.frame]
    frame, side = given.frame[row], given.side[row]
    clock = tracking.game_clock[frame] - (floor.seconds[exchanges.frame] - tracking.time[frame])
    players = (tracking.player_ids[frame, side, slots] for slots in (exchanges.player, exchanges.other))
    return pd.DataFrame(dict(zip(_KEYS, (game.game_id, clock, *players), strict=True)) | measures)


def fit(exchanges: pd.DataFrame, labels: pd.DataFrame) -> pd.Series:
    """A logistic regression, by Newton's method, on the exchanges that have a label."""
    same = same_exchange(labels, exchanges)
    marked = same.any(axis=0)
    true = same[labels["is_hand_off"].to_numpy()].any(axis=0)[marked]
    measures = exchanges.drop(columns=_KEYS)
    x = measures.to_numpy(float)[marked]
    ridge, weights = np.diag(_RIDGE * x.var(axis=0)), np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve(
            x.T * chance * (1 - chance) @ x + ridge, x.T @ (chance - true) + ridge @ weights
        )
    return pd.Series(weights, measures.columns)


def found_with_game_left_out(exchanges: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """The exchanges that are hand-offs, each by a fit to the other games' labels."""
    found = []
    for game_id, own in exchanges.groupby("game_id"):
        weights = fit(exchanges, labels[labels["game_id"] != game_id])
        found.append(own[own[weights.index] @ weights > 0])
    return pd.concat(found)
