"""A target's last value grows old. The model's own predictions take its place, and the intervals widen."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.fitted.preparation import Preparation

BINS = 10
FEWEST_ERRORS = 4


class Lags(NamedTuple):
    """Where the target's earlier values lie among the inputs, and how many rows back each is read."""

    places: Indices
    backs: Indices

    @classmethod
    def of(cls, preparation: Preparation, target: str) -> "Lags":
        columns = [column for column in preparation.columns if column.back and column.source == target]
        places = [preparation.labels.index(column.name) for column in columns]
        return cls(np.array(places, dtype=np.intp), np.array([column.back for column in columns], dtype=np.intp))


class Stale(NamedTuple):
    """For each row: the age of the last measured target, in rows, or 0 if that is as usual; and what that costs."""

    ages: Indices
    growth: Floats

    @classmethod
    def none(cls, rows: int) -> "Stale":
        return cls(np.zeros(rows, dtype=np.intp), np.ones(rows))

    def take(self, rows: Indices | slice) -> "Stale":
        return Stale(self.ages[rows], self.growth[rows])


@dataclass(frozen=True, eq=False)
class Ageing:
    """How many times its usual size an error is, at each age. The first is the age that the model was fitted at."""

    ages: Floats
    factors: Floats

    @classmethod
    def fit(cls, usual: int, ages: Indices, sizes: Floats, span: int) -> "Ageing":
        """`sizes` are errors over their usual size, from origins within `span` rows."""
        points = [(float(usual), 1.0)]
        edges = np.unique(np.geomspace(usual, ages.max(initial=usual), BINS + 1).round())
        for low, high in pairwise(edges):
            if (own := (ages > low) & (ages <= high)).sum() >= FEWEST_ERRORS:
                # Errors that overlap are little evidence, which widens them as in Student's interval.
                doubt = np.divide(*stdtrit(np.maximum(2 * span / np.array([high, usual]), 4), 0.975))
                points.append((float(ages[own].mean()), float(doubt * np.sqrt(np.mean(sizes[own] ** 2)))))
        found, factors = np.array(points).T
        return cls(found, np.maximum.accumulate(factors))

    def at(self, ages: Indices) -> Floats:
        """Beyond the ages tried it grows as it last did; and if none was, as a random walk does."""
        x, y, at = np.log(self.ages), np.log(self.factors), np.log(np.maximum(ages, 1))
        half = (len(x) - 1) // 2
        power = np.clip((y[-1] - y[half]) / (x[-1] - x[half]), 0, 1) if len(x) > 2 else 0.5
        return np.asarray(np.exp(np.interp(at, x, y) + power * np.maximum(at - x[-1], 0)))


def latest(flags: Flags) -> Indices:
    """For each row, the last one up to it that is flagged; or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def ages_of(y: Floats, delay: int) -> Indices:
    """How many rows back lies the last value that is known by each row; 0 where there is none."""
    known = np.r_[np.full(delay, -1), latest(~np.isnan(y))][: len(y)]
    return np.where(known < 0, 0, np.arange(len(y)) - known)


def carried(x: Floats, y: Floats, lags: Lags, spacing: int, predict: Callable[[Floats], Floats]) -> Floats:
    """The inputs of rows in time order, where a prediction stands in for each measurement that is overdue.

    One is due every `spacing` rows. Those that do not depend on one another are predicted together.
    """
    rows, x, y, measured = np.arange(len(y)), x.copy(), y.copy(), latest(~np.isnan(y))
    is_overdue = (measured >= 0) & (measured < rows) & ((rows - measured) % spacing == 0)
    earlier = rows[:, None] - lags.backs
    sources = np.where(earlier < 0, -1, latest(is_overdue | (measured == rows))[np.maximum(earlier, 0)])
    turns = np.zeros(len(y) + 1, dtype=np.intp)
    for row in rows[is_overdue]:
        turns[row] = turns[sources[row]].max() + 1

    def read(some: Indices) -> Floats:
        cells = np.ix_(some, lags.places)
        x[cells] = np.where(sources[some] < 0, x[cells], y[sources[some]])
        return x[some]

    waiting = rows[is_overdue][np.argsort(turns[:-1][is_overdue], kind="stable")]
    for some in np.split(waiting, np.flatnonzero(np.diff(turns[waiting])) + 1) if len(waiting) else ():
        y[some] = predict(read(some))
    return read(rows)
