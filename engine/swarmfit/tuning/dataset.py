"""A table split and turned into numbers. Everything here is learned from the training rows alone."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache
from numpy.typing import NDArray

from swarmfit.analysis.novelty import Novelty
from swarmfit.arrays import Floats, Fold, Indices, thinned
from swarmfit.data.clocks import time_order
from swarmfit.data.encoding import Encoding, as_numbers
from swarmfit.data.lags import Lags
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.study.source import Source
from swarmfit.study.spec import OUTER_FOLDS, DataSettings
from swarmfit.tuning.large import EXACT_ROWS
from swarmfit.tuning.training import Training
from swarmfit.words import count, listing

FEWEST_ROWS = 6
DATASETS_KEPT = 4


# For each table that is still in use, its last few datasets.
_prepared: "WeakKeyDictionary[Source, LRUCache[DataSettings, Dataset]]" = WeakKeyDictionary()
_prepared_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Dataset:
    """`inputs`, `x` and `y` cover every row of the table, in its order; `train` and `test` pick from them."""

    inputs: pd.DataFrame  # with any lags
    y: Floats
    train: Indices
    test: Indices
    lags: Lags
    encoding: Encoding
    scheme: Scheme  # of the training rows
    notes: tuple[str, ...]

    @cached_property
    def x(self) -> Floats:
        return self.encoding.apply(self.inputs)

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.x[self.train], self.encoding.owners)

    @cached_property
    def cautions(self) -> NDArray[np.object_]:
        """For each row of the table, why it is outside the training data, if it is a test row and is."""
        cautions = np.full(len(self.y), "", dtype=object)
        cautions[self.test] = self.novelty.reasons(self.x[self.test])
        return cautions

    def measured_near(self, x: Floats, how_many: int) -> Indices:
        rows, centre, standard, halves = self._measured
        # |a - b|^2 / 2, less the part that is the same for every row.
        distances = halves - standard @ ((x - centre) / self.novelty.unit)
        nearest = np.argpartition(distances, min(how_many, len(rows) - 1))[:how_many]
        return rows[nearest[np.argsort(distances[nearest], kind="stable")]]

    @cached_property
    def _measured(self) -> tuple[Indices, Floats, Floats, Floats]:
        rows, centre = np.append(self.train, self.test), (self.novelty.low + self.novelty.high) / 2
        standard = (self.x[rows] - centre) / self.novelty.unit
        return rows, centre, standard, np.sum(standard**2, axis=1) / 2

    def training(self, seed: int) -> Training:
        return self._training(self.x[self.train], np.arange(len(self.train)), seed)

    @cached_property
    def glimpse(self) -> Training:
        """As many training rows as tuning would see at once, for showing what it would search."""
        places = thinned(len(self.train), EXACT_ROWS)
        return self._training(self.encoding.apply(self.inputs.iloc[self.train[places]]), places, 0)

    def _training(self, x: Floats, places: Indices, seed: int) -> Training:
        rows, names, owners = self.train[places], tuple(self.encoding.labels), tuple(self.encoding.owners)
        return Training(x, self.y[rows], names, rows + 1, self.scheme.take(places), seed, owners)


def require_columns(source: Source, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in source.frame]:
        raise InputError(f"The table has no column {listing(absent)}. It has {listing(source.frame, most=12)}.")


def prepare(source: Source, settings: DataSettings) -> Dataset:
    """Every screen asks for this on every click, so the answer is kept."""
    with _prepared_lock:
        known = _prepared.setdefault(source, LRUCache(DATASETS_KEPT))
        dataset = known.get(settings)
    dataset = dataset or _prepare(source, settings)
    with _prepared_lock:
        known[settings] = dataset
    return dataset


def _prepare(source: Source, settings: DataSettings) -> Dataset:
    frame, target = source.frame, settings.target
    named = [*settings.targets, *settings.inputs, *settings.categories, *settings.group_by]
    require_columns(source, [*named, settings.time_column] if settings.time_column else named)
    y, order, lags = _target(source, target), _order(source, settings), _lags(source, settings)
    inputs = frame[list(settings.inputs)]
    inputs = lags.beside(inputs, frame.iloc[order]) if lags.pairs else inputs
    if inputs.columns.empty:
        raise InputError("Choose at least one input column.")

    # Rows with any target are split together, so that every target has the same test rows.
    measured = np.isfinite(np.fmax.reduce([_target(source, name) for name in settings.targets]))
    usable = order[lags.reach :][measured[order[lags.reach :]]]
    known, needed = ~np.isnan(y[usable]), FEWEST_ROWS + 4 * settings.gap
    if known.sum() < needed:
        rows = count(known.sum(), "row") + (" with enough rows before it" if lags.reach else "")
        raise InputError(f"{target!r} has a value in {rows}. A study needs at least {needed}.")
    scheme = _scheme(frame, usable, settings)
    train, test = _split(scheme, settings, usable >= len(frame) - source.test_rows if source.test_rows else None)
    encoding = Encoding.fit(inputs.iloc[usable[train]], settings.categories)
    train, test = train[known[train]], test[known[test]]
    if not len(test) and settings.part != "all":
        raise InputError(f"None of the test rows has a value of {target!r}. Try another split.")

    notes = Encoding(encoding.columns[: len(settings.inputs)]).notes(inputs)
    if unknown := int(np.isnan(y).sum()):
        notes.append(f"{target!r} has no value in {count(unknown, 'row')}, set aside to be predicted.")
    if lags.reach:
        notes.append(
            f"Earlier rows add {count(len(lags.pairs), 'input')}. The first {count(lags.reach, 'row')} lack that "
            "history, and are not used."
        )
    return Dataset(inputs, y, usable[train], usable[test], lags, encoding, scheme.take(train), tuple(notes))


def _target(source: Source, name: str) -> Floats:
    if source.kinds[name] != "number":
        raise InputError(f"The target must be a column of numbers, and {name!r} is not.")
    y = as_numbers(source.frame[name])
    if np.isinf(y).any():
        raise InputError(f"{name!r} is infinite in row {np.isinf(y).argmax() + 1}.")
    return y


def _order(source: Source, settings: DataSettings) -> Indices:
    """A test file's rows always come last, so that no training row can look back at one."""
    order = time_order(source.frame, settings.time_column if settings.validation == "time" else None)
    return order[np.argsort(order >= len(order) - source.test_rows, kind="stable")]


