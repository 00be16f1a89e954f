"""A table's columns to a file and back."""

from typing import Any

import numpy as np
import pandas as pd

from swarmfit.data.reader.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from swarmfit.formats.container import require
from swarmfit.formats.study_schema import Table, Values


def values_of(column: pd.Series) -> Values:
    name = str(column.name)
    if column.dtype.kind == "M":
        return Values(name=name, microseconds=column.to_numpy("datetime64[us]").view(np.int64))
    if column.dtype.kind == "i":
        return Values(name=name, integers=column.to_numpy(np.intp))
    if pd.api.types.is_numeric_dtype(column):
        return Values(name=name, numbers=column.to_numpy(float))
    codes, texts = column.factorize()
    return Values(name=name, codes=codes, texts=tuple(map(str, texts)))


def frame_of(table: Table) -> pd.DataFrame:
    """Arrays and texts are stored once however often they occur, so the size is checked as they are spelt out."""
    columns: dict[str, Any] = {}
    cells = characters = 0
    for stored in table.columns:
        values = next(each for _, each in stored if isinstance(each, np.ndarray))
        cells += values.size
        require(cells <= 2 * MAX_CELLS)  # a test file counts too
        if stored.codes is not None:
            characters += np.array([*map(len, stored.texts), 0])[values].sum()
            require(characters <= 2 * MAX_UNPACKED_BYTES)
            columns[stored.name] = pd.array(np.array([*stored.texts, None], dtype=object)[values], dtype="str")
        else:
            columns[stored.name] = values if stored.microseconds is None else values.view("datetime64[us]")
    return pd.DataFrame(columns)
