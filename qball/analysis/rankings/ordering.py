"""Intervals of ranks, from the intervals of the estimates."""

import numpy as np
import pandas as pd

from qball.analysis.rankings.shrinkage import Z_95

_DRAWS = 1000


def possible_ranks(low: pd.Series, high: pd.Series) -> pd.DataFrame:
    """Each row's 95% interval of ranks, `best_rank` to `worst_rank`, where higher values are better.

    It ranks seeded draws of every row's true value, each from the normal that has its 95% interval.
    """
    noise = np.random.default_rng(0).standard_normal((_DRAWS, len(low)))
    draws = (low + high).to_numpy(float) / 2 + noise * (high - low).to_numpy(float) / (2 * Z_95)
    ranks = (-draws).argsort(axis=1).argsort(axis=1) + 1
    ends = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    return pd.DataFrame(ends.T, low.index, ["best_rank", "worst_rank"]).astype("Int64")


def has_order(rows: pd.DataFrame) -> bool:
    """Whether the `possible_ranks` of a whole table put any row surely in its upper half, or its lower."""
    ranked = rows[rows["best_rank"].notna()]
    middle = (len(ranked) + 1) / 2
    return bool(((ranked["worst_rank"] < middle) | (ranked["best_rank"] > middle)).any())


def any_separated(rows: pd.DataFrame) -> bool:
    """Whether the `possible_ranks` of any of these rows lie clear of another's."""
    ranked = rows[rows["best_rank"].notna()]
    return not ranked.empty and bool(ranked["best_rank"].max() > ranked["worst_rank"].min())


def rank_ranges(rows: pd.DataFrame) -> list[str]:
    """The rows' `possible_ranks` as text: one rank, a range, or nothing for a row that is not ranked."""
    ends = zip(rows["best_rank"], rows["worst_rank"], strict=True)
    return [
        "" if pd.isna(best) else f"{best}" if best == worst else f"{best}–{worst}" for best, worst in ends
    ]
