"""Tell the samples from the comments, units, statistics and remarks around them."""

import re

import numpy as np
from numpy.typing import NDArray

from ..grid import Grid
from ..reading import Reading
from ..spellings import is_value
from .header import Head
from .skipping import skip
from .summaries import FOOT_ROWS, SUMMARY, find_subtotals, start_of_summaries

RULE = r"[-=+:|_ ]{3,}|```[a-z]*"
COMMENT = r"(?:#|//|%)(?: .*)?|#[A-Za-z#][^/!?]{3,}"
ALSO_NAMES = ("max", "min", "sd")  # of people and places


def without_asides(grid: Grid, names: list[str], value_columns: NDArray[np.bool_], reading: Reading) -> Grid:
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
        # Among numbers, repeated names start a block.
        is_repeat = row[: len(names)] == names and (not value_columns.any() or is_value(first.iloc[index]))
        is_aside[index] = is_repeat or all(re.fullmatch(RULE, cell) for cell in row if cell)
    skip(grid[is_aside], "rows_among_data", reading)
    return grid[~is_aside]


def samples(grid: Grid, names: list[str], value_columns: NDArray[np.bool_], reading: Reading) -> Grid:
    head = Head.of(grid, reading)
    misfits, fits = head.words[:, value_columns].sum(axis=1), head.values[:, value_columns].sum(axis=1)
    is_title = (fits == 0) & (head.grid.filled.sum(axis=1) == 1) & (not any(names))
    is_unitless = [set(head.grid.row(index)) <= {"", "-", "–"} for index in range(len(head.grid))]
    is_text = (misfits > fits) | is_title | is_unitless
    start = next((row for row in range(len(is_text)) if not is_text[row] or _is_sample(head, row, names, reading)), 0)
    skip(grid[:start], "rows_above_data", reading)
    grid = grid[start:]

    is_subtotal = find_subtotals(grid, value_columns)
    skip(grid[is_subtotal], "subtotals", reading)
    if is_subtotal.any():
        grid = grid[~is_subtotal]
    end = _end_of_data(grid, value_columns, reading)
    # Statistics are judged together with any that their labels gave away, but without the remarks below them.
    last = end + sum(any(map(is_value, grid.row(row)[1:])) for row in range(end, len(grid)))
    start = start_of_summaries(grid[:last], value_columns)
    if start < last and grid.filled[start - 1].sum() == 1 and not any(map(is_value, grid.row(start - 1))):
        start -= 1  # their title
    end = min(end, start)
    skip(grid[end:], "rows_below_data", reading)
    return grid[:end]


def _is_sample(head: Head, row: int, names: list[str], reading: Reading) -> bool:
    """Whether a row of words has a category in its place, which a row of units would not."""
    levels = reading.known.under(names).levels
    for index, (name, cell) in enumerate(zip(names, head.grid.row(row), strict=False)):
        is_label = head.words[row, index] and not head.value_columns[index]
        if cell in levels.get(name, ()) or (is_label and (head.grid.column(index) == cell).sum() > 1):
            return True
    return False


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
        # Below a sample, these need the values to bear them out.
        is_doubtful = not (set_apart or is_prose or is_remark) and cells[0].lower() in ALSO_NAMES
        end = end if is_doubtful else row
    return end
