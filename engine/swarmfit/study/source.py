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
    def of(cls, name: str, table: Table) -> "Source":
        durations = tuple(column for column, kind in table.kinds.items() if kind == "duration")
        habits = Habits(durations, table.reading.day_first, table.reading.missing)
        return cls(name, table.frame, _remarks(table), habits=habits, tables=(table,))

    @classmethod
    def read(
        cls, file: Path, options: ReadOptions, test_file: Path | None = None, test_sheet: str | None = None
    ) -> "Source":
        source = cls.of(file.name, read_table(file, **options.model_dump()))
        return source.with_test_file(source.read_like(test_file, options, sheet=test_sheet)) if test_file else source

    def read_like(
        self, file: Path | bytes, options: ReadOptions, name: str | None = None, sheet: str | None = None
    ) -> Table:
        """A test file, whose columns are of the kinds that this table's are."""
        known: dict[str, Any] = {
            "kinds": self.kinds | dict.fromkeys(self.habits.durations, "duration"),
            "levels": {column: self.frame[column].dropna().unique() for column in self.columns_of("category")},
            "day_first_if_unsure": self.habits.day_first,
        }
        return read_table(file, name=name, sheet=sheet, **known, **options.for_other_files())

    def with_test_file(self, test: Table) -> "Source":
        """A column that it lacks is empty in its rows, which matters only if that column is used."""
        own = {loose_name(column): column for column in self.frame.columns}
        rows = test.frame.rename(
            columns=lambda column: column if column in self.frame else own.get(loose_name(column), column)
        )
        frame = pd.concat([self.frame, rows[[name for name in self.frame if name in rows]]], ignore_index=True)
        where = note("test_file_rows", rows=len(rows), first=len(self.frame) + 1)
        notes = (*self.notes, where, *(note("of_test_file", note=each) for each in _remarks(test)))
        return replace(self, frame=frame, notes=notes, test_rows=len(rows), tables=self.tables and (*self.tables, test))

    def without_test_file(self) -> "Source":
        if not self.test_rows:
            return self
        frame = self.tables[0].frame if self.tables else self.frame.iloc[: -self.test_rows]
        notes = tuple(each for each in self.notes if each.kind not in ("test_file_rows", "of_test_file"))
        return replace(self, frame=frame, notes=notes, test_rows=0, tables=self.tables[:1])

    def has_one_split(self, data: DataSettings) -> bool:
        """Time order, or a test file, leaves no other to draw."""
        return data.validation == "time" or self.test_rows > 0

    def cleaned(self, data: DataSettings) -> pd.DataFrame:
        """With codes missing and blanks as none, as a model would take them, while the settings can be used."""
        try:
            return self.dataset(data).preparation.cleaned(self.frame)
        except InputError:
            return self.frame

    def rows_to_learn_from(self, data: DataSettings) -> int:
        targets = self.cleaned(data)[list(data.targets)].iloc[: len(self.frame) - self.test_rows]
        return int(targets.notna().any(axis=1).sum())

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
        dataset = dataset or self._prepare(data, holding)
        with _prepared_lock:
            known[data, holding] = dataset
        return dataset

    def _prepare(self, data: DataSettings, holding: Holding) -> Dataset:
        if self.test_rows:
            clock = data.time_column if data.validation == "time" else None
            used = self.frame[[name for name in self.frame.columns if name in (*data.inputs, *data.targets, clock)]]
            is_absent = used.iloc[-self.test_rows :].isna().all() & used.notna().any()
            if is_absent.any():
                raise InputError(f"The test file has no column {listing(used.columns[is_absent])}, or it is empty.")
        return prepare(self.frame, data, holding, self.test_rows)

    @cached_property
    def digest(self) -> str:
        """Of every cell, so that no edit can be served an old result."""
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr([self.test_rows, *self.frame.dtypes.items()]).encode() + cells).hexdigest()


def _remarks(table: Table) -> tuple[Note, ...]:
    """Preparing the rows says what becomes of a code for a missing value."""
    return tuple(each for each in table.remarks if each.kind != "missing_code")
