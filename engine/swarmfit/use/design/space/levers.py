"""The inputs that a recipe sets. A recipe is a row of numbers, in which a category is its place among the levels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.data.cells import Kind, as_dates, as_labels, as_numbers, kind_of
from swarmfit.data.encoding import TRUTH
from swarmfit.errors import InputError
from swarmfit.fitted.preparation import by_loose_names
from swarmfit.use.design.goal import Goal
from swarmfit.words import listing


@dataclass(frozen=True)
class Lever:
    name: str
    kind: Kind
    low: float = 0.0  # of what was measured
    high: float = 0.0
    levels: tuple[str, ...] = ()
    whole: bool = False
    held: float | None = None  # where it stays unless the goal moves it: a date, or an input that no model uses
    zone: str | None = None
    coded: bool = False  # a category whose levels were given as numbers
    tried: int | None = None  # how many of the levels, from the first, were measured; if a model says

    @classmethod
    def of(cls, name: str, cells: pd.Series, coded: bool = False) -> "Lever":
        """From a column of a table."""
        if coded or (kind := kind_of(cells)) == "category":
            return cls(name, "category", coded=coded).including(cells)
        known = as_numbers(cells.dropna())
        low, high = (float(np.nanmin(known)), float(np.nanmax(known))) if len(known) else (0.0, 0.0)
        return cls(name, kind, low, high, whole=not np.any(known % 1), held=high if kind == "date" else None)

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    def including(self, cells: Iterable[object]) -> "Lever":
        """With any level among these that it lacks."""
        if not self.is_category:
            return self
        given = pd.Series(list(cells), dtype=object).dropna()
        return replace(self, levels=(*self.levels, *as_labels(given[np.isnan(self.numbers(given))]).unique()))

    def numbers(self, cells: pd.Series) -> Floats:
        """NaN for a gap, and for what it cannot take."""
        if self.is_category:
            labels = as_labels(cells)
            if self.levels == TRUTH:
                labels = labels.str.lower().replace({"1": "true", "0": "false"})
            places = pd.Index(self.levels, dtype="str").get_indexer(pd.Index(labels))
            return np.where(places < 0, np.nan, places)
        if self.kind == "date":
            dates = pd.to_datetime(cells, errors="coerce", format="ISO8601")
            return as_numbers(dates.dt.tz_localize(self.zone) if self.zone and not dates.dt.tz else dates)
        return as_numbers(cells)

    def number(self, cell: object) -> float:
        if np.isnan(value := self.numbers(pd.Series([cell], dtype=object))[0]):
            takes = f"one of {listing(self.levels, 12)}" if self.is_category else f"a {self.kind}"
            raise InputError(f"{self.name!r} cannot be {cell!r}. It is {takes}.")
        return float(value)

    def cells(self, values: Floats) -> pd.Series:
        if self.is_category:
            labels = pd.Series(np.array(self.levels)[values.astype(int)], dtype="str")
            return labels == TRUTH[0] if self.levels == TRUTH else _as_codes(labels) if self.coded else labels
        if self.kind == "date":
            dates = pd.Series(as_dates(values), dtype="datetime64[s]")
            return dates.dt.tz_localize("UTC").dt.tz_convert(self.zone) if self.zone else dates
        if self.kind == "duration":
            return pd.Series(pd.to_timedelta(values, unit="s"))
        is_whole = self.whole and not np.any(values % 1) and np.all(np.abs(values) < 1e15)
        return pd.Series(values.astype(int) if is_whole else values + 0.0)  # which turns -0.0 into 0.0

    def dial_value(self, cell: object) -> object:
        """As the what-if profiler takes it."""
        value = self.number(cell)
        return (
            self.levels[int(value)]
            if self.is_category
            else as_dates(np.array([value]))[0]
            if self.kind == "date"
            else value
        )


def _as_codes(labels: pd.Series) -> pd.Series:
    codes = pd.to_numeric(labels, errors="coerce")
    return codes if as_labels(codes).equals(labels) else labels


def as_table(levers: Sequence[Lever], points: Floats) -> pd.DataFrame:
    return pd.DataFrame({lever.name: lever.cells(own) for lever, own in zip(levers, points.T, strict=True)})


def as_points(levers: Sequence[Lever], table: pd.DataFrame) -> Floats:
    """A column that the table lacks is all gaps."""
    table = table.reindex(columns=[lever.name for lever in levers])
    return np.column_stack([lever.numbers(table[lever.name]) for lever in levers])


def with_new_levels(levers: Sequence[Lever], goal: Goal, candidates: pd.DataFrame | None = None) -> tuple[Lever, ...]:
    """With those that the goal allows, and those of its runs under way and of the candidates."""
    levers = [lever.including(goal.allowed.get(lever.name, ())) for lever in levers]
    for table in (pd.DataFrame(list(goal.pending)), pd.DataFrame() if candidates is None else candidates):
        table, _ = by_loose_names(table, [lever.name for lever in levers])
        levers = [lever.including(table.get(lever.name, ())) for lever in levers]
    return tuple(levers)


def place_of(levers: Sequence[Lever], name: str) -> int:
    names = [lever.name for lever in levers]
    if name not in names:
        raise InputError(f"The goal names {name!r}, which is not an input. The inputs are {listing(names, 12)}.")
    return names.index(name)


class Ruler:
    """Distances between recipes. The whole range of an input counts 1, and so does another category."""

    def __init__(self, levers: Sequence[Lever], spans: Floats) -> None:
        """An input with no span does not count."""
        self._categories = np.flatnonzero([lever.is_category for lever in levers] & (spans > 0))
        self._units = np.where([not lever.is_category for lever in levers] & (spans > 0), spans, np.inf)
        # Recipes this far apart are plainly different ones.
        self.apart = float(np.clip(0.1 * np.sqrt(np.count_nonzero(spans)), 0.1, 0.25))

    def between(self, points: Floats, others: Floats) -> Floats:
        origin = points[:1].sum(axis=0)
        a, b = (points - origin) / self._units, (others - origin) / self._units
        squares = np.sum(a**2, axis=1)[:, None] + np.sum(b**2, axis=1) - 2 * a @ b.T
        for column in self._categories:
            squares += points[:, [column]] != others[:, column]
        return np.asarray(np.sqrt(np.where(squares > 1e-12, squares, 0.0)))

    def crowding(self, points: Floats, other: Floats) -> Floats:
        """Large for a recipe that is near the other in any one input."""
        gaps = np.abs(points - other) / self._units
        gaps[:, self._categories] = 0.25 * (points[:, self._categories] != other[self._categories])
        counted = np.union1d(self._categories, np.flatnonzero(np.isfinite(self._units)))
        return np.asarray(np.exp(np.minimum(-2 * np.log((gaps[:, counted] + 0.1) / 0.4).sum(axis=1), 300)))

    def to_nearest(self, points: Floats, others: Floats) -> Floats:
        return np.asarray(self.between(points, others).min(axis=1, initial=np.inf))
