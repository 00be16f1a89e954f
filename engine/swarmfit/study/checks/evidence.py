"""The rows that the checks judge by, and what a quick model makes of them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from swarmfit.analysis import quick
from swarmfit.arrays import Floats, thinned
from swarmfit.data.cells import Kind, as_numbers, kind_of
from swarmfit.data.codes import missing_codes

MOST_ROWS = 600
MOST_LEVELS = 8


class Columns:
    """A training file's columns as numbers: categories count up from 0, and a code such as -999 is NaN."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.kinds, self.values = frame, dict[str, Kind](), dict[str, Floats]()
        codes = missing_codes(frame)
        for name in frame.columns:
            self.kinds[name] = kind = kind_of(column := frame[name])
            values = column.factorize()[0].astype(float) if kind == "category" else as_numbers(column)
            unknown = np.isin(values, [-1] if kind == "category" else codes.get(name, [])) | np.isinf(values)
            self.values[name] = np.where(unknown, np.nan, values) if unknown.any() else values

    @cached_property
    def numbers(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind == "number"]

    @cached_property
    def distinct(self) -> dict[str, int]:
        """Exact up to a few thousand rows, which is as far as any check needs."""
        some = {
            name: values if self.kinds[name] == "category" else values[:5000] for name, values in self.values.items()
        }
        counts = {name: len(np.unique(values[~np.isnan(values)])) for name, values in some.items()}
        return {name: count if count > 1 else self.frame[name].nunique() for name, count in counts.items()}


class Evidence:
    """Some of the rows that have a target, in their order."""

    def __init__(self, columns: Columns, target: str) -> None:
        rows = np.flatnonzero(~np.isnan(columns.values[target]))
        self.columns, self.target, self.rows = columns, target, rows[thinned(len(rows), MOST_ROWS)]
        self.y = self[target]
        self._dependence: dict[tuple[str, ...], float] = {}

    def __getitem__(self, name: str) -> Floats:
        return self.columns.values[name][self.rows]

    def x(self, names: Iterable[str]) -> Floats:
        parts = [np.empty((len(self.rows), 0))]
        for name in names:
            is_category = self.columns.kinds[name] == "category"
            parts.append(
                np.equal.outer(self[name], range(min(self.columns.distinct[name], MOST_LEVELS)))
                if is_category
                else self[name]
            )
        return np.column_stack(parts)

    def explained(self, name: str, by: Iterable[str]) -> float:
        return quick.explained(self.x(by), self[name])

    def usual_dependence(self, names: tuple[str, ...]) -> float:
        """How much of a typical one of these columns the others explain. Those that are arithmetic do not count."""
        if names not in self._dependence:
            numbers = [name for name in names if self.columns.kinds[name] == "number"]
            some = [numbers[place] for place in thinned(len(numbers), 8)]
            shares = [self.explained(name, (other for other in names if other != name)) for name in some]
            self._dependence[names] = float(np.median([max(share, 0) for share in shares if share < 0.97] or [0]))
        return self._dependence[names]

    def agreement(self, name: str) -> float:
        """The size of its rank correlation with the target."""
        values, known = self[name], ~np.isnan(self[name])
        if known.sum() < 5 or not np.ptp(values[known]) or not np.ptp(self.y[known]):
            return 0.0
        return abs(float(np.corrcoef(quick.ranks(values[known]), quick.ranks(self.y[known]))[0, 1]))

    def is_beside(self, name: str) -> bool:
        order = list(self.columns.kinds)
        return abs(order.index(name) - order.index(self.target)) == 1

    def is_measured(self, name: str) -> bool:
        """Settings take a few levels, again and again."""
        return self.columns.kinds[name] == "number" and self.columns.distinct[name] >= min(len(self.rows) / 3, 15)

    def both_ways(self, names: Iterable[str], inputs: Iterable[str]) -> tuple[float, float]:
        """The RMSE with these columns among the inputs, and without."""
        own = list(names)
        others = self.x(name for name in inputs if name not in own)
        return quick.error(np.hstack([self.x(own), others]), self.y), quick.error(others, self.y)
