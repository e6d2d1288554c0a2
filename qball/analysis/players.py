"""Players as the factor model sees them: where each shoots and catches, and who is like whom."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from qball.analysis import surfaces
from qball.analysis.factors import named_in_order, on_court, times
from qball.analysis.wording import counted
from qball.errors import InputError
from qball.models.card import PlayerRecord
from qball.models.model import Model

Habit = Literal["shooting", "receiving"]
HABITS: tuple[Habit, ...] = ("shooting", "receiving")
LEAGUE = 0  # the id, and the row, of the league-average player
# With fewer, a player's factors are mostly the prior for his build, and he is left off lists of players.
ENOUGH = {"shooting": 30, "receiving": 80}  # shots, catches
_LEADERS = 5
# A factor belongs to a position that has this share of its first so many players.
_MOSTLY, _TYPICAL_OF = 0.65, 15
_POSITIONS = {"centres": {"C"}, "guards": {"G"}, "forwards": {"F"}, "forwards and centres": {"F", "C"}}
_NOTABLE_LOG_ODDS = 0.15  # a smaller gap between two players goes unsaid


@dataclass(frozen=True)
class PlayerFactor:
    name: str
    reading: str
    spots: np.ndarray  # map of L or M
    leaders: list[tuple[PlayerRecord, float]]  # most first, with log-odds over the league's at its peak


class Tendencies:
    """One habit of every player that a model knows: B and L for shooting, P and M for receiving."""

    def __init__(self, model: Model, habit: Habit) -> None:
        tables = model.factor_maps(habit)
        spots = on_court(tables.spots)
        order, names = zip(*named_in_order(spots), strict=True)
        peaks = spots.max(axis=(1, 2))
        self.habit, self.names, self.players = habit, list(names), model.card.players
        self.spots = np.stack([surfaces.shares(spots[k]) for k in order])  # (factors, X, Y), peaking at 1
        self.loadings = (tables.first * peaks[:, None])[list(order)].T  # (players, factors) peak log-odds
        self._rows = {player.player_id: row for row, player in enumerate(self.players)}

    def row(self, player_id: int) -> int:
        if player_id not in self._rows:
            raise InputError(f"The model knows no player {player_id}.")
        return self._rows[player_id]

    @cached_property
    def well_known(self) -> np.ndarray:
        """(players,) who has enough data. A model of few games lists its better-known half instead."""
        counts = np.array([p.shots if self.habit == "shooting" else p.catches for p in self.players])
        counts[LEAGUE] = 0
        return counts >= min(ENOUGH[self.habit], np.median(counts[counts > 0]) if counts.any() else 1)

    def surface(self, player_id: int) -> np.ndarray:
        """His own map: what each spot adds to his log-odds."""
        return np.tensordot(self.loadings[self.row(player_id)], self.spots, axes=1)

    def mix(self, player_id: int) -> np.ndarray:
        """(factors,) his log-odds over the league's, where each factor is hottest."""
        return self.loadings[self.row(player_id)] - self.loadings[LEAGUE]

    def distances(self, player_id: int) -> np.ndarray:
        """(players,) the mean squared gap between his map and each player's."""
        flat = self.spots.reshape(len(self.spots), -1)
        gaps = self.loadings - self.loadings[self.row(player_id)]
        return ((gaps @ (flat @ flat.T / flat.shape[1])) * gaps).sum(axis=1)

    def factors(self) -> list[PlayerFactor]:
        """Figures 5 and 6."""
        rows, factors = np.flatnonzero(self.well_known), []
        for name, spots, loading in zip(self.names, self.spots, self.loadings.T, strict=True):
            top = rows[np.argsort(-loading[rows], kind="stable")]
            ranked = [(self.players[row], float(loading[row] - loading[LEAGUE])) for row in top]
            factors.append(PlayerFactor(name, self._who_leads(ranked), spots, ranked[:_LEADERS]))
        return factors

    def _who_leads(self, ranked: list[tuple[PlayerRecord, float]]) -> str:
        if not ranked:
            return "No player has enough data to rank."
        typical = [set(player.position) for player, _ in ranked[:_TYPICAL_OF]]
        share = {
            who: np.mean([bool(each & letters) for each in typical]) for who, letters in _POSITIONS.items()
        }
        who = next((f"Mostly {who}" for who in share if share[who] >= _MOSTLY), "All positions")
        return f"{who}, led by {ranked[0][0].name} at {times(ranked[0][1])} the usual odds."

    def reading(self, player_id: int, other_id: int = LEAGUE) -> str:
        """Where he differs most from another player, or from the league."""
        gap = self.surface(player_id) - self.surface(other_id)
        verb = "shoots" if self.habit == "shooting" else "gets the ball"
        who = "Beside the league, he" if other_id == LEAGUE else self.players[self.row(player_id)].name
        parts = [
            f"{word} at the {surfaces.where(np.maximum(sign * gap, 0), 1)}"
            for word, sign in (("more", 1), ("less", -1))
            if (sign * gap).max() > _NOTABLE_LOG_ODDS
        ]
        return f"{who} {verb} {' and '.join(parts) or 'in much the same places'}."


def most_like(habits: list[Tendencies], player_id: int, count: int = 5) -> list[PlayerRecord]:
    """The well-known players whose maps are nearest to his, nearest first."""
    distance = sum(habit.distances(player_id) for habit in habits)
    eligible = np.all([habit.well_known for habit in habits], axis=0)
    eligible[habits[0].row(player_id)] = False
    return [habits[0].players[row] for row in np.argsort(distance, kind="stable") if eligible[row]][:count]


def evidence(player: PlayerRecord) -> str:
    """How much data stands behind a player's maps."""
    if not player.games:
        return "Not in the training games: these maps are a guess from his position and size"
    shots, catches = counted(player.shots, "shot"), counted(player.catches, "catch", "es")
    minutes, games = counted(round(player.seconds_with_ball / 60), "minute"), counted(player.games, "game")
    counts = f"{shots}, {catches} and {minutes} with the ball in {games}"
    thin = player.shots < ENOUGH["shooting"] or player.catches < ENOUGH["receiving"]
    return f"Only {counts}, so his maps lean on his position and size" if thin else f"From {counts}"
