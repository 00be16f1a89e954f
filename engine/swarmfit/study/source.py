"""The table that a study is about."""

import hashlib
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
from cachetools import LRUCache

from swarmfit.data.cells import Kind, kind_of
from swarmfit.data.reader import ReadOptions, Table, loose_name, read_table
from swarmfit.errors import InputError
from swarmfit.fitted.model import Habits
from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import Note, note
from swarmfit.study.checks.check import Check
from swarmfit.tuning.dataset import Dataset, Holding, prepare
from swarmfit.words import listing

# For each table that is still in use, its last few datasets.
_prepared: "WeakKeyDictionary[Source, LRUCache[tuple[DataSettings, Holding], Dataset]]" = WeakKeyDictionary()
_prepared_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    frame: pd.DataFrame
    notes: tuple[Note, ...] = ()
    test_rows: int = 0  # how many of the last rows came from a test file
    # By target, as `suggest` makes them.
    checks: dict[str, tuple[Check, ...]] = field(default_factory=dict)
    habits: Habits = field(default_factory=Habits)
    tables: tuple[Table, ...] = ()  # that it was read from, in this process

    @classmethod
    def of(cls, name: str, table: Table, test: Table | None = None) -> "Source":
        durations = tuple(column for column, kind in table.kinds.items() if kind == "duration")
        habits = Habits(durations, table.reading.day_first, table.reading.missing)
        source = cls(name, table.frame, _remarks(table), habits=habits, tables=(table,))
        if test is None:
            return source
        own = {loose_name(column): column for column in table.frame.columns}
        rows = test.frame.rename(
            columns=lambda column: column if column in table.frame else own.get(loose_name(column), column)
        )
        if absent := [column for column in table.frame.columns if column not in rows]:
            raise InputError(f"The test file has no column {listing(absent)}.")
        frame = pd.concat([table.frame, rows[table.frame.columns]], ignore_index=True)
        where = note("test_file_rows", rows=len(rows), first=len(table.frame) + 1)
        notes = (*source.notes, where, *(note("of_test_file", note=each) for each in _remarks(test)))
        return replace(source, frame=frame, notes=notes, test_rows=len(rows), tables=(table, test))

    @classmethod
    def read(cls, file: Path, options: ReadOptions, test_file: Path | None = None) -> "Source":
        table = read_table(file, **options.model_dump())
        return cls.of(file.name, table, read_like(table, options, test_file) if test_file else None)

    @property
    def as_written(self) -> pd.DataFrame:
        """The user's own cells, where the file is still at hand."""
        return pd.concat([table.as_written for table in self.tables], ignore_index=True) if self.tables else self.frame

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"tables": ()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(self.frame[name]) for name in self.frame.columns}

    def columns_of(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def checks_for(self, data: DataSettings) -> list[Check]:
        """A column that has become a target needs no more said about it."""
        checks = self.checks.get(data.target, ())
        return [check for check in checks if check.is_about_rows or not set(check.columns) & set(data.other_targets)]

    def notes_for(self, data: DataSettings) -> list[Note]:
        return [*(check.note(data) for check in self.checks_for(data)), *self.notes]

    def dataset(self, data: DataSettings, holding: Holding = "test") -> Dataset:
        """Every screen asks for this on every click, so the answer is kept."""
        with _prepared_lock:
            known = _prepared.setdefault(self, LRUCache(4))
            dataset = known.get((data, holding))
        dataset = dataset or prepare(self.frame, data, holding, self.test_rows)
        with _prepared_lock:
            known[data, holding] = dataset
        return dataset

    @cached_property
    def digest(self) -> str:
        """Of every cell, so that no edit can be served an old result."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr([self.test_rows, *self.frame.dtypes.items()]).encode() + cells).hexdigest()


def read_like(table: Table, options: ReadOptions, source: Path | bytes, name: str | None = None) -> Table:
    """A test file, whose columns are of the kinds that the table's are."""
    levels = {
        column: table.frame[column].dropna().unique() for column, kind in table.kinds.items() if kind == "category"
    }
    known: dict[str, Any] = {"kinds": table.kinds, "levels": levels, "day_first_if_unsure": table.reading.day_first}
    return read_table(source, name=name, **known, **options.for_other_files())


def _remarks(table: Table) -> tuple[Note, ...]:
    """Preparing the rows says what becomes of a code for a missing value."""
    return tuple(each for each in table.remarks if each.kind != "missing_code")
