"""Tables over the court, or over a distance or a time, read with interpolation so that a drag is smooth."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample


@dataclass(frozen=True)
class Grid:
    """Evenly spaced knots along two axes. A table on it is (channels, *shape); a line has shape (n, 1)."""

    start: tuple[float, float]
    step: float
    shape: tuple[int, int]
    fades: bool = False  # past the edge a table fades to 0, rather than keeping its last value

    @classmethod
    def line(cls, step: float, stop: float) -> Grid:
        return cls((0.0, 0.0), step, (round(stop / step) + 1, 1))

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def axis(self, index: int) -> np.ndarray:
        return self.start[index] + self.step * np.arange(self.shape[index])

    def knots(self) -> np.ndarray:
        """(*shape,) complex."""
        return (self.axis(0)[:, None] + 1j * self.axis(1)).astype(np.complex64)

    def coarser(self) -> Grid:
        """Every other knot."""
        return Grid(self.start, self.step * 2, (self.shape[0] // 2 + 1, self.shape[1] // 2 + 1), self.fades)

    @cached_property
    def _scale(self) -> np.ndarray:
        return 2 / (self.step * np.maximum(np.array(self.shape) - 1, 1))

    def read(self, table: Tensor, points: np.ndarray) -> Tensor:
        """The table at complex `points` (real ones on a line): (channels, *points.shape)."""
        where = np.empty((1, 1, points.size, 2), np.float32)
        where[..., 1] = (points.real.ravel() - self.start[0]) * self._scale[0] - 1
        where[..., 0] = (points.imag.ravel() - self.start[1]) * self._scale[1] - 1
        edge = "zeros" if self.fades else "border"
        sampled = grid_sample(
            table[None], torch.as_tensor(where, device=table.device), padding_mode=edge, align_corners=True
        )
        return sampled.reshape(len(table), *points.shape)

    def nearest(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The flat index of each point's nearest knot, and whether a table applies there."""
        first = np.rint((points.real - self.start[0]) / self.step).astype(np.int64)
        second = np.rint((points.imag - self.start[1]) / self.step).astype(np.int64)
        row, column = first.clip(0, self.shape[0] - 1), second.clip(0, self.shape[1] - 1)
        return row * self.shape[1] + column, (row == first) & (column == second) | (not self.fades)

    def roughness(self, table: Tensor, bandwidth: float) -> Tensor:
        """Equation 12: the sum over pairs of knots of k(l, l') |T_l - T_l'|^2, with an RBF kernel k.

        `bandwidth` is the kernel's standard deviation in knots, and k is scaled to sum to 1 about a knot.
        """
        first, second = (_kernel(count, bandwidth, table.device) for count in self.shape)
        reach = first.sum(dim=1)[:, None] * second.sum(dim=1)
        return 2 * (table * (reach * table - first @ table @ second)).sum()


@cache
def _kernel(count: int, bandwidth: float, device: torch.device) -> Tensor:
    knots = torch.arange(count, device=device)
    kernel = torch.exp(-((knots[:, None] - knots) ** 2) / (2 * bandwidth**2))
    return kernel / kernel.sum(dim=1).max()
