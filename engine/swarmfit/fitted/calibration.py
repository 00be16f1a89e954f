"""Interval widths, fitted to the errors on rows that the model had not seen.

The model's own standard deviation is stretched by a factor that may follow the predicted value.
The sizes of the errors that remain give the distribution's shape, as in conformal prediction.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from swarmfit.arrays import Floats
from swarmfit.fitted.distribution import Distribution, Shape, TargetMap
from swarmfit.notes import Note, note

# Prior standard deviations for the log of the stretch: a constant, the predicted value, its square,
# and the log of the model's own spread. Few rows leave the model's widths in proportion.
PRIOR = np.array([100.0, 0.25, 0.08, 0.25])
# Nothing is claimed to be finer than this, in standard deviations of the target.
FINEST = 1e-12
# A fold that happens to fit exactly claims no spread, and then any miss would make every interval vast.
# So a spread counts as at least this share of the mean miss.
LEAST_SPREAD = 0.3
# Past the largest error seen, sizes grow as in a t distribution with at most this many degrees of freedom.
TAIL_FREEDOM = 8


def rows_needed(level: float) -> int:
    """With fewer held-out rows, even the largest error seen falls short of this level."""
    return math.ceil(level / (1 - level) - 1e-9)


def level_notes(rows: int, level: float) -> list[Note]:
    needed = rows_needed(level)
    return [note("level_unsupported", percent=100 * level, needed=needed, rows=rows)] if rows < needed else []


@dataclass(frozen=True, eq=False)
class Calibration:
    # The held-out predictions and log spreads, as quantiles and as a range. Beyond them the stretch is constant.
    centres: Floats
    log_spreads: Floats
    coefficients: Floats
    shape: Shape
    rows: int
    widest: float | None = None  # of the stretched spreads, leaving out the largest few
    drift: float = 0.0  # for a forecast, the spread added by each scaled unit of time beyond the training rows

    @classmethod
    def fit(cls, actual: Floats, centre: Floats, spread: Floats, even: bool = False) -> "Calibration":
        """All three are latent values, for rows predicted by models that had not seen them.

        `even` keeps the stretch constant, for errors that come in runs and so say little of its shape.
        """
        misses = np.maximum(np.abs(actual - centre), FINEST)
        spread = np.maximum(spread, LEAST_SPREAD * misses.mean())
        sizes = misses / spread
        centres = np.quantile(centre, np.linspace(0, 1, 11))
        log_spreads = np.quantile(np.log(spread), [0, 0.5, 1])
        features = _features(centre, spread, centres, log_spreads)
        coefficients, held_out_stretch = _fit_stretch(features * [1, *[not even] * (len(PRIOR) - 1)], sizes)
        widest = float(np.quantile(spread * held_out_stretch, 0.9))
        return cls(centres, log_spreads, coefficients, _shape(sizes / held_out_stretch), len(sizes), widest)

    def notes(self, level: float) -> list[Note]:
        return level_notes(self.rows, level)

    def shortfall(self, actual: Floats, centre: Floats, spread: Floats) -> float:
        """How much wider 95% intervals must be to hold these latent values; 1 if they hold nine in ten already."""
        low, high = self.apply(centre, spread, TargetMap(0.0, 1.0)).interval(0.95).T
        reach = np.abs(actual - centre) / np.maximum((high - low) / 2, FINEST)
        return float(np.quantile(reach, 0.95)) if np.mean(reach <= 1) < 0.9 else 1.0

    def drift_needed(self, actual: Floats, centre: Floats, spread: Floats, ahead: Floats, share: float) -> float:
        """The least drift with which 95% intervals hold this share of these latent values, each so far ahead."""
        needed = np.abs(actual - centre) / self.shape.reach
        # The nearest rows miss by their noise alone, which says nothing of drift.
        far = ahead > 0.25 * ahead.max()
        lacking = np.sqrt(np.maximum(needed**2 - self.spreads(centre, spread) ** 2, 0.0))
        return float(np.quantile(lacking[far] / ahead[far], share)) if far.any() else 0.0

    def widened(self, factor: float) -> "Calibration":
        return replace(self, coefficients=self.coefficients + np.log(factor) * (np.arange(len(PRIOR)) == 0))

    def spreads(self, centre: Floats, spread: Floats) -> Floats:
        """The model's own, stretched. None is taken to be less than the least that was tested."""
        spread = np.maximum(spread, np.exp(self.log_spreads[0]))
        stretch = np.exp(_features(centre, spread, self.centres, self.log_spreads) @ self.coefficients)
        return np.asarray(spread * stretch)

    def apply(self, centre: Floats, spread: Floats, target: TargetMap, ahead: Floats | float = 0.0) -> Distribution:
        return Distribution(
            centre, np.hypot(self.spreads(centre, spread), self.drift * ahead), self.shape, target, self.widest
        )


def _features(centre: Floats, spread: Floats, centres: Floats, log_spreads: Floats) -> Floats:
    place = np.interp(centre, centres, np.linspace(-1.7, 1.7, len(centres)))
    least, typical, most = log_spreads
    return np.column_stack([np.ones(len(centre)), place, place**2 - 1, np.clip(np.log(spread), least, most) - typical])


def _fit_stretch(features: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """A log-linear model of the mean size, by Fisher scoring; and each row's stretch as if fitted without it."""
    # One wild miss should not tilt the stretch, though it still counts in the shape.
    sizes = np.minimum(sizes, 6.0 * np.quantile(sizes, 0.75))
    precision = PRIOR**-2
    covariance = np.linalg.inv(features.T @ features + np.diag(precision))
    start = np.r_[np.log(sizes.mean()), np.zeros(len(PRIOR) - 1)]
    coefficients = start.copy()
    for _ in range(30):
        excess = sizes * np.exp(-features @ coefficients) - 1.0
        coefficients += np.clip(covariance @ (features.T @ excess - precision * (coefficients - start)), -0.3, 0.3)
    # The constant scales every size alike, so only the slopes' share of a row's leverage counts.
    leverage = np.sum(features @ covariance * features, axis=1) - 1.0 / len(sizes)
    return coefficients, np.exp(features @ coefficients - np.clip(leverage * excess, -1.0, 1.0))


def _shape(sizes: Floats) -> Shape:
    """The i-th smallest of n sizes holds a new one with probability i / (n + 1)."""
    count = len(sizes)
    scores = ndtri(0.5 + 0.5 * np.arange(count + 1) / (count + 1))
    sizes = np.r_[0.0, np.sort(sizes)]
    tail = np.linspace(scores[-1], 8.0, 40)
    growth = -stdtrit(min(max(count - 1, 1), TAIL_FREEDOM), ndtr(-tail))
    scores, sizes = np.r_[scores, tail[1:]], np.r_[sizes, sizes[-1] * growth[1:] / growth[0]]
    return Shape(scores, sizes + 1e-9 * sizes[count] * scores)  # strictly rising, so that it can be inverted
