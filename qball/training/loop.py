"""What every fit shares: the data, the seed, progress, and a plain descent loop."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from qball.library.outcomes import Progress
from qball.models.features import Features
from qball.models.layers import CRITICS
from qball.models.networks import Networks
from qball.scene import Scenes
from qball.training.dataset import Dataset
from qball.training.traits import fold_of_game

MOST_ROWS = 400_000  # an epoch samples this many from a larger library, which bounds the training time
_CHUNK = 2048


@dataclass(frozen=True)
class Fitting:
    networks: Networks
    training: Dataset
    validation: Dataset
    random: np.random.Generator
    progress: Progress

    def features(self, scenes: Scenes, rows: np.ndarray) -> Features:
        """The features of training rows, with players' rates that leave each row's own game out."""
        return self.networks.features(scenes, fold_of_game(self.training.column("game")[rows]))

    def column(self, name: str, rows: np.ndarray) -> Tensor:
        """A column of these training rows."""
        return self.tensor(self.training.column(name)[rows])

    def next_action_loss(self, scores: Callable[[Features], Tensor], *flags: str) -> float:
        """The log loss of `scores` over the validation rows that have these flags."""
        scenes, taken = self.validation.scenes, self.validation.column("next_action")

        def loss(rows: np.ndarray) -> Tensor:
            return cross_entropy(scores(self.networks.features(scenes[rows])), self.tensor(taken[rows]))

        return mean_over(self.validation.where(*flags), loss)

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.networks.device)

    def resampled_games(self) -> Tensor:
        """(critics, games) how often each critic's resampling drew each training game."""
        games = len(self.training.game_ids)
        return self.tensor(self.random.multinomial(games, np.full(games, 1 / games), CRITICS)).float()


def chunks(rows: np.ndarray, size: int = _CHUNK) -> Iterator[np.ndarray]:
    for start in range(0, len(rows), size):
        yield rows[start : start + size]


@torch.no_grad()
def mean_over(rows: np.ndarray, loss: Callable[[np.ndarray], Tensor]) -> float:
    """The mean of a loss over `rows`, computed in chunks."""
    return sum(float(loss(chunk)) * len(chunk) for chunk in chunks(rows)) / max(len(rows), 1)


def decay_groups(module: nn.Module, rate: float, decay: float) -> list[dict[str, Any]]:
    """Optimiser groups in which only layers' weights decay, and not biases or structural parameters."""
    weights = [parameter for name, parameter in module.named_parameters() if "weight" in name]
    rest = [parameter for name, parameter in module.named_parameters() if "weight" not in name]
    return [
        {"params": weights, "lr": rate, "weight_decay": decay},
        {"params": rest, "lr": rate, "weight_decay": 0},
    ]


def annealed(share_done: float) -> float:
    """The learning rate's multiplier: a short warm-up, then half a cosine."""
    return min(1.0, 0.1 + share_done * 30) * (1 + math.cos(math.pi * min(share_done, 1.0))) / 2


def run_epochs(
    fitting: Fitting,
    title: str,
    module: nn.Module,
    optimiser: torch.optim.Optimizer,
    loss: Callable[[np.ndarray], Tensor],
    rows: np.ndarray,
    *,
    epochs: int,
    batch: int,
    validation_loss: Callable[[], float] | None = None,
    after_step: Callable[[], None] = lambda: None,
) -> float:
    """Minimise `loss` over batches of `rows`. Keeps the best later epoch, and returns its validation loss."""
    per_epoch = min(len(rows), MOST_ROWS)
    batch = min(batch, max(per_epoch // 8, 1))
    steps = max(epochs * math.ceil(per_epoch / batch), 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: annealed(step / steps))
    best, kept = math.inf, None
    for epoch in range(epochs):
        for chosen in chunks(fitting.random.permutation(rows)[:per_epoch], batch):
            optimiser.zero_grad()
            loss(chosen).backward()
            optimiser.step()
            schedule.step()
            with torch.no_grad():
                after_step()
            fitting.progress(schedule.last_epoch, steps, title)
        if validation_loss is not None and epoch >= epochs // 2 and (measured := validation_loss()) < best:
            best, kept = measured, copy.deepcopy(module.state_dict())
    if kept is not None:
        module.load_state_dict(kept)
    return best