def _lags(source: Source, settings: DataSettings) -> Lags:
    if settings.validation != "time":
        return Lags()
    skipped = (*settings.categories, settings.time_column)
    numbers = [name for name in settings.inputs if name not in skipped and source.kinds[name] == "number"]
    return Lags.of(numbers, settings.rows_of_history, settings.target, settings.delay)


def _scheme(frame: pd.DataFrame, rows: Indices, settings: DataSettings) -> Scheme:
    if settings.validation == "time":
        return Scheme(np.arange(len(rows)), ordered=True, gap=settings.gap)
    if settings.validation == "groups" and not settings.group_by:
        raise InputError("Choose the columns that make a group.")
    names = list(settings.group_by if settings.validation == "groups" else settings.inputs)
    groups = _alike(frame[names], rows)
    if settings.validation == "random":
        return Scheme.of_settings(groups)
    if groups.max() < 3:
        raise InputError(
            f"{listing(names)} makes only {count(groups.max() + 1, 'group')}. Testing on new groups takes at least 4."
        )
    return Scheme(groups)


def _alike(columns: pd.DataFrame, rows: Indices) -> Indices:
    """A label for each of these rows. Equal rows share one, and labels count up in order of first appearance."""
    # A few columns mostly tell every row apart already, and grouping by a hundred is slow.
    if not columns.iloc[rows, :4].duplicated().any():
        return np.arange(len(rows))
    return np.asarray(columns.iloc[rows].groupby(list(columns), sort=False, dropna=False).ngroup(), dtype=np.intp)


def _split(scheme: Scheme, settings: DataSettings, from_test_file: np.ndarray | None) -> Fold:
    rows = np.arange(len(scheme.groups))
    if settings.part == "all":
        return rows, rows[:0]
    if settings.part != "test":
        folds = scheme.folds(OUTER_FOLDS, settings.split_seed)
        return folds[settings.part % len(folds)]
    if from_test_file is None:
        return scheme.split(settings.test_share, settings.split_seed)
    if not from_test_file.any():
        raise InputError(f"The test file has no value of {settings.target!r} to test against.")
    return rows[~from_test_file], rows[from_test_file]
