"""What a model has learned from its own errors since it was fitted: a correction, and how wide its intervals must be.

The errors are taken as a level and slopes that wander, plus noise. Several rates compete, one of them none, and each
counts by how well it has lately predicted. The width follows adaptive conformal inference: each miss widens it, and
each hit narrows it a nineteenth as much.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.signal import lfilter
from scipy.special import softmax

from swarmfit.arrays import Floats

KEPT_ERRORS = 300
# Beside a noise of 1: the variance of the level and of the slopes' sum, and the rows in which they are forgotten.
RATES = ((0.0, 0.0, 1.0), (0.1, 0.1, 300.0), (1.0, 1.0, 300.0), (10.0, 0.0, 300.0), (30.0, 3.0, 100.0))
PRIOR = np.log([3, 3, 1, 0.3, 0.3])
MEMORY = 0.99
WIDTH_STEP = 0.1
NARROWEST = 0.3


@dataclass(frozen=True, eq=False)
class Tracking:
    """Errors are latent, and of predictions made before their rows were known. The latest comes last."""

    x: Floats  # scaled inputs
    errors: Floats  # before any correction
    reaches: Floats  # of their 95% intervals, before any widening
    widths: Floats  # the widening after each
    bias: float
    slopes: Floats
    rows: int  # taken in so far

    @classmethod
    def start(cls, inputs: int) -> "Tracking":
        return cls(np.empty((0, inputs)), np.empty(0), np.empty(0), np.empty(0), 0.0, np.zeros(inputs), 0)

    @property
    def widening(self) -> float:
        return float(self.widths[-1]) if len(self.widths) else 1.0

    def correction(self, x: Floats) -> Floats:
        return np.asarray(self.bias + x @ self.slopes)

    def after(self, x: Floats, errors: Floats, reaches: Floats, waiting: int) -> "Tracking":
        """When a row is predicted, the errors of the `waiting` rows before it are still unknown."""
        old, new = min(len(self.errors), KEPT_ERRORS), len(errors)
        x, errors, reaches = (
            np.concatenate([kept[len(kept) - old :], added])
            for kept, added in ((self.x, x), (self.errors, errors), (self.reaches, reaches))
        )
        left, lines = map(
            np.array, zip(*(_followed(x, errors, reaches, waiting, *rate) for rate in RATES), strict=True)
        )
        losses = lfilter([1], [1, -MEMORY], np.minimum((2 * left / reaches) ** 2, 400), axis=1)
        noise = np.maximum(losses.min(axis=0) / lfilter([1], [1, -MEMORY], np.ones(len(errors))), 0.25)
        # Errors that overlap in time come in runs, and so are less evidence.
        shares = softmax(PRIOR[:, None] - np.c_[np.zeros(len(RATES)), losses / noise] / (2 + 6 * waiting), axis=0)
        known = np.maximum(np.arange(len(errors)) - waiting, 0)
        sizes = np.abs(np.sum(shares[:, known] * left, axis=0)) / reaches

        widths = np.r_[1.0, self.widths[len(self.widths) - old :], np.empty(new)]
        for row in range(old, old + new):
            step = WIDTH_STEP / np.sqrt(waiting + 1) * ((sizes[row] > widths[known[row]]) - 0.05)
            widths[row + 1] = max(widths[row] * np.exp(step), NARROWEST)
        bias, *slopes = shares[:, -1] @ lines
        return Tracking(x, errors, reaches, widths[1:], float(bias), np.array(slopes), self.rows + new)


def _followed(
    x: Floats, errors: Floats, reaches: Floats, waiting: int, level: float, slopes: float, memory: float
) -> tuple[Floats, Floats]:
    """What one rate leaves of each error, and its bias and slopes for the next row."""
    if not level:
        return errors, np.zeros(1 + x.shape[1])
    sizes = np.r_[level, np.full(x.shape[1], slopes / x.shape[1])]
    features, fading = np.c_[np.ones(len(x)), x], np.exp(-np.arange(len(x) + waiting + 1) / memory)
    rows = np.arange(len(x))
    covariance = fading[np.abs(rows - rows[:, None])] * (features * sizes @ features.T)
    factor = np.linalg.cholesky(covariance + np.diag(np.maximum(reaches / np.median(reaches), 1.0) ** 2))
    news = solve_triangular(factor, errors, lower=True, check_finite=False)
    weights = solve_triangular(factor, news, lower=True, trans=1, check_finite=False)
    return np.triu(factor, -waiting) @ news, sizes * (weights * fading[:waiting:-1] @ features)
