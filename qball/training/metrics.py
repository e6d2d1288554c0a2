"""Measures of skill and calibration, with intervals from resampling whole games."""

from collections.abc import Callable
from typing import Any

import numpy as np

_RESAMPLINGS = 2000
_CALIBRATION_BINS = 10


def bootstrap_games(
    games: np.ndarray, statistic: Callable[..., np.ndarray], *terms: np.ndarray
) -> tuple[float, list[float]]:
    """`statistic` of the terms' means, and its 95% interval over resampled games.

    The draws are seeded, and every term shares them, so a comparison within one statistic is paired.
    """
    _, game = np.unique(games, return_inverse=True)
    count = game.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLINGS)
    draws = np.vstack([np.ones(count), draws])
    means = [draws @ np.bincount(game, term) / (draws @ np.bincount(game)) for term in terms]
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.nan_to_num(statistic(*means), posinf=0, neginf=0)
    return float(values[0]), np.quantile(values[1:], [0.025, 0.975]).tolist()


def with_interval(name: str, measured: tuple[float, list[float]]) -> dict[str, Any]:
    return {name: measured[0], f"{name}_interval": measured[1]}


def skill_over(
    games: np.ndarray, real: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> tuple[float, list[float]]:
    """Our skill minus theirs."""
    errors = (real - theirs) ** 2 - (real - ours) ** 2
    return bootstrap_games(
        games, lambda saved, mean, square: saved / (square - mean**2), errors, real, real**2
    )


def value_scores(games: np.ndarray, real: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    """Skill is 1 - (squared error) / (the mean's); slope is of real on predicted; bias is their mean gap."""
    if not len(real):
        return {"count": 0, "skill": None, "slope": None, "bias": None}
    skill = bootstrap_games(
        games, lambda error, y, yy: 1 - error / (yy - y**2), (real - predicted) ** 2, real, real**2
    )
    terms = (predicted, real, predicted**2, predicted * real)
    slope = bootstrap_games(games, lambda x, y, xx, xy: (xy - x * y) / (xx - x**2), *terms)
    return {
        "count": len(real),
        **with_interval("skill", skill),
        **with_interval("slope", slope),
        **with_interval("bias", bootstrap_games(games, lambda gap: gap, predicted - real)),
        "calibration": calibration(
            predicted, real, np.quantile(predicted, np.linspace(0, 1, _CALIBRATION_BINS + 1))
        ),
    }


def calibration(predicted: np.ndarray, real: np.ndarray, edges: np.ndarray | None = None) -> dict[str, Any]:
    """Mean prediction against mean outcome in each bin, and their mean gap. Bins default to tenths."""
    edges = np.linspace(0, 1, _CALIBRATION_BINS + 1) if edges is None else edges
    _, bins = np.unique(np.searchsorted(edges[1:-1], predicted), return_inverse=True)
    count = np.bincount(bins)
    expected, observed = np.bincount(bins, predicted) / count, np.bincount(bins, real) / count
    return {
        "error": float(np.abs(expected - observed) @ count / count.sum()),
        "predicted": expected.round(4).tolist(),
        "observed": observed.round(4).tolist(),
        "count": count.tolist(),
    }
