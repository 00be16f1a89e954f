"""A prediction: a distribution for each new observation, in the user's units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from swarmfit.arrays import Floats, Indices
from swarmfit.errors import InputError
from swarmfit.models.warps import BoxCox

# Moments are sums over these normal scores.
_SCORES = np.linspace(-4.0, 4.0, 65)
_WEIGHTS = np.exp(-0.5 * _SCORES**2) / np.exp(-0.5 * _SCORES**2).sum()
MEAN_SPANS = 3.0
OVERSHOOT = 0.5  # of the reach of a 95% interval


@dataclass(frozen=True)
class TargetMap:
    """Between the user's target and the latent one, in which errors are symmetric."""

    centre: float
    unit: float
    transform: BoxCox | None = None
    power: float = 1.0
    limits: tuple[float | None, float | None] = (None, None)

    def latent(self, y: Floats) -> Floats:
        scaled = (y - self.centre) / self.unit
        return self.transform.forward(scaled, self.power) if self.transform else scaled

    def observed(self, z: Floats) -> Floats:
        y = self.centre + self.unit * (self.transform.inverse(z, self.power) if self.transform else z)
        return y if self.limits == (None, None) else np.clip(y, *self.limits)


@dataclass(frozen=True, eq=False)
class Shape:
    """A symmetric distribution of errors: where a normal one has each score, it has the matching size."""

    scores: Floats
    sizes: Floats

    def size(self, score: Floats) -> Floats:
        size: Floats = np.sign(score) * np.interp(np.abs(score), self.scores, self.sizes)
        return size

    @property
    def reach(self) -> float:
        """Of a 95% interval."""
        return float(self.size(ndtri(np.array(0.975))))

    def score(self, size: Floats) -> Floats:
        score: Floats = np.sign(size) * np.interp(np.abs(size), self.sizes, self.scores)
        return score


@dataclass(frozen=True, eq=False)
class Distribution:
    """Each row is `target.observed(centre + spread * error)`, with the error drawn from `shape`."""

    centre: Floats
    spread: Floats
    shape: Shape
    target: TargetMap
    widest: float | None = None  # the largest spread that held-out rows often had

    def __len__(self) -> int:
        return len(self.centre)

    def take(self, rows: Indices) -> "Distribution":
        return replace(self, centre=self.centre[rows], spread=self.spread[rows])

    def widened(self, factors: Floats | float) -> "Distribution":
        return replace(self, spread=self.spread * factors)

    def near_its_limits(self) -> "Distribution":
        """No row lay beyond a limit, so a centre far beyond one is an overshoot, and no reason to be certain."""
        if self.widest is None:  # a model of format version 1
            return self
        room = OVERSHOOT * self.shape.reach * self.spread
        floor, ceiling = (end if end is None else self.target.latent(np.array([end])) for end in self.target.limits)
        centre = self.centre if floor is None else np.maximum(self.centre, floor - room)
        return replace(self, centre=centre if ceiling is None else np.minimum(centre, ceiling + room))

    @cached_property
    def mean(self) -> Floats:
        """A transform magnifies the far tail, which is a guess. So it counts only up to a few spans of the rows.

        Under a transform or beside a limit, doubt alone moves the mean. It may do so only as far as was tested.
        """
        transform, median = self.target.transform, self._at(0.0)
        if transform is None and self.target.limits == (None, None):
            return median
        reach = MEAN_SPANS * self.target.unit * np.ptp(transform.ends) if transform else np.inf
        tested = replace(self, spread=np.minimum(self.spread, self.widest or np.inf))
        mean: Floats = median + sum(
            weight * np.clip(tested._at(score) - median, -reach, reach)
            for score, weight in zip(_SCORES, _WEIGHTS, strict=True)
        )
        return mean

    @cached_property
    def std(self) -> Floats:
        variance = sum(
            weight * (self._at(score) - self.mean) ** 2 for score, weight in zip(_SCORES, _WEIGHTS, strict=True)
        )
        return np.asarray(np.sqrt(variance))

    def quantiles(self, probabilities: ArrayLike) -> Floats:
        """One row a prediction, one column a probability."""
        sizes = self.shape.size(ndtri(np.atleast_1d(np.asarray(probabilities, dtype=float))))
        return self.target.observed(self.centre[:, None] + self.spread[:, None] * sizes)

    def interval(self, level: float = 0.95) -> Floats:
        """The central interval that should hold this share of new observations; shape (rows, 2)."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
        return self.quantiles([(1 - level) / 2, (1 + level) / 2])

    def normal_scores(self, values: ArrayLike) -> Floats:
        """Standard normal, if the values really come from these distributions."""
        return self.shape.score((self.target.latent(np.asarray(values, dtype=float)) - self.centre) / self.spread)

    def at_scores(self, scores: Floats) -> Floats:
        """The inverse of `normal_scores`. The rows are on the last axis."""
        return self.target.observed(self.centre + self.spread * self.shape.size(scores))

    def cdf(self, values: ArrayLike) -> Floats:
        """The chance that each row comes out at or below its value."""
        values, (floor, ceiling) = np.asarray(values, dtype=float), self.target.limits
        chance = ndtr(self.normal_scores(values))
        chance = chance if floor is None else np.where(values < floor, 0.0, chance)
        return chance if ceiling is None else np.where(values >= ceiling, 1.0, chance)

    def _at(self, score: float) -> Floats:
        return self.at_scores(np.array(score))
