"""Errors and coverage, by ranges of some value."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from swarmfit.analysis.metrics import binomial_range, covered, errors
from swarmfit.arrays import Floats
from swarmfit.words import figure


def cut(
    values: Floats, bins: int, equal_counts: bool = True, written: Callable[[float], str] | None = None
) -> pd.Categorical:
    """Each value's bin, by name. Bins that ties or gaps leave empty are dropped."""
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) <= bins:
        codes, names = np.searchsorted(distinct, values), _names(distinct, written)
    else:
        shares = np.linspace(0, 1, bins + 1)
        edges = np.unique(np.quantile(known, shares) if equal_counts else known.min() + np.ptp(known) * shares)
        codes, ends = np.searchsorted(edges[1:-1], values), _names(edges, written)
        names = [f"{low} to {high}" for low, high in pairwise(ends)]
    codes = np.where(np.isnan(values), len(names), codes)
    return pd.Categorical.from_codes(codes, pd.Index([*names, "empty"], dtype=object)).remove_unused_categories()


def by_bin(bins: pd.Categorical, actual: Floats, predicted: Floats, intervals: Floats) -> pd.DataFrame:
    """One row a bin. Bias is predicted less actual, so it is positive where the model runs high."""
    table = []
    for code, name in enumerate(bins.categories):
        rows = bins.codes == code
        hits, count = int(covered(actual[rows], intervals[rows]).sum()), int(rows.sum())
        scores, (low, high) = errors(actual[rows], predicted[rows]), binomial_range(hits, count)
        table.append(
            {
                "bin": str(name),
                "count": count,
                "bias": np.mean(predicted[rows] - actual[rows]),
                "rmse": scores["rmse"],
                "mae": scores["mae"],
                "coverage": hits / count,
                "coverage_low": low,
                "coverage_high": high,
                "width": np.mean(np.diff(intervals[rows])),
            }
        )
    return pd.DataFrame(table)


def _names(values: Floats, written: Callable[[float], str] | None) -> list[str]:
    """As `written`, or with as few digits as tell the values apart."""
    if written and len(set(names := [written(value) for value in values])) == len(values):
        return names
    for digits in range(3, 18):
        names = [
            f"{value:,.0f}" if value == round(value) and abs(value) < 1e15 else figure(value, digits)
            for value in values
        ]
        if len(set(names)) == len(names):
            break
    return names
