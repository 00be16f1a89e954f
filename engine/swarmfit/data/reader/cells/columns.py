"""Give each column a usable name and a type: numbers, dates or text."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from swarmfit.errors import InputError

from ..reading import Reading
from ..spellings import MISSING, MISSING_AMONG_VALUES, Texts
from .dates import numbers_as_dates, parse_dates
from .numbers import Numerals, find_numerals, parse_numerals, plain_numbers


def type_columns(raw: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Type a frame of texts and numbers whose index says where each row is in the file."""
    if raw.empty:
        raise InputError("The table has no rows of data.")
    raw = raw.set_axis(_unique_names(list(raw.columns), reading), axis=1)
    codes = {code.strip().lower() for code in reading.asked.missing}
    typed: dict[str, pd.Series[Any]] = {}
    numerals: dict[str, Numerals] = {}
    expected: dict[str, Texts] = {}  # cells that should have become numbers or dates
    markers: Counter[Hashable] = Counter()
    plain_points = 0

    for name in raw.columns:
        cells = raw[name]
        if pd.api.types.is_numeric_dtype(cells):
            typed[name] = cells[np.isfinite(cells)]
            expected[name] = cells[np.isinf(cells)].astype("str")
            continue
        if reading.asked.decimal != "," and (values := plain_numbers(cells)) is not None:
            typed[name] = values
            plain_points += int(cells.iloc[:200].str.contains(".", regex=False).any())
            continue
        cells = cells[cells != ""]
        lower = cells.str.lower()
        is_missing = lower.isin(MISSING_AMONG_VALUES | codes)
        present = cells[~is_missing]
        if 2 * len((found := find_numerals(present)).texts) > len(present):
            numerals[name], expected[name] = found, present
        elif (dates := parse_dates(name, present, reading)) is not None:
            typed[name], expected[name] = dates, present
        else:
            is_missing = lower.isin(MISSING | codes)
            # Programs differ in how they capitalise truth values.
            typed[name] = (lower if lower[~is_missing].isin(["true", "false"]).all() else cells)[~is_missing]
            if 4 * len(found.texts) > len(present):
                reading.tell("numbers_as_text", column=name, cells=reading.quote(present.drop(found.texts.index)))
        markers.update(cells[is_missing & ~lower.isin(codes)].value_counts().to_dict())

    if not all(map(pd.api.types.is_numeric_dtype, raw.dtypes)):
        parsed = parse_numerals(numerals, plain_points, reading)
        typed |= {name: values[np.isfinite(values)] for name, values in parsed.items()}
    if markers:
        reading.tell("missing_markers", markers=dict(markers.most_common()))
    for name, cells in expected.items():
        if len(strays := cells[~cells.index.isin(typed[name].index)]):
            kind = "not_numbers" if pd.api.types.is_numeric_dtype(typed[name]) else "not_dates"
            reading.tell(kind, column=name, cells=reading.quote(strays))
    return _assemble({name: typed[name].reindex(raw.index) for name in raw.columns}, reading)


def _assemble(columns: "dict[str, pd.Series[Any]]", reading: Reading) -> pd.DataFrame:
    codes = pd.to_numeric(pd.Series(reading.asked.missing, dtype="str").str.replace(",", "."), errors="coerce")
    for name, column in columns.items():
        if pd.api.types.is_numeric_dtype(column):
            column = column.mask(column.isin(codes)) if len(codes) else column
            # Formats differ in whether they tell 28 from 28.0, so the values decide.
            is_whole = ((column == column.round()) & (column.abs() < 2**63)).all()
            columns[name] = numbers_as_dates(name, column.astype("int64" if is_whole else "float64"), reading)
    if empty := [name for name, column in columns.items() if column.isna().all()]:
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
