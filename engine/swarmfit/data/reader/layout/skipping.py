"""Tell the user which rows were left out."""

from typing import Any

import pandas as pd

from ..grid import Grid
from ..reading import Reading
from ..spellings import as_typed


def skip(rows: Grid, kind: str, reading: Reading) -> None:
    if len(rows):
        reading.tell(kind, rows=quote(rows, reading))


def quote(rows: Grid, reading: Reading) -> dict[str, Any]:
    lines = rows.lines[:3]
    return reading.quote(pd.Series([shown(rows, index) for index in range(len(lines))], lines), len(rows))


def shown(grid: Grid, index: int) -> str:
    return " | ".join(as_typed(cell) for cell in grid.row(index) if cell)
