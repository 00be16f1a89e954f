"""Cut the table out of a grid: its names, and its rows without titles, units, comments and totals."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from swarmfit.errors import InputError
from swarmfit.words import listing

from .grid import Grid
from .header import Head, find_header
from .options import WHITESPACE
from .reading import Reading
from .spellings import is_value

RULE = r"[-=+:|_ ]{3,}|```[a-z]*"
COMMENT = r"(?:#|//|%)(?: .*)?|#[A-Za-z#][^/!?]{3,}"
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|sd|std\.?( ?dev\.?)?|standard deviation|合计|总计|平均值?):?",
    re.IGNORECASE,
)
FOOT_ROWS = 20


def cut_table(grid: Grid, reading: Reading) -> pd.DataFrame:
    """A frame of texts, indexed by where each row is in the file."""
    if empty := int((~grid.filled.any(axis=1)).sum()):
        reading.tell("blank_rows", rows=empty)
    grid = grid.without_empty_rows()
    head = Head.of(grid, reading)
    transpose = head.is_sideways if reading.asked.transpose is None else reading.asked.transpose
    reading.used["transpose"] = transpose
    if transpose:
        if reading.asked.transpose is None:
            reading.tell("file_transposed")
        reading.row_noun = "column"
        grid = grid.transposed()
        grid = grid.without_empty_rows()
        head = Head.of(grid, reading)

    header = _header_index(grid, head, reading)
    if header is None:
        names, fields = [""] * grid.width, int(np.bincount(grid.field_counts).argmax())
        reading.used["header_row"] = 0
    else:
        names, fields = grid.row(header), int(grid.field_counts[header])
        reading.used["header_row"] = int(grid.lines[header])
        _skip(grid[:header], "rows_above_names", reading)
        grid = grid[header + 1 :]
        if (
            names[0] in ("#", "%")
            and reading.used.get("separator") == WHITESPACE
            and fields > grid.field_counts.max(initial=0)
        ):
            names, fields = [*names[1:], ""], fields - 1
        names[0] = names[0].removeprefix("# ")  # as NumPy's savetxt writes them
    if len(grid):
        grid = _data_rows(grid, names, head.value_columns, reading)
    if not len(grid):
        raise InputError("The table has no rows of data.")
    _check_fields(grid, fields, reading)

    in_use = [index for index, name in enumerate(names) if name or grid.filled[:, index].any()]
    if empty := fields - len(in_use):
        reading.tell("blank_columns", columns=empty)
    frame = pd.DataFrame({index: grid.column(index) for index in in_use})
    return frame.set_axis([names[index] for index in in_use], axis=1)


def _header_index(grid: Grid, head: Head, reading: Reading) -> int | None:
    asked = reading.asked.header_row
    if asked is None:
        return find_header(head, reading)
    if asked and asked not in grid.lines:
        raise InputError(f"There are no names on {reading.place(asked)}. Set another header_row.")
    return int(np.searchsorted(grid.lines, asked)) if asked else None


def _data_rows(grid: Grid, names: list[str], value_columns: NDArray[np.bool_], reading: Reading) -> Grid:
    first_in_use = int(grid.filled.any(axis=0).argmax())
    first = grid.column(first_in_use)
    is_aside = first.str.fullmatch(COMMENT).to_numpy(copy=True)
    if not value_columns[first_in_use]:  # "# 12" may then be a label, if the row is as full as the others
        counts = grid.filled.sum(axis=1)
        is_aside &= (counts != np.median(counts)) & (
            (counts == 1) | (grid.field_counts != np.median(grid.field_counts))
        )
    # Only the first cell is tested in bulk; the few rows that it singles out are looked at whole.
    for index in np.flatnonzero(first.str.fullmatch(RULE) | first.isin([name for name in names if name][:1])):
        row = grid.row(int(index))
        is_aside[index] = row == names or all(re.fullmatch(RULE, cell) for cell in row if cell)
    _skip(grid[is_aside], "rows_among_data", reading)
    grid = grid[~is_aside]
    if not len(grid) or not value_columns.any():
        return grid

    head = Head.of(grid, reading)
    misfits, fits = head.words[:, value_columns].sum(axis=1), head.values[:, value_columns].sum(axis=1)
    is_title = (fits == 0) & (head.grid.filled.sum(axis=1) == 1) & (not any(names))
    is_unitless = [set(head.grid.row(index)) <= {"", "-", "–"} for index in range(len(head.grid))]
    start = int(((misfits > fits) | is_title | is_unitless).argmin())
    _skip(grid[:start], "rows_above_data", reading)
    grid = grid[start:]

    end = _end_of_data(grid, value_columns, reading)
    _skip(grid[end:], "rows_below_data", reading)
    return grid[:end]


def _end_of_data(grid: Grid, value_columns: NDArray[np.bool_], reading: Reading) -> int:
    top = max(len(grid) - FOOT_ROWS, 1)
    if top >= len(grid):
        return len(grid)
    foot = Head.of(grid[top:], reading)
    usual_count = np.median(grid.filled[:top].sum(axis=1))
    end = len(grid)
    for index in reversed(range(len(foot.grid))):
        cells = [cell for cell in foot.grid.row(index) if cell]
        row = top + index
        after_gap = grid.lines[row] - grid.lines[top - 1] > index + 1
        set_apart = after_gap or grid.field_counts[row] != grid.field_counts[0]
        misfits, fits = foot.words[index, value_columns].sum(), foot.values[index, value_columns].sum()
        # A full row of words that follows the data closely is a failed measurement, not a remark.
        is_prose = misfits > fits and not is_value(cells[0]) and (set_apart or len(cells) < usual_count)
        is_remark = set_apart and not fits and foot.words[index].any()
        # "Max" or "Mean" may be a category, and then it occurs higher up too.
        label = int(foot.grid.filled[index].argmax())
        is_total = SUMMARY.fullmatch(cells[0]) and (grid.column(label) == cells[0]).sum() == 1
        if not (is_remark or is_prose or is_total):
            break
        end = row
    return end


def _check_fields(grid: Grid, fields: int, reading: Reading) -> None:
    """A row with more or fewer fields than the header may have its values under the wrong names."""
    counts = grid.field_counts
    too_long, too_short = grid.filled[:, fields:].any(axis=1), counts < fields
    spaced = reading.used.get("separator") == WHITESPACE
    if (uneven := too_long | (too_short & spaced)).any():
        index = int(uneven.argmax())
        raise InputError(
            f"{reading.place(grid.lines[index]).capitalize()} has {counts[index]} fields where {fields} are "
            f"expected: {listing([_shown(grid, index)])}. Correct it, or set separator or header_row."
        )
    if too_short.any():
        reading.tell("short_rows", fields=fields, rows=_quote(grid[too_short], reading))


def _skip(rows: Grid, kind: str, reading: Reading) -> None:
    if len(rows):
        reading.tell(kind, rows=_quote(rows, reading))


def _quote(rows: Grid, reading: Reading) -> dict[str, Any]:
    lines = rows.lines[:3]
    return reading.quote(pd.Series([_shown(rows, index) for index in range(len(lines))], lines), len(rows))


def _shown(grid: Grid, index: int) -> str:
    return " | ".join(cell for cell in grid.row(index) if cell)
