"""Rows in time order, as numbers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Indices
from swarmfit.data.calendar import Calendar
from swarmfit.data.cells import as_numbers, kind_of
from swarmfit.data.encoding import Column
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.preparation import Preparation
from swarmfit.notes import Note, note


@dataclass(frozen=True, eq=False)
class Log:
    times: Floats  # with no clock, the rows' numbers
    x: Floats
    doubt: Floats
    values: Floats  # the target, and then each other column that the model looks back on

    @classmethod
    def of(cls, frame: pd.DataFrame, rows: Encoded, times: Floats, preparation: Preparation, target: str) -> "Log":
        """In the frame's own order."""
        names = _looked_back(preparation, target)
        clean = preparation.cleaned(frame.reindex(columns=names))
        return cls(times, *rows, np.column_stack([as_numbers(clean[name]) for name in names]))

    def __len__(self) -> int:
        return len(self.times)

    def __add__(self, other: "Log") -> "Log":
        return Log(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def y(self) -> Floats:
        return self.values[:, 0]

    @property
    def rows(self) -> Encoded:
        return Encoded(self.x, self.doubt)

    def take(self, rows: Indices | slice) -> "Log":
        return Log(*(array[rows] for array in vars(self).values()))

    def looking_back(self, preparation: Preparation, target: str) -> "Log":
        """With each earlier value read afresh from these rows. A gap takes the value before it."""
        x, doubt, owners = self.x.copy(), self.doubt.copy(), np.array(preparation.owners)
        past = pd.DataFrame(self.values, columns=_looked_back(preparation, target)).ffill()
        for column in preparation.columns:
            if column.back:
                own = owners == column.name
                x[:, own], doubt[:, own] = column.encode(past[column.source].shift(column.back))
        return replace(self, x=x, doubt=doubt)


def _looked_back(preparation: Preparation, target: str) -> list[str]:
    return list(dict.fromkeys([target, *(column.source for column in preparation.columns if column.back)]))


def clock_of(frame: pd.DataFrame, preparation: Preparation) -> Column | None:
    name = preparation.time_column
    return Column(name, kind_of(frame[name])).fitted(frame[name]) if name and frame[name].notna().any() else None


def times_of(clock: Column, values: pd.Series) -> Floats:
    """A row with no time keeps that of the row above."""
    return as_numbers(pd.Series(clock.numbers(values)[:, 0]).ffill().bfill())


def uneven_notes(times: Floats, rows: Indices, calendar: Calendar) -> list[Note]:
    """Where so many rows back is not so many steps back. `rows` are the table's, in the order of these times."""
    notes = []
    if len(again := rows[1:][np.diff(times) == 0]):
        notes.append(note("time_repeats", count=len(again), rows=again[:10] + 1))
    if calendar.is_regular and len(late := rows[1:][np.diff(calendar.counts(times)) > 1.5]):
        notes.append(note("time_holes", count=len(late), rows=late[:10] + 1))
    return notes
