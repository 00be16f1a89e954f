"""Take the names off the top of a grid."""

import numpy as np
from numpy.typing import NDArray

from swarmfit.errors import InputError

from ..grid import Grid
from ..options import WHITESPACE
from ..reading import Reading
from .header import Head, count_titles, find_header, known_count, spaced_names
from .headings import joined_names
from .skipping import skip


def is_sideways(head: Head, reading: Reading) -> bool:
    if reading.known.kinds:
        across = max(known_count(head.grid.row(row), reading) for row in range(len(head.grid)))
        if (down := known_count(head.grid.column(0).tolist(), reading)) != across:
            return down > across
    return head.is_sideways


def split_names(grid: Grid, head: Head, reading: Reading) -> tuple[list[str], Grid, NDArray[np.bool_]]:
    """The names, the rows below them, and which columns hold numbers or dates."""
    header = _header_index(grid, head, reading)
    is_found = reading.asked.header_row is None
    for top in _tops(head, header, is_found):
        if names := joined_names(head, top):
            header, start = top, top + 2
            joined = [name for name, upper in zip(names, grid.row(top), strict=True) if name != upper]
            reading.tell("names_joined", noun=reading.row_noun, columns=joined)
            grid = _without_repeats(grid, top, reading)
            break
    else:
        if header is None:
            reading.used["header_row"] = 0
            titles = count_titles(head, reading)
            skip(grid[:titles], "rows_above_data", reading)
            return [""] * int(np.bincount(grid.field_counts[titles:]).argmax()), grid[titles:], head.value_columns
        names, start = grid.row(header), header + 1
        if is_found and head.fits[header] and not head.is_wording[header] and not head.limits[header].any():
            reading.tell("numbers_as_names", noun=reading.row_noun, line=int(grid.lines[header]))
    reading.used["header_row"] = int(grid.lines[header])
    skip(grid[:header], "rows_above_names", reading)
    names, grid = names[: grid.field_counts[header]], grid[start:]
    if reading.used.get("separator") == WHITESPACE and len(grid):
        usual = int(np.bincount(grid.field_counts).argmax())
        names = spaced if len(spaced := spaced_names(names, usual)) == usual else names
    names[0] = names[0].removeprefix("# ")  # as NumPy's savetxt writes them

    value_columns = head.value_columns.copy()
    kinds = reading.known.under(names).kinds
    value_columns[[index for index, name in enumerate(names) if kinds.get(name) == "category"]] = False
    return names, grid, value_columns


def _tops(head: Head, header: int | None, is_found: bool) -> list[int]:
    """Where names that take two rows may begin."""
    if header is None:
        return [0] if is_found else []
    names = head.grid.row(header)
    may_be_units = len(set(names)) < len(names)
    return list(range(header - 1 - may_be_units, header + 1)) if is_found else [header]


def _without_repeats(grid: Grid, top: int, reading: Reading) -> Grid:
    """Without later copies of the two rows of names."""
    names = [grid.row(top), grid.row(top + 1)]
    first = int(grid.filled[top].argmax())
    is_copy = np.zeros(len(grid), bool)
    for row in np.flatnonzero(grid.column(first) == names[0][first]).tolist():
        if top < row < len(grid) - 1 and [grid.row(row), grid.row(row + 1)] == names:
            is_copy[row : row + 2] = True
    skip(grid[is_copy], "rows_among_data", reading)
    return grid[~is_copy]


def _header_index(grid: Grid, head: Head, reading: Reading) -> int | None:
    asked = reading.asked.header_row
    if asked is None:
        return find_header(head, reading)
    if asked and asked not in grid.lines:
        raise InputError(f"There are no names on {reading.place(asked)}. Set another header_row.")
    return int(np.searchsorted(grid.lines, asked)) if asked else None
