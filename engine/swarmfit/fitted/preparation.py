"""The user's columns as a model's inputs."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Indices
from swarmfit.data.cells import as_numbers
from swarmfit.data.clocks import time_order
from swarmfit.data.encoding import Column
from swarmfit.data.gaps import Encoded
from swarmfit.data.reader import loose_name
from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.words import listing


@dataclass(frozen=True)
class Preparation:
    columns: tuple[Column, ...]
    time_column: str | None = None  # puts the rows in order, for the columns that look back
    codes: tuple[tuple[str, float], ...] = ()  # a column, and a number that means "missing" in it
    zeros: tuple[str, ...] = ()  # the columns in which a blank means none

    @property
    def needs(self) -> list[str]:
        return list(dict.fromkeys(column.source for column in self.columns))

    @property
    def labels(self) -> list[str]:
        return [label for column in self.columns for label in column.labels]

    @property
    def owners(self) -> list[str]:
        """The column that each input comes from."""
        return [column.name for column in self.columns for _ in column.labels]

    @property
    def reach(self) -> int:
        return max(column.back for column in self.columns)

    def only(self, names: Collection[str]) -> "Preparation":
        return replace(self, columns=tuple(column for column in self.columns if column.name in names))

    def fitted(self, cells: pd.DataFrame) -> "Preparation":
        return replace(self, columns=tuple(column.fitted(cells[column.name]) for column in self.columns))

    def cleaned(self, frame: pd.DataFrame) -> pd.DataFrame:
        changed = {name: frame[name].mask(frame[name].isna(), 0.0) for name in self.zeros if name in frame}
        for name, code in self.codes:
            if name in frame and (holds := frame[name].isin([code])).any():
                changed[name] = changed.get(name, frame[name]).mask(holds)
        return pd.DataFrame(dict(frame.items()) | changed, copy=False) if changed else frame

    def cells(self, frame: pd.DataFrame, order: Indices) -> pd.DataFrame:
        """Each column's values. Earlier ones are read in this order of the rows, and a gap takes the one before it."""
        frame = self.cleaned(frame)
        looking_back = {column.source for column in self.columns if column.back}
        past = {name: pd.Series(as_numbers(frame[name])[order], order).ffill() for name in looking_back}
        values = {
            column.name: past[column.source].shift(column.back) if column.back else frame[column.source]
            for column in self.columns
        }
        return pd.DataFrame(values, frame.index, copy=False)

    def encode(self, cells: pd.DataFrame) -> Encoded:
        x, doubt = zip(*(column.encode(cells[column.name]) for column in self.columns), strict=True)
        return Encoded(np.hstack(x), np.hstack(doubt, dtype=np.float32))

    def notes(self, frame: pd.DataFrame, cells: pd.DataFrame, target: str | None = None) -> list[Note]:
        used = [*self.needs, target]
        codes = [(name, code, frame[name].isin([code]).sum()) for name, code in self.codes if name in used]
        blanks = [(name, frame[name].isna().sum()) for name in self.zeros if name in used]
        return [
            *(
                note("code_as_missing", column=name, code=f"{code:.12g}", rows=rows)
                for name, code, rows in codes
                if rows
            ),
            *(note("blank_as_zero", column=name, rows=rows) for name, rows in blanks if rows),
            *(each for column in self.columns if not column.back for each in column.notes(cells[column.name])),
        ]

    def named(self, frame: pd.DataFrame, others: Collection[str] = ()) -> tuple[pd.DataFrame, list[Note]]:
        """Under the names that the model knows, and these others."""
        return by_loose_names(frame.reset_index(drop=True), list(dict.fromkeys([*self.needs, *others])))

    def new_rows(self, frame: pd.DataFrame) -> tuple[Encoded, list[Note]]:
        """As numbers, with notes on what was filled in. Columns are matched by name."""
        frame, notes = self.named(frame)
        if absent := [name for name in self.needs if name not in frame]:
            raise InputError(
                f"The model needs {listing(absent, 12)}, which the table lacks. It has {listing(frame.columns, 12)}."
            )
        clock = self.time_column if self.reach and self.time_column in frame else None
        cells = self.cells(frame, time_order(frame, clock))
        notes += self.notes(frame, cells)
        for each in notes:  # any other time in its place would give a forecast that looks right
            if each.kind == "unusable_value" and each.values["column"] == self.time_column:
                cell = f"{listing(each.values['values'][:1])} in row {each.values['first']} of {self.time_column!r}"
                raise InputError(f"{cell} cannot be read as a time. Write a date as in 2024-01-31.")
        notes += [note("looks_back", rows=self.reach)] if self.reach else []
        return self.encode(cells), notes


def by_loose_names(frame: pd.DataFrame, needed: list[str]) -> tuple[pd.DataFrame, list[Note]]:
    """A name that differs only in case, spaces or the width of its characters is taken, if it alone does."""

    spare = [name for name in frame.columns if name not in needed]
    matches = {
        name: [other for other in spare if loose_name(other) == loose_name(name)]
        for name in needed
        if name not in frame
    }
    renames = {found[0]: name for name, found in matches.items() if len(found) == 1}
    return frame.rename(columns=renames), [note("renamed", given=old, column=new) for old, new in renames.items()]
