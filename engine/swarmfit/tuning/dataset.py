"""The one way from a table to numbers. Everything is learned from the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from swarmfit.analysis.metrics import spans_decades
from swarmfit.analysis.novelty import Novelty
from swarmfit.arrays import Floats, Fold, Indices, thinned
from swarmfit.data.calendar import Calendar
from swarmfit.data.cells import as_numbers, kind_of
from swarmfit.data.clocks import time_order
from swarmfit.data.codes import missing_codes
from swarmfit.data.encoding import Column
from swarmfit.data.gaps import Encoded, completed
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.series.log import clock_of, times_of, uneven_notes
from swarmfit.notes import Note, note
from swarmfit.tuning.blanks import with_telling_gaps, zero_blanks
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.words import count, listing

FEWEST_TO_SPLIT = 6
FEWEST_GROUPS = 4
OUTER_FOLDS = 5
# What is held out: the test rows, nothing, or one fold of a cross-validation.
Holding = Literal["test", "nothing"] | int


@dataclass(frozen=True, eq=False)
class Dataset:
    """`cells`, `x` and `y` cover every row of the table, in its order; `train` and `test` pick from them."""

    frame: pd.DataFrame
    data: DataSettings
    preparation: Preparation
    order: Indices  # of all the rows, in time
    train: Indices
    test: Indices
    groups: Indices  # of the training rows: those that share one are held out together
    notes: tuple[Note, ...]
    _views: dict[Preparation, "Dataset"] = field(default_factory=dict, init=False)

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.preparation.cells(self.frame, self.order)

    @cached_property
    def encoded(self) -> Encoded:
        return self.preparation.encode(self.cells)

    @cached_property
    def x(self) -> Floats:
        return completed(self.encoded, self.train)

    @cached_property
    def y(self) -> Floats:
        return as_numbers(self.preparation.cleaned(self.frame[[self.data.target]])[self.data.target])

    @cached_property
    def in_decades(self) -> bool:
        return spans_decades(self.y[self.train])

    @cached_property
    def weights(self) -> Floats:
        """Of the training rows. The median is 1, which is what a new row is taken to have."""
        weights = _weights(self.frame, self.data)[self.train]
        return np.asarray(weights / np.quantile(weights, 0.5, method="higher"))

    @cached_property
    def errors(self) -> Floats | None:
        """The training rows' stated errors, as multiples of their median. A row that states none has the median."""
        errors = _stated_errors(self.frame, self.data)[self.train]
        if not (errors > 0).any():
            return None
        return np.nan_to_num(errors / np.median(errors[errors > 0]), nan=1.0)

    @cached_property
    def novelty(self) -> Novelty:
        groups = self.groups if self.data.validation == "groups" else None
        ahead = [np.inf if label == self.preparation.time_column else 0.0 for label in self.preparation.labels]
        return Novelty(self.x[self.train], self.preparation.owners, groups, np.array(ahead))

    @cached_property
    def cautions(self) -> np.ndarray:
        """For each row of the table, why it is outside the training data, if it is a test row and is."""
        cautions = np.full(len(self.y), "", dtype=object)
        cautions[self.test] = self.novelty.reasons(self.x[self.test], self.encoded.doubt[self.test])
        return cautions

    @cached_property
    def glimpse(self) -> "Dataset":
        """As many training rows as tuning would see at once."""
        places = thinned(len(self.train), EXACT_ROWS)
        rows, some = np.arange(len(places)), self.train[places]
        frame = self.frame.iloc[some].reset_index(drop=True)
        glimpse = replace(self, frame=frame, order=rows, train=rows, test=rows[:0], groups=self.groups[places])
        vars(glimpse)["cells"] = self.cells.iloc[some]  # lags are read from the whole table
        return glimpse

    def seen_by(self, preparation: Preparation) -> "Dataset":
        """Every measured row, as the inputs of a model that was fitted to this table."""
        if preparation not in self._views:
            rows = np.append(self.train, self.test)
            self._views[preparation] = replace(self, preparation=preparation, train=rows, test=rows[:0], groups=rows)
        return self._views[preparation]


def require_columns(frame: pd.DataFrame, names: Iterable[str | None]) -> None:
    if absent := [name for name in names if name is not None and name not in frame]:
        raise InputError(f"The table has no column {listing(absent)}. It has {listing(frame, most=12)}.")


