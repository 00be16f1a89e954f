"""A whole study in one file: the table, the settings and every result."""

import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Indices
from swarmfit.errors import InputError
from swarmfit.formats.container import Document, pack, unpack
from swarmfit.study.checks.check import Check
from swarmfit.study.results import Results
from swarmfit.study.runs import Run
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task


class Saved(NamedTuple):
    source: Source
    study: Study
    results: dict[str, Results]  # by kind: "tuning", "comparison" and so on


@dataclass
class _Column:
    """Exactly one of the four holds the values. Text is its distinct values, and a number for each row."""

    name: str
    numbers: Floats | None = None
    integers: Indices | None = None
    microseconds: Indices | None = None  # since 1970
    codes: Indices | None = None
    texts: tuple[str, ...] = ()


@dataclass
class _Table:
    name: str
    columns: list[_Column]
    notes: tuple[str, ...]
    test_rows: int
    checks: dict[str, tuple[Check, ...]]


@dataclass
class _Results:
    table: int  # results that are out of date keep the table that made them
    study: Study
    tasks: list[Task]
    runs: list[Run | None]


class _StudyFile(Document):
    tables: list[_Table]  # the current one first
    study: Study
    results: dict[str, _Results]


def pack_study(saved: Saved) -> bytes:
    sources = list(dict.fromkeys([saved.source, *(results.source for results in saved.results.values())]))
    tables = [
        _Table(
            source.name,
            [_packed(source.frame[name]) for name in source.frame.columns],
            source.notes,
            source.test_rows,
            source.checks,
        )
        for source in sources
    ]
    results = {
        kind: _Results(
            sources.index(each.source), each.study, each.tasks, [each.runs.get(task.key) for task in each.tasks]
        )
        for kind, each in saved.results.items()
    }
    return pack("study", _StudyFile.model_construct(tables=tables, study=saved.study, results=results))


def unpack_study(source: str | os.PathLike[str] | bytes) -> Saved:
    file = unpack(source, "study", _StudyFile)
    try:
        sources = [
            Source(
                table.name,
                pd.DataFrame({column.name: _unpacked(column) for column in table.columns}),
                table.notes,
                table.test_rows,
                table.checks,
            )
            for table in file.tables
        ]
        results = {
            kind: Results(
                sources[each.table],
                each.study,
                each.tasks,
                {task.key: run for task, run in zip(each.tasks, each.runs, strict=True) if run},
            )
            for kind, each in file.results.items()
        }
        for each in results.values():
            _check(each)
        return Saved(sources[0], file.study, results)
    except (ValueError, LookupError, TypeError):
        raise InputError("The study file is damaged: its parts do not fit together.") from None


def _check(results: Results) -> None:
    for run in results.runs.values():
        for part in run.parts.values():
            if (
                not results.source.frame.index[part.rows].shape
                == part.actual.shape
                == part.distribution.interval()[:, 0].shape
            ):
                raise ValueError


def _packed(column: pd.Series) -> _Column:
    name = str(column.name)
    if pd.api.types.is_datetime64_any_dtype(column):
        return _Column(name, microseconds=column.to_numpy("datetime64[us]").view(np.int64))
    if pd.api.types.is_integer_dtype(column):
        return _Column(name, integers=column.to_numpy(np.intp))
    if pd.api.types.is_numeric_dtype(column):
        return _Column(name, numbers=column.to_numpy(float))
    codes, texts = column.factorize()
    return _Column(name, codes=codes, texts=tuple(map(str, texts)))


def _unpacked(column: _Column) -> pd.Series:
    if column.microseconds is not None:
        return pd.Series(column.microseconds.view("datetime64[us]"))
    if column.codes is not None:
        return pd.Series(np.array([*column.texts, None], dtype=object)[column.codes], dtype="str")
    return pd.Series(column.integers if column.numbers is None else column.numbers)
