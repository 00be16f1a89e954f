"""Cut the table out of a grid: its names, and its rows without titles, units, comments and totals."""

import pandas as pd

from swarmfit.errors import InputError
from swarmfit.words import listing

from ..grid import Grid
from ..options import WHITESPACE
from ..reading import Reading
from ..spellings import as_typed
from .blocks import line_up
from .header import Head
from .names import is_sideways, split_names
from .rows import samples, without_asides
from .skipping import quote, shown, skip


def cut_table(grid: Grid, reading: Reading) -> pd.DataFrame:
    """A frame of texts, indexed by where each row is in the file."""
    if empty := int((~grid.filled.any(axis=1)).sum()):
        reading.tell("blank_rows", rows=empty)
    grid = grid.without_empty_rows()
    head = Head.of(grid, reading)
    transpose = is_sideways(head, reading) if reading.asked.transpose is None else reading.asked.transpose
    reading.used["transpose"] = transpose
    if transpose:
        if reading.asked.transpose is None:
            reading.tell("file_transposed")
        reading.row_noun = "column"
        grid = grid.transposed()
        grid = grid.without_empty_rows()
        head = Head.of(grid, reading)

    names, grid, value_columns = split_names(grid, head, reading)
    fields = len(names)
    if len(grid):
        grid = without_asides(grid, names, value_columns, reading)
    if len(grid) and any(names) and value_columns.any():
        lined_up, names, is_heading = line_up(grid, names, reading)
        skip(grid[is_heading], "rows_among_data", reading)
        grid, fields = lined_up[~is_heading], len(names)
        if grid.width > len(value_columns) and len(grid):
            value_columns = Head.of(grid, reading).value_columns
    if len(grid) and value_columns.any():
        grid = samples(grid, names, value_columns, reading)
    if not len(grid):
        raise InputError("The table has no rows of data.")
    _check_fields(grid, fields, reading)

    in_use = [index for index, name in enumerate(names) if name or grid.filled[:, index].any()]
    if not any(names) and len(in_use) < len(reading.known.kinds) <= fields:
        in_use = list(range(fields))  # new rows may leave a whole column empty
    if empty := fields - len(in_use):
        reading.tell("blank_columns", columns=empty)
    frame = pd.DataFrame({index: grid.column(index) for index in in_use})
    return frame.set_axis([as_typed(names[index]) for index in in_use], axis=1)


def _check_fields(grid: Grid, fields: int, reading: Reading) -> None:
    """A row with more or fewer fields than the header may have its values under the wrong names."""
    counts = grid.field_counts
    too_long, too_short = grid.filled[:, fields:].any(axis=1), counts < fields
    spaced = reading.used.get("separator") == WHITESPACE
    if (uneven := too_long | (too_short & spaced)).any():
        index = int(uneven.argmax())
        raise InputError(
            f"{reading.place(grid.lines[index]).capitalize()} has {counts[index]} fields where {fields} are "
            f"expected: {listing([shown(grid, index)])}. Correct it, or set separator or header_row."
        )
    if too_short.any():
        reading.tell("short_rows", fields=fields, rows=quote(grid[too_short], reading))