def prepare(frame: pd.DataFrame, data: DataSettings, holding: Holding = "test", test_rows: int = 0) -> Dataset:
    """`test_rows` is how many of the last rows came from a test file."""
    named = [*data.targets, *data.inputs, *data.categories, *data.group_by, data.time_column, data.weight_by]
    require_columns(frame, [*named, data.error_column, *(data.blank_is_zero or ())])
    preparation, weights = _outline(frame, data, test_rows), _weights(frame, data)
    clean = preparation.cleaned(frame)
    y, targets = _target(clean, data.target), np.column_stack([_target(clean, name) for name in sorted(data.targets)])
    order = time_order(frame, preparation.time_column)
    # A test file's rows always come last, so that no training row can look back at one.
    order = order[np.argsort(order >= len(order) - test_rows, kind="stable")]
    cells, reach = preparation.cells(frame, order), preparation.reach

    # Rows with any target are split together, so that every target has the same test rows.
    measured = np.isfinite(targets).any(axis=1) & (weights > 0)
    usable = order[reach:][measured[order[reach:]]]
    known, needed = ~np.isnan(y[usable]), 1 if holding == "nothing" else FEWEST_TO_SPLIT + 4 * data.rows_apart
    if known.sum() < needed:
        rows = count(known.sum(), "row") + (" with enough rows before it" if reach else "")
        raise InputError(f"{data.target!r} has a value in {rows}. It needs at least {max(needed, 3)}.")
    scheme = _scheme(frame, usable, data)
    train, test = _split(scheme, data, holding, usable >= len(frame) - test_rows if test_rows else None)
    preparation, cells = _learned(preparation, frame, order, cells, usable[train], targets, data.blank_is_zero is None)
    overlap: list[Note] = []
    if test_rows and holding == "test":
        test, overlap = _without_copies(frame, data, usable, (train, test), scheme)
    train, test = train[known[train]], test[known[test]]
    if not len(test) and holding != "nothing":
        raise InputError(f"None of the test rows has a value of {data.target!r}. Try another split.")

    notes = overlap + preparation.notes(frame, cells, data.target)
    if unknown := np.isnan(y).sum():
        notes.append(note("no_target", target=data.target, rows=unknown))
    if (_stated_errors(frame, data) > 0).any():
        notes.append(note("stated_errors", column=data.error_column, target=data.target))
    if weightless := np.sum(weights == 0):
        notes.append(note("no_weight", rows=weightless))
    if reach:
        notes.append(note("lags", inputs=len(preparation.columns) - len(data.inputs), rows=reach))
        if clock := clock_of(frame, preparation):
            times = times_of(clock, frame[clock.source])[order]
            notes += uneven_notes(times, order, Calendar.of(times, clock.kind == "date", clock.zone))
    return Dataset(frame, data, preparation, order, usable[train], usable[test], scheme.groups[train], tuple(notes))


def _learned(
    outline: Preparation,
    frame: pd.DataFrame,
    order: Indices,
    cells: pd.DataFrame,
    rows: Indices,
    targets: Floats,
    judges_blanks: bool,
) -> tuple[Preparation, pd.DataFrame]:
    """The preparation that these training rows teach, and the table's cells under it."""
    preparation = outline.fitted(training := cells.iloc[rows])
    if not training.isna().to_numpy().any():
        return preparation, cells
    if judges_blanks and (zeros := zero_blanks(preparation, frame.iloc[rows], training, targets[rows])):
        cells = (outline := replace(outline, zeros=zeros)).cells(frame, order)
        preparation = outline.fitted(training := cells.iloc[rows])
    return with_telling_gaps(preparation, training, targets[rows]), cells


def _without_copies(
    frame: pd.DataFrame, data: DataSettings, usable: Indices, split: Fold, scheme: Scheme
) -> tuple[Indices, list[Note]]:
    """A test file's rows that are not training rows too, and notes on what the two files share."""
    (train, test), notes = split, []
    same_row, same_inputs = (_alike(frame[list(names)], usable) for names in ((*data.inputs, data.target), data.inputs))
    if (is_copy := np.isin(same_row[test], same_row[train])).all():
        raise InputError("Every row of the test file is a training row too, so it tests nothing. Give other rows.")
    test, labels = test[~is_copy], scheme.groups if data.validation == "groups" else same_inputs
    if is_copy.any():
        notes.append(note("test_copies", rows=is_copy.sum()))
    if shared := np.isin(labels[test], labels[train]).sum():
        notes.append(note("test_groups" if data.validation == "groups" else "test_inputs", rows=shared, of=len(test)))
    return test, notes


