"""The table that a study is about."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from swarmfit.data.encoding import Kind, kind_of
from swarmfit.data.reader import ReadOptions, Table, read_table
from swarmfit.errors import InputError
from swarmfit.study.checks.check import Check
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

    @classmethod
    def read(cls, file: Path, options: ReadOptions, test_file: Path | None = None) -> "Source":
        test = read_table(test_file, **options.for_other_files()) if test_file else None
        return cls.of(file.name, read_table(file, **options.model_dump()), test)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(self.frame[name]) for name in self.frame.columns}

    def columns_of(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def checks_for(self, data: DataSettings) -> list[Check]:
        """A column that has become a target needs no more said about it."""
        return [check for check in self.checks.get(data.target, ()) if not set(check.columns) & set(data.other_targets)]

    @cached_property
    def digest(self) -> str:
        """Of every cell, so that no edit can be served an old result."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr([self.test_rows, *self.frame.dtypes.items()]).encode() + cells).hexdigest()
