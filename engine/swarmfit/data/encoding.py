"""Columns of any kind into plain numbers, learned from the training rows alone."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats
from swarmfit.errors import InputError
from swarmfit.words import count, listing

Kind = Literal["number", "category", "date"]

MOST_CATEGORIES = 30
# A date's place in a cycle becomes an input when the training rows cover that cycle well.
CYCLE_DAYS = {"time of day": 1.0, "day of week": 7.0, "time of year": 365.2425}
CYCLES_NEEDED = 1.5


def kind_of(column: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    if pd.api.types.is_numeric_dtype(column):
        return "number"
    # A few stray words do not make a column of numbers a category.
    known = column.dropna()
    return "number" if pd.to_numeric(known, errors="coerce").notna().sum() >= 0.8 * len(known) else "category"


def as_numbers(column: pd.Series) -> Floats:
    """Dates as days since 1970. Whatever is not a number is NaN."""
    if pd.api.types.is_datetime64_any_dtype(column):
        column = (column.dt.tz_localize(None) - pd.Timestamp("1970-01-01")) / pd.Timedelta(1, "D").as_unit("s")
    return pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def as_dates(days: Floats) -> list[datetime]:
    """The other way, to the second."""
    return [datetime(1970, 1, 1) + timedelta(seconds=round(day * 86_400)) for day in days]


def as_labels(column: pd.Series) -> pd.Series:
    """Categories as text, with 4 and 4.0 the same code."""
    return column.astype("str").str.strip().str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


@dataclass(frozen=True)
class Column:
    """How one of the user's columns becomes one or more inputs."""

    name: str
    kind: Kind
    fill: tuple[float, ...] = ()  # for each input, what stands in for a missing value
    levels: tuple[str, ...] = ()
    cycles: tuple[str, ...] = ()

    @classmethod
    def fit(cls, values: pd.Series, kind: Kind) -> "Column":
        levels: tuple[str, ...] = ()
        cycles: tuple[str, ...] = ()
        if kind == "category":
            levels = tuple(as_labels(values).value_counts().sort_index().nlargest(MOST_CATEGORIES).index)
        elif kind == "date":
            days = np.unique(as_numbers(values.dropna()))
            span, step = (np.ptp(days), np.median(np.diff(days))) if len(days) > 1 else (0.0, np.inf)
            cycles = tuple(name for name, size in CYCLE_DAYS.items() if 3 * step <= size <= span / CYCLES_NEEDED)
        numbers = cls(str(values.name), kind, (), levels, cycles).numbers(values)
        known = numbers[~np.isnan(numbers[:, 0])]
        middle = np.mean if kind == "category" else np.median
        fill = middle(known, axis=0).tolist() if len(known) else [0.0] * numbers.shape[1]
        return cls(str(values.name), kind, tuple(fill), levels, cycles)

    @property
    def labels(self) -> list[str]:
        if self.kind == "category":
            return [f"{self.name} = {level}" for level in self._indicated] or [self.name]
        return [self.name, *(f"{self.name}, {cycle} ({wave})" for cycle in self.cycles for wave in ("sin", "cos"))]

    @property
    def _indicated(self) -> tuple[str, ...]:
        return self.levels[:1] if len(self.levels) == 2 else self.levels

    def numbers(self, values: pd.Series) -> Floats:
        """One row a value, NaN where it is missing or an unknown category."""
        if self.kind == "category":
            codes = pd.Index(self.levels, dtype="str").get_indexer(pd.Index(as_labels(values)))[:, None]
            return np.where(codes < 0, np.nan, codes == np.arange(len(self.labels)))
        if self.kind == "date" and not pd.api.types.is_datetime64_any_dtype(values):
            values = pd.to_datetime(values, errors="coerce", format="ISO8601")
        numbers = as_numbers(values)
        if np.isinf(numbers).any():
            raise InputError(f"{self.name!r} is infinite in row {np.isinf(numbers).argmax() + 1}.")
        angles = [2 * np.pi * numbers / CYCLE_DAYS[cycle] for cycle in self.cycles]
        return np.column_stack([numbers, *(wave(angle) for angle in angles for wave in (np.sin, np.cos))])


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...]

    @classmethod
    def fit(cls, frame: pd.DataFrame, categories: Collection[str] = ()) -> "Encoding":
        """`categories` names the columns whose numbers are only codes."""
        return cls(
            tuple(Column.fit(frame[name], "category" if name in categories else kind_of(frame[name])) for name in frame)
        )

    @property
    def labels(self) -> list[str]:
        return [label for column in self.columns for label in column.labels]

    @property
    def owners(self) -> list[str]:
        """The user's column that each input comes from."""
        return [column.name for column in self.columns for _ in column.labels]

    def apply(self, frame: pd.DataFrame) -> Floats:
        numbers = np.hstack([column.numbers(frame[column.name]) for column in self.columns])
        return np.where(np.isnan(numbers), [value for column in self.columns for value in column.fill], numbers)

    def notes(self, frame: pd.DataFrame) -> list[str]:
        """What `apply` would fill in."""
        notes = []
        for column in self.columns:
            values, category = frame[column.name], column.kind == "category"
            filling = "an average of the known categories" if category else "the training rows' median"
            if missing := int(values.isna().sum()):
                notes.append(f"{column.name!r} is empty in {count(missing, 'row')}, filled with {filling}.")
            unusable: Flags = np.isnan(column.numbers(values)[:, 0]) & values.notna().to_numpy()
            if unusable.any():
                what = "a category that is unseen or rare in the training rows" if category else f"not a {column.kind}"
                values_held = f"{listing(as_labels(values[unusable]).unique())} in {count(unusable.sum(), 'row')}"
                notes.append(
                    f"{column.name!r} holds {values_held}, first in row {unusable.argmax() + 1}. That is {what}, so "
                    f"it is treated as {filling}."
                )
        return notes
