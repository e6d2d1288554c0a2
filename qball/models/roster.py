"""The players and teams that a model knows, and each player's traits: size, position and rates."""

import numpy as np

ATTRIBUTES = ("height", "weight", "guard", "forward", "centre")
# Each is the log-odds of a rate, shrunk towards a prior, less the league's: 0 is average.
RATES = (
    "three_share",
    "dunk_share",
    "draws_fouls",
    "turns_over",
    "assists",
    "shoots",
    "passes",
    "receives",
    "makes_threes",
    "makes_jumpers",
    "makes_at_rim",
)
TRAITS = (*ATTRIBUTES, *RATES, "free_throw_rate")


class Roster:
    """Row 0 is the league-average player or team, and stands in for every unknown id.

    `traits` is (folds, players, TRAITS). Fold 0 counts every training game and is the one served. Training
    adds folds that each leave some games out, so that no shot is predicted from a rate that includes it.
    """

    def __init__(self, player_ids: np.ndarray, team_ids: np.ndarray, traits: np.ndarray) -> None:
        self.player_ids = player_ids
        self.team_ids = team_ids
        self.traits = traits

    def player_rows(self, ids: np.ndarray) -> np.ndarray:
        return rows_of(self.player_ids, ids)

    def team_rows(self, ids: np.ndarray) -> np.ndarray:
        return rows_of(self.team_ids, ids)

    def free_throw_rate(self, ids: np.ndarray) -> np.ndarray:
        return self.traits[0, self.player_rows(ids), TRAITS.index("free_throw_rate")]


def rows_of(known: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Each id's place in the sorted array `known`, or 0."""
    rows = np.minimum(np.searchsorted(known, ids), len(known) - 1)
    return np.where(known[rows] == ids, rows, 0)
