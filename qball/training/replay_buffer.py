"""Recorded play as transitions, and the replay buffer that serves them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qball.game import HORIZON_SECONDS
from qball.models.recipe import DISCOUNT_STEP_SECONDS, DISCOUNTS, Recipe
from qball.training.dataset import Dataset


@dataclass(frozen=True)
class Transitions:
    """The target for each of b rows is `reward + discount * Q(next)`. Past a terminal, `discount` is 0."""

    next_rows: np.ndarray  # (b,)
    reward: np.ndarray  # (b, 3) by DISCOUNTS
    discount: np.ndarray  # (b, 3)


class Episodes:
    """The rows that a recipe learns from. `rewards` (possessions, 3) is paid where each ends."""

    def __init__(self, data: Dataset, recipe: Recipe, rewards: np.ndarray) -> None:
        rows = data.where("on_beat", "known")
        self.rows = rows[data.column("duration")[rows] >= recipe.shortest_episode_seconds]
        self.games = data.column("game")[self.rows]
        self._rewards = rewards
        self._seconds, self._possession = data.column("seconds"), data.column("possession")
        self._row_seconds = self._seconds[self.rows]
        self._shoots = data.column("shoots")
        # A shot is paid when it becomes the next action, so that its value is its reward, undiscounted.
        self._paid_at = data.column("end_seconds") - data.column("has_outcome") * HORIZON_SECONDS
        self._waits = np.where(data.column("passes"), data.column("to_release"), HORIZON_SECONDS)
        if not recipe.lookahead_seconds:
            self._waits = np.full(len(data), DISCOUNT_STEP_SECONDS)

    def after(self, rows: np.ndarray, lookahead_seconds: np.ndarray | float) -> Transitions:
        """From each row to the first after its action and the lookahead, or to the episode's end."""
        now = self._seconds[rows]
        found = np.searchsorted(self._row_seconds, now + self._waits[rows] + lookahead_seconds, side="right")
        following = self.rows[np.minimum(found, len(self.rows) - 1)]
        goes_on = (found < len(self.rows)) & (self._possession[following] == self._possession[rows])
        goes_on &= ~self._shoots[rows]
        elapsed = np.maximum(np.where(goes_on, self._seconds[following], self._paid_at[rows]) - now, 0)
        discount = np.power(DISCOUNTS, (elapsed * ~self._shoots[rows])[:, None] / DISCOUNT_STEP_SECONDS)
        return Transitions(
            next_rows=np.where(goes_on, following, rows),
            reward=(discount * self._rewards[self._possession[rows]] * ~goes_on[:, None]).astype(np.float32),
            discount=(discount * goes_on[:, None]).astype(np.float32),
        )


class ReplayBuffer:
    """The newest `capacity` rows of the games added to it."""

    def __init__(self, capacity: int, random: np.random.Generator) -> None:
        self._capacity, self._random = capacity, random
        self.rows = np.empty(0, np.int64)

    def add(self, rows: np.ndarray) -> None:
        self.rows = np.concatenate([self.rows, rows])[-self._capacity :]

    def sample(self, count: int) -> np.ndarray:
        return self._random.choice(self.rows, count)

    def epoch(self, episodes: Episodes, batch: int, batches: int) -> Iterator[np.ndarray]:
        """Add every game, in random order, drawing `batches` batches evenly along the way."""
        games = np.split(episodes.rows, np.flatnonzero(np.diff(episodes.games)) + 1)
        drawn = 0
        for played, game in enumerate(self._random.permutation(len(games)), 1):
            self.add(games[game])
            while drawn < batches * played // len(games):
                drawn += 1
                yield self.sample(batch)
