"""Array helpers that every layer shares: batches, runs of equal values, and searches along frames."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Batch:
    """A dataclass whose fields are arrays with one row for each item. It indexes and joins by rows."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: slice | np.ndarray | list[int]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(b, field.name) for b in batches]) for field in fields(cls)))


def runs(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last index of each run over which no column changes."""
    return runs_between(np.logical_or.reduce([column[1:] != column[:-1] for column in columns]))


def runs_between(cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last index of each run, given (n - 1,) whether one ends after each item."""
    ends = np.flatnonzero(cuts)
    return np.r_[0, ends + 1], np.r_[ends, len(cuts)]


def latest(marked: np.ndarray) -> np.ndarray:
    """(n,) the last marked index at or before each index; -1 if there is none."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def soonest(marked: np.ndarray) -> np.ndarray:
    """(n,) the first marked index at or after each index; n if there is none."""
    return len(marked) - 1 - latest(marked[::-1])[::-1]


def capped(vectors: np.ndarray, limit: float) -> np.ndarray:
    """Complex vectors, each shortened to `limit` if it is longer."""
    return vectors * (limit / np.maximum(np.abs(vectors), limit))


def hundredths(values: np.ndarray) -> np.ndarray:
    """Rounded to 0.01 as float64, so that a float32 prints without stray digits."""
    return values.astype(np.float64).round(2)