def _outline(frame: pd.DataFrame, data: DataSettings, test_rows: int) -> Preparation:
    """The inputs, then the target's lags, then theirs. Nothing is learned yet."""
    own = [Column(name, "category" if name in data.categories else kind_of(frame[name])) for name in data.inputs]
    (of_target, of_inputs), clock = data.lags, data.time_column if data.validation == "time" else None
    lagged = [Column(data.target, "number", back) for back in of_target]
    numbers = [column for column in own if column.kind in ("number", "duration") and column.source != clock]
    lagged += [Column(column.source, "number", back) for column in numbers for back in of_inputs]
    if not own and not lagged:
        raise InputError("Choose at least one input column.")
    names = [*(column.source for column in own if column.kind == "number"), *data.targets]
    codes = {} if data.keep_codes else missing_codes(frame[names].iloc[: len(frame) - test_rows])
    pairs = tuple((name, code) for name, each in codes.items() for code in each)
    return Preparation((*own, *lagged), clock, pairs, data.blank_is_zero or ())


def _target(frame: pd.DataFrame, name: str) -> Floats:
    if kind_of(frame[name]) != "number":
        raise InputError(f"The target must be a column of numbers, and {name!r} is not.")
    y = as_numbers(frame[name])
    if np.isinf(y).any():
        raise InputError(f"{name!r} is infinite in row {np.isinf(y).argmax() + 1}.")
    return y


def _weights(frame: pd.DataFrame, data: DataSettings) -> Floats:
    weights = as_numbers(frame[data.weight_by]) if data.weight_by else np.ones(len(frame))
    if not (is_sound := np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"A weight must be a number of 0 or more, and that of row {is_sound.argmin() + 1} is not.")
    if not weights.any():
        raise InputError("Every weight is zero.")
    return weights


def _stated_errors(frame: pd.DataFrame, data: DataSettings) -> Floats:
    if (name := data.error_column) is None:
        return np.full(len(frame), np.nan)
    if kind_of(frame[name]) != "number":
        raise InputError(f"Measurement errors must be a column of numbers, and {name!r} is not.")
    errors = as_numbers(frame[name])
    if (is_wrong := (errors < 0) | np.isinf(errors)).any():
        raise InputError(f"A measurement error must be 0 or more, and {name!r} in row {is_wrong.argmax() + 1} is not.")
    return errors


def _scheme(frame: pd.DataFrame, rows: Indices, data: DataSettings) -> Scheme:
    if data.validation == "time":
        return Scheme(np.arange(len(rows)), ordered=True, gap=data.rows_apart)
    if data.validation == "random":
        return Scheme.of_settings(_alike(frame[list(data.inputs)], rows))
    if data.blocks and not data.group_by:
        return Scheme(np.searchsorted(data.blocks, rows, side="right"))
    if not data.group_by:
        raise InputError("Choose the columns that make a group.")
    return Scheme(_alike(frame[list(data.group_by)], rows))


def _alike(columns: pd.DataFrame, rows: Indices) -> Indices:
    """A label for each of these rows. Equal rows share one, and labels count up in order of first appearance."""
    if columns.columns.empty:
        return np.arange(len(rows))
    # A few columns mostly tell every row apart already, and grouping by a hundred is slow.
    if not columns.iloc[rows, :4].duplicated().any():
        return np.arange(len(rows))
    groups = columns.iloc[rows].groupby(list(columns), sort=False, dropna=False).ngroup()
    return np.asarray(groups, dtype=np.intp)


def _split(scheme: Scheme, data: DataSettings, holding: Holding, from_test_file: np.ndarray | None) -> Fold:
    rows = np.arange(len(scheme.groups))
    if holding == "nothing":
        return rows, rows[:0]
    if data.validation == "groups" and (groups := len(np.unique(scheme.groups))) < FEWEST_GROUPS:
        made = f"{listing(data.group_by) if data.group_by else 'The table'} makes only {count(groups, 'group')}"
        raise InputError(f"{made}. Testing on new groups takes at least {FEWEST_GROUPS}.")
    if holding != "test":
        folds = scheme.folds(OUTER_FOLDS, data.split_seed)
        return folds[holding % len(folds)]
    if from_test_file is None:
        return scheme.split(data.test_share, data.split_seed)
    if not from_test_file.any():
        raise InputError(f"The test file has no value of {data.target!r} to test against.")
    return rows[~from_test_file], rows[from_test_file]
