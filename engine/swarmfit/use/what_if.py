"""One point whose inputs can be varied: its controls, its curves and the rows near it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from swarmfit.analysis.seasons import find_seasons, find_tick
from swarmfit.analysis.series import find_period
from swarmfit.arrays import Floats, thinned
from swarmfit.data.cells import as_dates, as_labels, as_numbers
from swarmfit.data.encoding import CYCLES, Column
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.preparation import Preparation
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.use.answers import Requirement, chance_of_meeting

CURVE_POINTS = 21
MOST_CURVE_POINTS, POINTS_IN_A_CYCLE = 250, 6
CENTRAL_ROWS = 15


class Dial(NamedTuple):
    """One input of the what-if view: the values that its curve passes through, and where it starts."""

    column: Column
    values: list[Any]
    start: Any
    whole: bool = False  # every value measured is a whole number
    cycles: tuple[float, ...] = ()  # along it, the shortest first
    tick: float = 0.0  # the usual step between rows, where there are cycles

    def takes(self, value: object) -> bool:
        """A value may have been chosen for another model, to which the column was another kind."""
        if self.column.kind == "category" or len(self.values) == 1:
            return value in self.values
        return isinstance(value, datetime if self.column.kind == "date" else int | float)

    def reaching(self, value: Any) -> "Dial":
        """With a curve that goes as far as this value, which may lie beyond the data."""
        if self.column.kind == "category":
            return self
        whole = self.whole and float(value).is_integer()
        ends = as_numbers(pd.Series([self.values[0], self.values[-1], value]))
        return self._replace(whole=whole).between(ends.min(), ends.max(), as_numbers(pd.Series([value]))[0])

    def between(self, low: float, high: float, through: float) -> "Dial":
        """A curve of few points would show a cycle as a false wave.

        So it takes every tick. If those are too many, it strides by whole cycles `through` one value, and hides them.
        """
        if not self.cycles or low == high:
            return self._replace(values=_typed(self.column, np.linspace(low, high, CURVE_POINTS), self.whole))
        stride = self.tick * max((high - low) // (self.tick * MOST_CURVE_POINTS), 1)
        for cycle in self.cycles:
            if stride > max(cycle / POINTS_IN_A_CYCLE, self.tick):
                stride = cycle * np.ceil(stride / cycle)
        inner = through + stride * np.arange(np.ceil((low - through) / stride), (high - through) / stride)
        inner = inner[(inner > low + self.tick / 2) & (inner < high - self.tick / 2)]
        return self._replace(values=_typed(self.column, np.r_[low, inner, high], self.whole))

    @property
    def step(self) -> float:
        """For a number: a power of ten that crosses the range in a hundred moves or more."""
        step = float(10.0 ** np.floor(np.log10((self.values[-1] - self.values[0]) / 100)))
        return max(step, 1.0) if self.whole else step

    @property
    def ends(self) -> tuple[float, float]:
        """For a number: the range, widened to whole steps so that each move lands on a round value."""
        low, high, step = self.values[0], self.values[-1], self.step
        return min(float(np.floor(low / step) * step), low), max(float(np.ceil(high / step) * step), high)


def _typed(column: Column, values: Floats, whole: bool) -> list[Any]:
    values = np.unique(values.round() if whole else values)
    return list(dict.fromkeys(as_dates(values))) if column.kind == "date" else list(values.tolist())


def dials(dataset: Dataset, importance: Mapping[str, float]) -> list[Dial]:
    """The most important first. They start on a row really measured, since a table of medians may be no real case."""
    row, found, first = _typical_row(dataset), [], 0
    for column in dataset.preparation.columns:
        if column.kind != "category":
            whole = column.kind == "number" and not np.nansum(as_numbers(dataset.cells[column.name]) % 1)
            start = dataset.x[row, first]  # in a gap, what stands in for it need not be whole
            dial = Dial(
                column, [], _typed(column, np.array([start]), whole)[0], whole, *_cycles(dataset, column, first)
            )
            found.append(dial.between(dataset.novelty.low[first], dataset.novelty.high[first], start))
        elif column.levels:
            label = as_labels(dataset.cells[column.name].iloc[[row]]).iloc[0]
            found.append(Dial(column, list(column.levels), label if label in column.levels else column.levels[0]))
        first += len(column.labels)
    return sorted(found, key=lambda dial: -importance.get(dial.column.name, 0.0))


def _cycles(dataset: Dataset, column: Column, place: int) -> tuple[tuple[float, ...], float]:
    """Those of a date, and the seasons of a series along its clock; and the tick."""
    rows = dataset.train[np.argsort(dataset.x[dataset.train, place], kind="stable")]
    time, y, cycles = dataset.x[rows, place], dataset.y[rows], [CYCLES[name][1] for name in column.cycles]
    is_clock = column.name == dataset.preparation.time_column
    if not (cycles or is_clock) or len(np.unique(time)) < CURVE_POINTS:
        return (), 0.0
    tick = find_tick(time)
    cycles += [tick * period for period in find_seasons(time, y, tick, find_period(time, y))] if is_clock else []
    return tuple(sorted(cycles)), tick


def _typical_row(dataset: Dataset) -> int:
    """Of the most central rows, the one with the middle target: curves through a stray row would all dip to it."""
    rows = dataset.train[thinned(len(dataset.train), EXACT_ROWS)]
    distances = np.sum(np.abs(dataset.x[rows] - dataset.x[rows].mean(axis=0)) / dataset.novelty.unit, axis=1)
    central = rows[np.argsort(distances, kind="stable")[:CENTRAL_ROWS]]
    return int(central[np.argsort(dataset.y[central], kind="stable")[len(central) // 2]])


def varied(preparation: Preparation, point: Mapping[str, Any], changes: list[dict[str, Any]]) -> Floats:
    """The point as numbers, once for each set of changes to it."""
    x, owners = np.tile(preparation.encode(pd.DataFrame([point])).x, (len(changes), 1)), np.array(preparation.owners)
    for name in {name for change in changes for name in change} & set(owners):
        values = pd.DataFrame({name: [change.get(name, point[name]) for change in changes]})
        x[:, owners == name] = preparation.only([name]).encode(values).x
    return x


class Around(NamedTuple):
    predicted: list[Distribution]  # for each target: the point, and then its variations
    caution: str  # why the point is outside the training data, if it is
    all_met: Floats | None  # the chance of meeting every requirement, if there are several


def predict_around(models: Sequence[FittedModel], x: Sequence[Floats], wanted: Sequence[Requirement | None]) -> Around:
    pairs = list(zip(models, x, strict=True))
    predicted = [model.predictor.predict(own) for model, own in pairs]
    cautions = (model.novelty.reasons(model.predictor.scaling.apply(own[:1]))[0] for model, own in pairs)
    chance = chance_of_meeting(models, predicted, wanted) if sum(map(bool, wanted)) > 1 else None
    return Around(predicted, next(filter(None, cautions), ""), chance)


def nearest_rows(dataset: Dataset, point: Mapping[str, Any], shown: Collection[str], how_many: int = 5) -> pd.DataFrame:
    """The measured rows closest to a point, with their target and some of their inputs."""
    rows = dataset.train[dataset.novelty.nearest(varied(dataset.preparation, point, [{}])[0], how_many)]
    names = [dataset.data.target, *(name for name in shown if name in dataset.data.inputs)]
    return dataset.frame.iloc[rows][names].set_axis(pd.Index(rows + 1, name="Row"))
