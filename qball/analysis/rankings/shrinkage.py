"""Bayesian shrinkage of noisy means towards their centre, so that a small sample cannot top a list."""

import numpy as np

Z_95 = 1.96
_SPREADS = 60  # points on the grid of how far true values lie apart


def shrunk(
    means: np.ndarray, variances: np.ndarray, centre: float, widest: float = np.inf
) -> dict[str, np.ndarray]:
    """`value`, `low` and `high`: each one's posterior mean and 95% interval, from a normal model.

        mean ~ N(true, variance)        true ~ N(centre, spread^2)        spread ~ uniform, up to `widest`

    Averaging over the spread, instead of estimating one value, keeps the intervals wide enough with few rows.
    """
    if not len(means):
        return dict.fromkeys(("value", "low", "high"), means)
    gaps, variances = means - centre, np.maximum(variances, 1e-12)
    widest = min(widest, 2 * np.sqrt(np.average(gaps**2, weights=1 / variances) + variances.min()))
    spreads = np.linspace(0, widest, _SPREADS)[:, None] ** 2
    likelihood = -0.5 * (np.log(spreads + variances) + gaps**2 / (spreads + variances)).sum(axis=1)
    weights = np.exp(likelihood - likelihood.max())
    weights /= weights.sum()
    trust = spreads / (spreads + variances)
    value = weights @ trust * gaps
    error = np.sqrt(weights @ (trust * variances + (trust * gaps - value) ** 2))
    return {
        "value": centre + value,
        "low": centre + value - Z_95 * error,
        "high": centre + value + Z_95 * error,
    }


def possession_variance(sums: np.ndarray, beats: np.ndarray) -> float:
    """The variance of a mean over beats, times its number of possessions. Beats are clustered by possession.

    It is pooled over the league, because a handful of possessions can agree by chance.
    """
    if len(sums) < 2:
        return float((sums.sum() / max(beats.sum(), 1)) ** 2)
    return float(np.var(sums - beats * sums.sum() / beats.sum(), ddof=1) / beats.mean() ** 2)
