"""The table that a study is about."""

import hashlib
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import pandas as pd
from cachetools import LRUCache

from swarmfit.data.cells import Kind, kind_of
from swarmfit.data.reader import ReadOptions, Table, read_table
from swarmfit.errors import InputError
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

    @classmethod
    def of(cls, name: str, table: Table, test: Table | None = None) -> "Source":
        if test is None:
            return cls(name, table.frame, table.remarks)
        if absent := [column for column in table.frame.columns if column not in test.frame]:
            raise InputError(f"The test file has no column {listing(absent)}.")
        frame = pd.concat([table.frame, test.frame[table.frame.columns]], ignore_index=True)
        where = note("test_file_rows", rows=len(test.frame), first=len(table.frame) + 1)
        notes = (*table.remarks, where, *(note("of_test_file", note=each) for each in test.remarks))
        return cls(name, frame, notes, len(test.frame))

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
