"""The user's own cells, to give back beside what is predicted."""

from typing import Any

import pandas as pd

from ..reading import Reading
from ..spellings import NUMBER, STORED, Texts
from .columns import type_columns

# A spreadsheet keeps fifteen digits of a number, and no zeros before it.
LOSSY = r"[-+]?(?:0\d.*|\d{16,})|\+\d+"


def as_written(raw: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Numbers and dates where they hold all that was typed, and otherwise the text."""
    typed = type_columns(raw, reading)
    zoned = reading.columns_with("zoned_times")
    columns = {name: _own(raw[name], typed[name], name in zoned) for name in raw.columns}
    return pd.DataFrame(columns).reset_index(drop=True)


def _own(cells: "pd.Series[Any]", values: "pd.Series[Any]", is_zoned: bool) -> "pd.Series[Any]":
    if pd.api.types.is_numeric_dtype(cells):
        return cells.astype("str") if cells.dtype.kind in "iu" and cells.abs().max() >= 10**15 else _whole(cells)
    texts: Texts = cells[cells != ""]
    if values.count() == len(texts):
        if values.dtype.kind == "M" and not is_zoned and not texts.str.fullmatch(NUMBER).any():
            return values
        if values.dtype.kind in "if" and (texts.str.fullmatch(NUMBER) & ~texts.str.fullmatch(LOSSY)).all():
            return _whole(values)
    return texts.str.replace(STORED, r"\1", regex=True).reindex(cells.index)


def _whole(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """So that 7 is not written out as 7.0."""
    known = values.dropna()
    if known.empty or not ((known == known.round()) & (known.abs() < 10**15)).all():
        return values
    return values.astype("int64" if len(known) == len(values) else "Int64")
