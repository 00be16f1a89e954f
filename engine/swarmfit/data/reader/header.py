"""Tell the row of names from titles above it, units below it and the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .grid import Grid
from .reading import Reading
from .spellings import MISSING_AMONG_VALUES, is_value

HEAD_ROWS = 200
HEAD_CELLS = 200_000


@dataclass(frozen=True)
class Head:
    """The top of a grid, with each cell classed as a value (a number or a date), a word or neither."""

    grid: Grid
    values: NDArray[np.bool_]
    words: NDArray[np.bool_]
    value_columns: NDArray[np.bool_]

    @classmethod
    def of(cls, grid: Grid, reading: Reading) -> Self:
        grid = grid[: min(HEAD_ROWS, max(HEAD_CELLS // grid.width, 2))]
        blanks = {"", *MISSING_AMONG_VALUES, *(code.lower() for code in reading.asked.missing)}
        rows = [grid.row(index) for index in range(len(grid))]
        values = np.array([[is_value(cell) for cell in row] for row in rows])
        words = ~values & np.array([[cell.lower() not in blanks for cell in row] for row in rows])
        # The lower half is data, however long the preamble.
        lower = slice(len(grid) // 2, None)
        return cls(grid, values, words, values[lower].sum(axis=0) >= np.maximum(words[lower].sum(axis=0), 1))

    @property
    def misfits(self) -> NDArray[np.intp]:
        """For each row, the count of words where values belong."""
        return np.asarray(self.words[:, self.value_columns].sum(axis=1))

    @property
    def fits(self) -> NDArray[np.intp]:
        return np.asarray(self.values[:, self.value_columns].sum(axis=1))

    @property
    def is_wording(self) -> NDArray[np.bool_]:
        """Rows of names, units or prose."""
        return self.misfits > self.fits

    @property
    def is_sideways(self) -> bool:
        """Whether names run down the first column, with a long run of values beside each."""
        long = self.grid.width > max(2 * len(self.grid), 5)
        return bool(long and len(self.grid) > 1 and self.words[:, 0].all() and not self.words[:, 1:].any())


def find_header(head: Head, reading: Reading) -> int | None:
    """The index of the row of names, if there is one."""
    filled = head.grid.filled
    counts = filled.sum(axis=1)
    fits, misfits, is_wording = head.fits, head.misfits, head.is_wording
    if not head.value_columns.any():
        return int(counts.argmax())
    # "Date:, 2024-01-01" above the names looks like data, but is narrow or has wording soon after it.
    is_data = (fits > misfits) & (2 * fits >= np.median(fits[fits > 0]))
    labelled = np.array([head.grid.row(index)[0].endswith((":", "=")) for index in range(len(counts))])
    is_data &= ~labelled & ((misfits == 0) | ~(is_data & (misfits == 0)).any())
    # Nor is anything data above the first row that fills the table's width, if that row is wording.
    full = np.flatnonzero(counts == counts[is_data].max(initial=0))[:1]
    if len(full) and is_wording[full[0]] and is_data[full[0] :].any():
        is_data[: full[0]] = False
    start = int(is_data.argmax()) if is_data.any() else int(fits.argmax())
    in_use = filled[start:][fits[start:] > 0].any(axis=0)
    cover = filled[:, in_use].sum(axis=1) - filled[:, ~in_use].any(axis=1) / 2
    # A title fills only the first cell.
    is_wide = (counts >= min(2, in_use.sum())) | ~filled[:, in_use.argmax()]
    above = [index for index in range(start) if is_wide[index] and not labelled[index]]

    if wording := [index for index in above if is_wording[index]]:
        # Of equally full rows the names come before the units, but after a title set apart by a gap.
        block = head.grid.lines - np.arange(len(counts))
        best = max(wording, key=lambda index: (cover[index], block[index], -index))
        if cover[best] >= max(cover[above]) or 2 * cover[best] > in_use.sum():
            return best
    mixed = [index for index in above if misfits[index]]
    numbering = [cell for cell in head.grid.row(0) if cell]
    if not mixed and not (len(numbering) > 2 and numbering == list(map(str, range(len(numbering))))):
        return None
    best = max(mixed, key=lambda index: cover[index], default=0)
    reading.tell("numbers_as_names", noun=reading.row_noun, line=int(head.grid.lines[best]))
    return best
