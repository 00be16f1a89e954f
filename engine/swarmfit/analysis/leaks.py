"""Inputs that give the target away. Correlation cannot tell them from good inputs; these tests can."""

from bisect import bisect_right
from itertools import product

import numpy as np

from swarmfit.analysis.quick import ranks
from swarmfit.arrays import Floats, Indices

# A fit is exact when what it leaves is below this share of the target's spread: rounding, and no more.
EXACT = 1e-3
MOST_PARTS = 12
SPARE_ROWS = 5
FEWEST_ROWS = 8


def exact_parts(x: Floats, y: Floats) -> tuple[Indices, Floats]:
    """The few columns of which `y` is an exact linear function, and their factors; none if it is not one."""
    x, y = x - x.mean(axis=0), y - y.mean()
    chosen: list[int] = []
    left, unused, floor = y.copy(), x.copy(), 1e-12 * np.sum(x**2, axis=0)
    while len(chosen) < min(MOST_PARTS, x.shape[1], (len(y) - SPARE_ROWS) // 2) and y.any():
        # Add the column that explains most of what is left, then take its direction out of everything.
        sizes = np.sum(unused**2, axis=0)
        chosen.append(int(np.argmax((left @ unused) ** 2 / np.where(sizes > floor, sizes, np.inf))))
        if sizes[chosen[-1]] <= floor[chosen[-1]]:
            break
        direction = unused[:, chosen[-1]] / np.sqrt(sizes[chosen[-1]])
        left = left - direction * (direction @ left)
        unused = unused - np.outer(direction, direction @ unused)
        if left.std() < EXACT * y.std():
            units = x[:, sorted(chosen)].std(axis=0)
            effects = np.linalg.lstsq(x[:, sorted(chosen)] / units, y)[0]
            matters = np.abs(effects) > 3 * EXACT * y.std()
            return np.array(sorted(chosen))[matters], (effects / units)[matters]
    return np.array([], dtype=np.intp), np.array([])


def score_as_prediction(column: Floats, y: Floats) -> float:
    """R2 of the column itself, with nothing fitted, over the rows where it is known."""
    known = np.isfinite(column)
    if known.sum() < SPARE_ROWS or not np.ptp(y[known]):
        return 0.0
    return float(1 - np.mean((column[known] - y[known]) ** 2) / np.var(y[known]))


def restates(column: Floats, y: Floats, is_category: bool = False) -> bool:
    """Whether one only ever rises or falls with the other. Rounding keeps that true, and the least noise does not."""
    known = ~np.isnan(column)
    column, y = column[known], y[known]
    if len(y) < FEWEST_ROWS or not np.ptp(column) or not np.ptp(y):
        return False
    levels, labels, sizes = np.unique(column, return_inverse=True, return_counts=True)
    if is_category:
        column = (np.bincount(labels, y) / sizes)[labels]
    if abs(agreement := np.corrcoef(ranks(column), ranks(y))[0, 1]) < 0.75:
        return False
    column = np.sign(agreement) * column
    order = np.lexsort([column, y])
    if len(levels) <= len(y) / 4:
        return len(y) >= 30 and bool(np.all(np.diff(column[order]) >= 0)) and _are_bins(column[order], y[order])
    rising: list[float] = []
    for value in column[order].tolist():  # the longest run that never falls, which passes over a mistyped cell
        rising[(place := bisect_right(rising, value)) : place + 1] = [value]
    if is_category or len(rising) < len(y) - len(y) // 50 or (_is_even(levels) and not np.ptp(sizes)):
        return False
    # A few rows can be in order by luck, and so are two columns that both grow down the table.
    is_telling = len(levels) >= 25 and abs(np.sign(np.diff(y)).mean()) < 0.9
    return is_telling or _is_smooth(column[order], y[order])


def _are_bins(column: Floats, y: Floats) -> bool:
    """Classes cut from the target meet, while the levels of a strong cause leave room between them."""
    edges = np.flatnonzero(np.diff(column))
    return bool(
        np.median(y[edges + 1] - y[edges]) <= max(0.1 * np.ptp(y) / (len(edges) + 1), np.diff(np.unique(y)).min())
    )


def _is_even(levels: Floats) -> bool:
    steps = np.diff(levels)
    return bool(np.mean(np.isclose(steps, np.median(steps), rtol=0.02)) > 0.7)


def _is_smooth(column: Floats, y: Floats) -> bool:
    """Whether one is the other in other units, or a power or a logarithm of it, to within rounding."""
    forms = [[each, *([np.log(np.abs(each))] if np.all(each > 0) or np.all(each < 0) else [])] for each in (column, y)]
    for one, other in product(*forms):
        if 1 - np.corrcoef(one, other)[0, 1] ** 2 < (2e-5 if len(y) < 25 else 1e-3):
            return True
    rises = np.flatnonzero((np.diff(column) > 0) & (np.diff(y) > 0))
    slopes = np.log(np.diff(column)[rises] / np.diff(y)[rises])
    return len(rises) >= 24 and bool(np.median(np.abs(np.diff(slopes))) < 0.1)


def is_derived(x: Floats, column: Floats) -> bool:
    """Whether it is a sum, a product or a ratio of the others, or the rest of a mixture. Those are inputs too."""
    if len(column) < 2 * x.shape[1] + SPARE_ROWS or not x.shape[1] or not np.ptp(column):
        return False
    floor = max(np.diff(np.unique(column)).min() / 2, 0.005 * column.std())
    centred, positive = x - x.mean(axis=0), np.all(x > 0, axis=0)
    slopes, left = _line(centred, column)
    # c = a / b + d is linear in a, b and c b.
    if _line(np.hstack([centred, centred * column[:, None]]), column)[1] <= floor or left <= floor:
        return True
    if np.all(column > 0) and _line(np.log(x[:, positive]), np.log(column))[1] * np.median(column) <= floor:
        return True
    matter = np.abs(slopes) * x.std(axis=0) > 0.15 * column.std()
    return bool(
        left < 0.35 * column.std() and matter.sum() > 1 and np.all((slopes[matter] < -0.3) & (slopes[matter] > -3))
    )


def _line(x: Floats, y: Floats) -> tuple[Floats, float]:
    """The slopes, and the standard deviation that is left."""
    x, y = x - x.mean(axis=0), y - y.mean()
    unit = np.where(x.any(axis=0), x.std(axis=0), 1.0)
    slopes = np.linalg.lstsq(x / unit, y)[0] / unit
    return slopes, float(np.sqrt(np.sum((y - x @ slopes) ** 2) / (len(y) - x.shape[1] - 1)))
