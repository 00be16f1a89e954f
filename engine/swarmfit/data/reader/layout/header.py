"""Tell the row of names from titles above it, units below it and the data."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..grid import Grid
from ..known import loose_name
from ..options import WHITESPACE
from ..reading import Reading
from ..spellings import LIMIT, MISSING_AMONG_VALUES, is_value

HEAD_ROWS = 200
HEAD_CELLS = 200_000


@dataclass(frozen=True)
class Head:
    """The top of a grid, with each cell classed as a value (a number or a date), a word or neither."""

    grid: Grid
    values: NDArray[np.bool_]
    words: NDArray[np.bool_]
    limits: NDArray[np.bool_]  # values such as <0.5
    value_columns: NDArray[np.bool_]

    @classmethod
    def of(cls, grid: Grid, reading: Reading) -> Self:
        grid = grid[: min(HEAD_ROWS, max(HEAD_CELLS // grid.width, 2))]
        blanks = {"", *MISSING_AMONG_VALUES, *reading.missing}
        rows = [grid.row(index) for index in range(len(grid))]
        values = np.array([[is_value(cell) for cell in row] for row in rows])
        limits = np.array([[cell[:1] in "<>≤≥" and bool(LIMIT.fullmatch(cell)) for cell in row] for row in rows])
        values |= limits
        words = ~values & np.array([[cell.lower() not in blanks for cell in row] for row in rows])
        # The lower half is data, however long the preamble.
        lower = slice(len(grid) // 2, None)
        return cls(grid, values, words, limits, values[lower].sum(axis=0) >= np.maximum(words[lower].sum(axis=0), 1))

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


def known_count(cells: list[str], reading: Reading) -> int:
    """How many are names that a model knows. One alone may be chance, unless the model has no more."""
    known = set(map(loose_name, reading.known.kinds))
    count = len(known.intersection(map(loose_name, cells))) if known else 0
    return count if count >= min(2, len(known)) else 0


def count_titles(head: Head, reading: Reading) -> int:
    """The lines of words at the top that have too few fields to be names, or any other number where spaces separate."""
    counts = head.grid.field_counts
    usual = int(np.bincount(counts[len(counts) // 2 :]).argmax())
    is_spaced = reading.used.get("separator") == WHITESPACE and len(counts) > 2

    filled = head.grid.filled[-1].sum()  # rows of data may end in empty fields

    def is_title(row: int) -> bool:
        if not head.words[row].any() or (head.words[-1].any() and 0 < head.values[row].sum() == head.values[-1].sum()):
            return False
        return len(spaced_names(head.grid.row(row), usual)) != usual if is_spaced else bool(2 * counts[row] < filled)

    return next((row for row in range(len(counts)) if not is_title(row)), 0)


def spaced_names(cells: list[str], count: int) -> list[str]:
    """Where spaces separate names, a comment mark or a unit in brackets may make more than `count`."""
    names = [cell for cell in cells if cell]
    if len(names) > count and names[0] in ("#", "%"):
        names = names[1:]
    if len(names) > count:
        names = re.sub(r"\n(?=[(\[])", " ", "\n".join(names)).split("\n")
    return names


def find_header(head: Head, reading: Reading) -> int | None:
    """The index of the row of names, if there is one."""
    if reading.known.kinds:
        known = [known_count(head.grid.row(row), reading) for row in range(len(head.grid))]
        if max(known):
            return max(range(len(known)), key=lambda row: (known[row], head.words[row].sum()))
    titles = count_titles(head, reading)
    # With no number beside them, <2 and >5 may be the names of sieves.
    sieves = head.limits & (head.values == head.limits).all(axis=1, keepdims=True)
    sieves[np.flatnonzero(sieves.any(axis=1))[1:]] = False
    rest = slice(titles, None)
    values, words = head.values & ~sieves, head.words | sieves
    header = _likely_header(replace(head, grid=head.grid[rest], values=values[rest], words=words[rest]))
    return None if header is None else titles + header


def _likely_header(head: Head) -> int | None:
    filled = head.grid.filled
    counts = filled.sum(axis=1)
    fits, misfits, is_wording = head.fits, head.misfits, head.is_wording
    if not fits.any():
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
    return max(mixed, key=lambda index: cover[index], default=0)
