"""How close predictions come, and how well their intervals hold."""

import numpy as np
from scipy.special import betaincinv

from swarmfit.arrays import Flags, Floats


def errors(actual: Floats, predicted: Floats) -> dict[str, float]:
    """MAPE is in percent. It has no value where a row is zero, nor has R2 where all rows are equal."""
    residuals = actual - predicted
    squared = float(np.mean(residuals**2))
    return {
        "rmse": squared**0.5,
        "mae": float(np.mean(np.abs(residuals))),
        "mape": float(100 * np.mean(np.abs(residuals / actual))) if np.all(actual != 0) else np.nan,
        "r2": 1.0 - squared / float(np.var(actual)) if np.ptp(actual) > 0 else np.nan,
    }


def covered(actual: Floats, intervals: Floats) -> Flags:
    return (intervals[:, 0] <= actual) & (actual <= intervals[:, 1])


def interval_score(actual: Floats, intervals: Floats, level: float) -> float:
    """The width, plus 2 / (1 - level) times the size of each miss (Gneiting and Raftery 2007)."""
    low, high = intervals.T
    miss = np.abs(actual - np.clip(actual, low, high))
    return float(np.mean(high - low + 2.0 / (1.0 - level) * miss))


def crps(actual: Floats, quantiles: Floats, probabilities: Floats) -> float:
    """Twice the mean pinball loss, over quantiles at evenly spaced probabilities (one a column)."""
    above = actual[:, None] - quantiles
    return float(2.0 * np.mean(above * (probabilities - (above < 0))))


def binomial_range(hits: int, rows: int) -> tuple[float, float]:
    """The exact 95% range (Clopper-Pearson) for the true rate behind `hits` of `rows`."""
    low = betaincinv(hits, rows - hits + 1, 0.025) if hits else 0.0
    high = betaincinv(hits + 1, rows - hits, 0.975) if hits < rows else 1.0
    return float(low), float(high)


def spans_decades(values: Floats) -> bool:
    """Whether a few of the largest values would decide every score in the values' own units."""
    values = values[~np.isnan(values)]
    if not len(values) or values.min() <= 0:
        return False
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    return bool(high > 300 * low and high > 10 * middle)
