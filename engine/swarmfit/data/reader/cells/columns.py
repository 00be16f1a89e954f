"""Give each column a usable name and a type: numbers, dates or text."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from swarmfit.errors import InputError

from ..reading import Reading
from ..spellings import MISSING_AMONG_VALUES, Texts
from .categories import are_codes, as_categories
from .dates import Dates, find_dates, known_dates, numbers_as_dates, parse_dates
from .numbers import Numerals, are_inexact, as_texts, find_numerals, parse_numerals, plain_numbers
from .times import join_times, parse_durations

Columns: TypeAlias = "dict[str, pd.Series[Any]]"


@dataclass
class _Sorted:
    """Columns by what they hold. Decimal marks, the order of dates and markers are settled across the table."""

    typed: Columns = field(default_factory=dict)
    numerals: dict[str, Numerals] = field(default_factory=dict)
    dates: dict[str, Dates] = field(default_factory=dict)
    labels: dict[str, Texts] = field(default_factory=dict)
    expected: dict[str, Texts] = field(default_factory=dict)  # cells that should have become numbers or dates
    markers: Counter[Hashable] = field(default_factory=Counter)
    plain_points: int = 0


def name_columns(raw: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    if raw.empty:
        raise InputError("The table has no rows of data.")
    names = _unique_names(list(raw.columns), reading)
    reading.known = reading.known.under(names)
    return raw.set_axis(names, axis=1)


def type_columns(raw: pd.DataFrame, reading: Reading) -> Columns:
    """Type a frame of texts and numbers whose index says where each row is in the file."""
    found = _Sorted()
    for name in raw.columns:
        _sort(name, raw[name], found, reading)
    typed = found.typed | parse_dates(found.dates, reading)
    if not all(map(pd.api.types.is_numeric_dtype, raw.dtypes)):
        parsed = parse_numerals(found.numerals, found.plain_points, reading)
        typed |= {name: values[np.isfinite(values)] for name, values in parsed.items()}
    gaps = set(found.markers)
    for name, cells in found.labels.items():
        typed[name], markers = as_categories(name, cells, gaps, reading)
        found.markers.update(markers.tolist())
    if found.markers:
        reading.tell("missing_markers", markers=dict(found.markers.most_common()))
    for name, cells in found.expected.items():
        if len(strays := cells[~cells.index.isin(typed[name].index)]):
            kind = "not_numbers" if pd.api.types.is_numeric_dtype(typed[name]) else "not_dates"
            reading.tell(kind, column=name, cells=reading.quote(strays))
    return {name: typed[name].reindex(raw.index) for name in raw.columns}


def _sort(name: str, cells: "pd.Series[Any]", found: _Sorted, reading: Reading) -> None:
    kind = reading.known.kinds.get(name)
    if pd.api.types.is_numeric_dtype(cells):
        if kind not in ("category", "date") and (kind or not _are_ones(cells)):
            found.typed[name] = cells[np.isfinite(cells)]
            found.expected[name] = cells[np.isinf(cells)].astype("str")
            return
        cells = as_texts(cells)
    if kind == "category":
        found.labels[name] = cells
    elif kind != "date" and reading.asked.decimal != "," and (values := plain_numbers(cells)) is not None:
        if kind is None and _are_ones(values):
            found.labels[name] = cells
            return
        found.typed[name] = values
        found.plain_points += int(cells.iloc[:200].str.contains(".", regex=False).any())
    else:
        filled = cells[cells != ""]
        lower = filled.str.lower()
        is_missing = lower.isin(MISSING_AMONG_VALUES | reading.missing)
        if _sort_values(name, filled[~is_missing], len(cells), found, reading):
            found.expected[name] = filled[~is_missing]
            found.markers.update(filled[is_missing & ~lower.isin(reading.missing)].value_counts().to_dict())
        else:
            found.labels[name] = cells


def _sort_values(name: str, cells: Texts, rows: int, found: _Sorted, reading: Reading) -> bool:
    """Whether the cells, none of them missing, are numbers, durations or dates."""
    kind = reading.known.kinds.get(name)
    if kind == "date":
        found.dates[name] = known_dates(cells)
        return True
    numerals = find_numerals(name, cells, is_sure=kind is not None)
    words = cells.iloc[:0] if len(numerals.texts) == len(cells) else cells[~cells.index.isin(numerals.texts.index)]
    is_mostly_numbers = len(numerals.texts) > len(words)
    if (kind == "duration" or not is_mostly_numbers) and (hours := parse_durations(name, cells, reading)) is not None:
        bare = pd.to_numeric(cells[cells.str.fullmatch(r"0+" if kind != "duration" else r"[0-9]+(\.[0-9]+)?")])
        found.typed[name] = pd.concat([hours, bare.astype(float)])
        reading.durations.append(name)
    elif kind is None and is_mostly_numbers and _are_labels(name, numerals, words, rows):
        reading.tell("codes", column=name, cells=reading.quote((words if len(words) else cells).iloc[:1]))
        return False
    elif kind or is_mostly_numbers:
        found.numerals[name] = numerals
    elif (dates := find_dates(cells)) is not None:
        found.dates[name] = dates
    else:
        if 4 * len(numerals.texts) > len(cells):
            reading.tell("numbers_as_text", column=name, cells=reading.quote(words))
        return False
    return True


def _are_labels(name: str, numerals: Numerals, words: Texts, rows: int) -> bool:
    if numerals.unit or numerals.qualifiers.cells:
        return False
    return are_inexact(numerals.texts, rows) or are_codes(name, numerals.texts, words)


def _are_ones(values: "pd.Series[float]") -> bool:
    """Whether 1 is used as a tick."""
    numbers = values.to_numpy()
    ones = np.count_nonzero(numbers == 1)
    return bool(1 < ones < len(numbers) - 1 and ones + np.isnan(numbers).sum() == len(numbers))


def assemble(columns: Columns, reading: Reading) -> pd.DataFrame:
    """Apply the codes for missing, complete the dates and leave out what is empty."""
    codes = pd.to_numeric(pd.Series(reading.asked.missing, dtype="str").str.replace(",", "."), errors="coerce")
    for name, column in columns.items():
        if pd.api.types.is_numeric_dtype(column):
            column = column.mask(column.isin(codes)) if len(codes) else column
            # Formats differ in whether they tell 28 from 28.0, so the values decide.
            is_whole = ((column == column.round()) & (column.abs() < 2**63)).all()
            column = column.astype("int64" if is_whole else "float64")
            columns[name] = column if name in reading.known.kinds else numbers_as_dates(name, column, reading)
    join_times(columns, reading)
    if empty := [name for name, column in columns.items() if name not in reading.known.kinds and column.isna().all()]:
        if len(empty) == len(columns):
            raise InputError("Every value in the table is missing.")
        reading.tell("columns_without_values", columns=empty)
    return pd.DataFrame(columns).drop(columns=empty).reset_index(drop=True)


def _unique_names(given: list[str], reading: Reading) -> list[str]:
    given = [" ".join(name.splitlines()).strip() for name in given]
    names: list[str] = []
    taken = set(given)
    for number, name in enumerate(given, 1):
        if not name or name in names:
            stem = name = name or f"column_{number}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem}_{copy}"
            taken.add(name)
        names.append(name)
    if not any(given):
        reading.tell("no_names")
    elif renamed := [name for name, before in zip(names, given, strict=True) if name != before]:
        reading.tell("names_made_up", columns=renamed)
    return names
