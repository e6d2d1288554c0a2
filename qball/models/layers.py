"""Small building blocks that the networks share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor, nn

CRITICS = 5  # each is fitted to its own resampling of the games; their spread is the uncertainty


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Layers this small gain little from torch's threads, and run 15 times slower when another core is busy.

    NumPy's threads gain as little, and spin on every core between its products.
    One thread also makes a seeded fit the same on any number of cores.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        torch.set_num_threads(threads)


def mlp(*sizes: int, activation: type[nn.Module] = nn.SiLU) -> nn.Sequential:
    """Dense layers of these sizes, with no activation after the last."""
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), activation())]
    return nn.Sequential(*layers[:-1])


def per_attacker(*parts: Tensor) -> Tensor:
    """Join (b, 5, n) inputs with (b, n) ones that all five share."""
    return torch.cat([p if p.ndim == 3 else p[:, None].expand(-1, 5, -1) for p in parts], dim=-1)


def scaled_log_probability(scores: Tensor) -> Tensor:
    """(b, options) scores as inputs to another network, from -3 to 1."""
    return scores.log_softmax(dim=1).clamp(min=-8) / 2 + 1


class EnsembleLinear(nn.Module):
    """A dense layer for each of the `CRITICS`: ([critics,] n, rows) -> (critics, m, rows).

    Rows come last, because these layers are narrow, and torch is several times faster along a long axis.
    """

    def __init__(self, inputs: int, outputs: int, scale: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(CRITICS, outputs, inputs) * scale / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(CRITICS, outputs, 1))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, self.weight, inputs.expand(CRITICS, -1, -1))
