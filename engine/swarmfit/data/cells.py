"""What kind of values a column holds, and those values as numbers, dates or labels."""

from datetime import datetime, timedelta
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api import types

from swarmfit.arrays import Floats

Kind = Literal["number", "category", "date", "duration"]


def kind_of(column: pd.Series) -> Kind:
    if types.is_datetime64_any_dtype(column):
        return "date"
    if types.is_timedelta64_dtype(column):
        return "duration"
    if isinstance(column.dtype, pd.CategoricalDtype) or types.is_bool_dtype(column):
        return "category"
    if types.is_numeric_dtype(column):
        return "number"
    # A few stray words do not make a column of numbers a category.
    known = column.dropna()
    return "number" if pd.to_numeric(known, errors="coerce").notna().sum() >= 0.8 * len(known) else "category"


def as_numbers(column: pd.Series) -> Floats:
    """Dates as days since 1970 in UTC, and durations as seconds. Whatever is not a number is NaN."""
    if types.is_datetime64_any_dtype(column):
        naive = column.dt.tz_convert(None) if column.dt.tz else column
        column = (naive - pd.Timestamp("1970-01-01")) / pd.Timedelta(1, "D").as_unit("s")
    elif types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    return pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def as_dates(days: Floats) -> list[datetime]:
    """The other way, to the second."""
    return [datetime(1970, 1, 1) + timedelta(seconds=round(day * 86_400)) for day in days]


def as_labels(column: pd.Series) -> pd.Series:
    """Categories as text, with 4 and 4.0 the same code."""
    return column.astype("str").str.strip().str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def unboxed(column: pd.Series) -> pd.Series:
    """Dates, durations and truth values in pandas' own types, however a program held them."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return pd.Series(column.dt.to_timestamp())
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind in "mM":
        column = column.astype(object).where(column.notna(), None)
    held = types.infer_dtype(column) if column.dtype == object else ""
    if held.startswith("date"):
        zone = getattr(column.dropna().iloc[0], "tzinfo", None) if column.notna().any() else None
        return pd.to_datetime(column, utc=True).dt.tz_convert(zone)
    if held.startswith("timedelta"):
        return pd.to_timedelta(column)
    return column.astype("boolean") if held == "boolean" else column
