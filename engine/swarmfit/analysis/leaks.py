"""Inputs that give the target away. Correlation cannot tell them from good inputs; these two tests can."""

import numpy as np

from swarmfit.arrays import Floats, Indices

# A fit is exact when what it leaves is below this share of the target's spread: rounding, and no more.
EXACT = 1e-3
MOST_PARTS = 12
SPARE_ROWS = 5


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
