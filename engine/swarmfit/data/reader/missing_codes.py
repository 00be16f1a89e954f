"""Numbers that loggers and people write in place of a missing value."""

import re

import numpy as np
import pandas as pd

from .reading import Reading

USUAL_CODE = re.compile(r"-?9{2,}(\.9+|\.25)?|-200|-32768|32767|65535")


def point_out_codes(frame: pd.DataFrame, reading: Reading) -> tuple[str, ...]:
    """Find usual codes that lie far outside the other values of a column. They are left in place."""
    columns: dict[str, list[str]] = {}
    for name, column in frame.select_dtypes("number").items():
        for extreme in (column.min(), column.max()):
            code = f"{extreme:.12g}"
            if USUAL_CODE.fullmatch(code) and _stands_apart(extreme, column):
                columns.setdefault(code, []).append(str(name))
    for code, names in columns.items():
        reading.tell("missing_code", code=code, columns=names)
    return tuple(columns)


def _stands_apart(code: float, column: "pd.Series[float]") -> bool:
    others = column[column != code].dropna().unique()
    return bool(len(others) > 2 and (code < 0 <= others.min() or np.abs(others - code).min() > np.ptp(others)))
