"""A table split and turned into numbers. Everything here is learned from the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Fold, Indices
from swarmfit.data.encoding import Encoding, as_numbers, kind_of
from swarmfit.data.lags import Lags, time_order
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators.fitting import Training
from swarmfit.study.source import Source
from swarmfit.study.spec import OUTER_FOLDS, DataSettings
from swarmfit.words import count, listing

FEWEST_ROWS = 6


@dataclass(frozen=True, eq=False)
class Dataset:
    """`inputs`, `x` and `y` cover every row of the table, in its order; `train` and `test` pick from them."""

    inputs: pd.DataFrame  # with any lags
    x: Floats
    y: Floats
    order: Indices  # every row, in time order where that applies
    train: Indices
    test: Indices
    lags: Lags
    encoding: Encoding
    scheme: Scheme  # of the training rows
    notes: tuple[str, ...]

    def training(self, seed: int) -> Training:
        return Training(
            self.x[self.train],
            self.y[self.train],
            tuple(self.encoding.labels),
            self.train + 1,
            self.scheme,
            seed,
            tuple(self.encoding.owners),
        )


def require_columns(source: Source, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in source.frame]:
        raise InputError(f"The table has no column {listing(absent)}. It has {listing(source.frame, most=12)}.")


def prepare(source: Source, settings: DataSettings) -> Dataset:
    frame, target = source.frame, settings.target
    require_columns(
        source,
        [
            *settings.targets,
            *settings.inputs,
            *settings.categories,
            *settings.group_by,
            *filter(None, [settings.time_column]),
        ],
    )
    y, order, lags = _target(source, target), _order(source, settings), _lags(frame, settings)
    inputs = lags.beside(frame[list(settings.inputs)], frame.iloc[order])
    if inputs.columns.empty:
        raise InputError("Choose at least one input column.")
    # Rows with any target are split together, so that every target has the same test rows.
    measured = np.isfinite(np.fmax.reduce([_target(source, name) for name in settings.targets]))
    usable = order[lags.reach :][measured[order[lags.reach :]]]
    known = ~np.isnan(y[usable])
    if known.sum() < FEWEST_ROWS + 4 * settings.gap:
        earlier = " with enough rows before it" * bool(lags.reach)
        raise InputError(
            f"{target!r} has a value in {count(known.sum(), 'row')}{earlier}. A study needs at least "
            f"{FEWEST_ROWS + 4 * settings.gap}."
        )

    scheme = _scheme(frame.iloc[usable], settings)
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
    return Dataset(
        inputs,
        encoding.apply(inputs),
        y,
        order,
        usable[train],
        usable[test],
        lags,
        encoding,
        scheme.take(train),
        tuple(notes),
    )


def _target(source: Source, name: str) -> Floats:
    if kind_of(source.frame[name]) != "number":
        raise InputError(f"The target must be a column of numbers, and {name!r} is not.")
    y = as_numbers(source.frame[name])
    if np.isinf(y).any():
        raise InputError(f"{name!r} is infinite in row {np.isinf(y).argmax() + 1}.")
    return y


def _order(source: Source, settings: DataSettings) -> Indices:
    """A test file's rows always come last, so that no training row can look back at one."""
    order = time_order(source.frame, settings.time_column if settings.validation == "time" else None)
    return order[np.argsort(order >= len(order) - source.test_rows, kind="stable")]


def _lags(frame: pd.DataFrame, settings: DataSettings) -> Lags:
    if settings.validation != "time":
        return Lags()
    skipped = (*settings.categories, settings.time_column)
    numbers = [name for name in settings.inputs if name not in skipped and kind_of(frame[name]) == "number"]
    return Lags.of(numbers, settings.rows_of_history, settings.target, settings.delay)


def _scheme(rows: pd.DataFrame, settings: DataSettings) -> Scheme:
    if settings.validation == "time":
        return Scheme(np.arange(len(rows)), ordered=True, gap=settings.gap)
    if settings.validation == "groups" and not settings.group_by:
        raise InputError("Choose the columns that make a group.")
    names = list(settings.group_by if settings.validation == "groups" else settings.inputs)
    groups = np.asarray(rows.groupby(names, sort=False, dropna=False).ngroup(), dtype=np.intp)
    if settings.validation == "random":
        return Scheme.of_settings(groups)
    if groups.max() < 3:
        raise InputError(
            f"{listing(names)} makes only {count(groups.max() + 1, 'group')}. Testing on new groups takes at least 4."
        )
    return Scheme(groups)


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
