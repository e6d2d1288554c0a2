"""What order a set of intervals really supports."""

import numpy as np
from numpy.typing import ArrayLike


def possible_ranks(low: ArrayLike, high: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best and worst rank, where higher is better.

    One row is surely ahead of another only where its whole interval is above the other's.
    """
    low, high = np.asarray(low, float), np.asarray(high, float)
    surely_ahead = len(low) - np.searchsorted(np.sort(low), high, side="right")
    surely_behind = np.searchsorted(np.sort(high), low, side="left")
    return surely_ahead + 1, len(low) - surely_behind


def any_separated(low: ArrayLike, high: ArrayLike) -> bool:
    """Whether any row is surely ahead of any other."""
    return bool((possible_ranks(low, high)[0] > 1).any())
