"""A ridge on simple curves, scored by leave-one-out. It takes a millisecond, so checks can ask it many things."""

import numpy as np

from swarmfit.arrays import Floats

RIDGES = np.array([1e-7, 1e-3, 0.03, 0.3, 1e6])  # for each row
MOST_FEATURES = 80
ROWS_PER_FEATURE = 2


def standardised(x: Floats) -> Floats:
    """Gaps become the mean, and constant columns go."""
    known = ~np.isnan(x)
    centred = np.where(known, x - np.nansum(x, axis=0) / np.maximum(known.sum(axis=0), 1), 0.0)
    spread = centred.std(axis=0)
    varies = spread > 1e-12 * np.abs(np.where(known, x, 0.0)).max(axis=0, initial=0.0)
    return np.asarray(centred[:, varies] / spread[varies])


def ranks(values: Floats) -> Floats:
    """From 0 to 1, with ties sharing one."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (2 * len(values))


def misses(x: Floats, y: Floats, straight: Floats | None = None) -> Floats:
    """Each row's error when the others predict it, for each column of `y`. `straight` inputs get no curve."""
    z, y = standardised(x), y - y.mean(axis=0)
    line = z if straight is None else np.hstack([z, standardised(straight)])
    room, tame = min(MOST_FEATURES, len(y) // ROWS_PER_FEATURE), np.clip(z, -3, 3)
    designs = [line[:, : 2 * MOST_FEATURES]]
    if 0 < 3 * z.shape[1] <= room:
        first, second = np.triu_indices(z.shape[1], 1)
        pairs = [tame[:, first] * tame[:, second]] if 3 * z.shape[1] + len(first) <= room else []
        designs.append(np.hstack([line, standardised(np.hstack([tame**2, tame**3, *pairs]))]))
    tried = np.concatenate([_left_out(design, y) for design in designs])
    best = np.sum(tried**2, axis=1).argmin(axis=0)
    return np.asarray(tried[best, :, np.arange(y.shape[1])].T)


def explained(x: Floats, y: Floats) -> float:
    """The held-out R2, of the values or of their ranks, whichever is higher. So a skewed column is judged fairly."""
    known = ~np.isnan(y)
    if known.sum() < 5 or not np.ptp(y[known]):
        return 0.0
    both = np.column_stack([y[known], ranks(y[known])])
    return float(np.max(1 - np.mean(misses(x[known], both) ** 2, axis=0) / both.var(axis=0)))


def error(x: Floats, y: Floats, straight: Floats | None = None) -> float:
    """The held-out RMSE."""
    return float(np.sqrt(np.mean(misses(x, y[:, None], straight) ** 2)))


def gain(before: float, after: float, rows: int) -> float:
    """Twice the log likelihood that a fall in RMSE stands for. Chance seldom gives more than 10."""
    return float(2 * rows * np.log(max(before, 1e-300) / max(after, 1e-9 * before, 1e-300)))


def _left_out(design: Floats, y: Floats) -> Floats:
    """By ridge, row and column of `y`."""
    sizes, directions = np.linalg.eigh(design.T @ design)
    turned, shrunk = design @ directions, 1 / (np.maximum(sizes, 0)[None] + len(y) * RIDGES[:, None])
    fitted = turned @ (shrunk[:, :, None] * (turned.T @ y))
    leverage = shrunk @ (turned**2).T + 1 / len(y)
    return np.asarray((y - fitted) / np.maximum(1 - leverage, 1e-9)[:, :, None])
