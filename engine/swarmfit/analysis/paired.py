"""Paired tests between optimisers that met the same problems."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from swarmfit.arrays import Flags, Floats

SIGNIFICANCE = 0.05
FEWEST_REPEATS = 3


class Difference(NamedTuple):
    mean: float
    p: float


def t_test(mean: float, variance: float, freedom: int) -> Difference:
    """Two-sided, given the variance of the mean."""
    if variance <= 0:
        return Difference(mean, float(mean == 0))
    return Difference(mean, float(2 * stdtr(freedom, -abs(mean) / np.sqrt(variance))))


def paired(differences: Floats, overlap: float = 0.0) -> Difference:
    """Where splits are redrawn, `overlap` is test rows over training rows (Nadeau and Bengio 2003)."""
    count = len(differences)
    if count < 2:
        return Difference(float(differences.mean()), 1.0)
    return t_test(float(differences.mean()), float(differences.var(ddof=1)) * (1 / count + overlap), count - 1)


def paired_on_rows(differences: Floats) -> Difference:
    """Repeats by rows of one test set: the luck of the optimiser and of the rows both count."""
    if min(differences.shape) < 2:
        return Difference(float(differences.mean()), 1.0)
    by_repeat, by_row = (float(means.var(ddof=1)) / len(means) for means in (differences.mean(1), differences.mean(0)))
    repeats, rows = differences.shape
    # Welch and Satterthwaite's degrees of freedom.
    freedom = (by_repeat + by_row) ** 2 / max(by_repeat**2 / (repeats - 1) + by_row**2 / (rows - 1), 1e-300)
    return t_test(float(differences.mean()), by_repeat + by_row, max(int(freedom), 1))


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1.0)
    return adjusted


@dataclass(frozen=True, eq=False)
class Pairwise:
    """Entry [i, j] is about optimiser i against j. A negative change means that i is lower, so better."""

    change: Floats
    p: Floats

    @classmethod
    def of(cls, logs: Floats, overlap: float = 0.0) -> "Pairwise":
        """`logs` is the log of each fitness, repeats by optimisers. Every pair counts in Holm's correction."""
        count = logs.shape[1]
        pairs, p = np.triu_indices(count, 1), np.ones((count, count))
        p[pairs] = p.T[pairs] = holm(
            np.array([paired(logs[:, i] - logs[:, j], overlap).p for i, j in zip(*pairs, strict=True)])
        )
        return cls(np.expm1(np.subtract.outer(logs.mean(axis=0), logs.mean(axis=0))), p)

    def beats(self, margin: float) -> Flags:
        """By more than chance, and by more than the margin."""
        return (self.p < SIGNIFICANCE) & (self.change < -margin)
