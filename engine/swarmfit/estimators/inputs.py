"""Whatever a program passes in, as a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from swarmfit.data.cells import as_numbers, unboxed
from swarmfit.errors import InputError
from swarmfit.words import listing


def as_frame(table: Any) -> pd.DataFrame | None:
    """A table of pandas, Polars or Arrow, with its names as text. None for an array."""
    table = table.to_pandas() if hasattr(table, "to_pandas") else table
    if not isinstance(table, pd.DataFrame):
        return None
    names = pd.Index([str(name) for name in table.columns])
    if names.has_duplicates:
        raise InputError(f"Several columns are named {listing(names[names.duplicated()].unique())}.")
    table = table.set_axis(names, axis=1).reset_index(drop=True)
    return pd.DataFrame({name: unboxed(table[name]) for name in names}, table.index)


def as_targets(y: Any, allows_gaps: bool) -> pd.DataFrame:
    y = y.to_pandas() if hasattr(y, "to_pandas") else y
    gaps = "allow-nan" if allows_gaps or np.asarray(y).ndim == 2 else True
    values = check_array(y, dtype=np.float64, ensure_2d=False, ensure_all_finite=gaps, input_name="y")
    values = values.reshape(len(values), -1)
    usual = [getattr(y, "name", None) or "y"] if values.shape[1] == 1 else [f"y{j}" for j in range(values.shape[1])]
    targets = pd.DataFrame(values, columns=[str(name) for name in getattr(y, "columns", usual)])
    if targets.columns.has_duplicates:
        raise InputError("Two targets have the same name.")
    return targets


def attach(frame: pd.DataFrame, name: str, values: Any) -> str | None:
    """Add one value a row, if any were given, under a name that the frame does not have yet."""
    if values is None:
        return None
    check_consistent_length(frame, values := column_or_1d(values))
    while name in frame:
        name = f"{name} (given)"
    frame.insert(frame.shape[1], name, values, allow_duplicates=True)
    return name


def without_own_past(frame: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """Rows to predict hold the target, for its past values. So the training rows may too, and it is no input."""
    for name in targets.columns.intersection(frame.columns):
        if not np.array_equal(as_numbers(frame[name]), targets[name], equal_nan=True):
            raise InputError(f"With a delay, {name!r} is the target's own column, but it differs from y. Rename one.")
    return frame.drop(columns=targets.columns, errors="ignore")
