"""The table that a study is about."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from swarmfit.data.reader import Table
from swarmfit.errors import InputError
from swarmfit.study.check import Check
from swarmfit.study.spec import DataSettings
from swarmfit.words import count, listing


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    test_rows: int = 0  # how many of the last rows came from a test file
    # By target, as `suggest` makes them.
    checks: dict[str, tuple[Check, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, table: Table, test: Table | None = None) -> "Source":
        if test is None:
            return cls(name, table.frame, tuple(table.notes))
        if absent := [column for column in table.frame.columns if column not in test.frame]:
            raise InputError(f"The test file has no column {listing(absent)}.")
        frame = pd.concat([table.frame, test.frame[table.frame.columns]], ignore_index=True)
        where = f"The test file's {count(len(test.frame), 'row')} are numbered from {len(table.frame) + 1:,}."
        return cls(name, frame, (*table.notes, where, *(f"Test file: {note}" for note in test.notes)), len(test.frame))

    def checks_for(self, data: DataSettings) -> list[Check]:
        """A column that has become a target needs no more said about it."""
        return [check for check in self.checks.get(data.target, ()) if not set(check.columns) & set(data.other_targets)]

    @cached_property
    def digest(self) -> str:
        """Of every cell, so that no edit can be served an old result."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr([self.test_rows, *self.frame.dtypes.items()]).encode() + cells).hexdigest()
