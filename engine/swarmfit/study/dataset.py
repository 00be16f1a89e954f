"""A table split and turned into numbers. Everything here is learned from the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.data.encoding import Encoding, as_numbers, kind_of
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators.fitting import Training
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings
from swarmfit.words import count, listing

FEWEST_ROWS = 6


@dataclass(frozen=True, eq=False)
class Dataset:
    """`x` and `y` cover every row of the table; `train` and `test` pick from them."""

    x: Floats
    y: Floats
    train: Indices
    test: Indices
    encoding: Encoding
    scheme: Scheme  # of the training rows
    notes: tuple[str, ...]

    def training(self, seed: int) -> Training:
        return Training(
            self.x[self.train], self.y[self.train], tuple(self.encoding.labels), self.train + 1, self.scheme, seed
        )


def require_columns(source: Source, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in source.frame]:
        raise InputError(f"The table has no column {listing(absent)}. It has {listing(source.frame, most=12)}.")


def prepare(source: Source, settings: DataSettings) -> Dataset:
    require_columns(source, [settings.target, *settings.inputs])
    if not settings.inputs:
        raise InputError("Choose at least one input column.")
    y, inputs = _target(source, settings.target), source.frame[list(settings.inputs)]
    known = np.flatnonzero(~np.isnan(y))
    if len(known) < FEWEST_ROWS:
        raise InputError(
            f"{settings.target!r} has a value in {count(len(known), 'row')}. A study needs at least {FEWEST_ROWS}."
        )

    scheme = Scheme.at_random(inputs.iloc[known].apply(lambda column: column.factorize()[0]).to_numpy(dtype=float))
    train, test = scheme.split(settings.test_share, settings.split_seed)
    encoding = Encoding.fit(inputs.iloc[known[train]], settings.categories)
    notes = encoding.notes(inputs)
    if len(known) < len(y):
        notes.append(
            f"{settings.target!r} has no value in {count(len(y) - len(known), 'row')}, set aside to be predicted."
        )
    return Dataset(encoding.apply(inputs), y, known[train], known[test], encoding, scheme.take(train), tuple(notes))


def _target(source: Source, name: str) -> Floats:
    if kind_of(source.frame[name]) != "number":
        raise InputError(f"The target must be a column of numbers, and {name!r} is not.")
    y = as_numbers(source.frame[name])
    if np.isinf(y).any():
        raise InputError(f"{name!r} is infinite in row {np.isinf(y).argmax() + 1}.")
    return y
