"""Tables pasted one below another, each under its own row of names."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..grid import Grid
from ..known import loose_name
from ..reading import Reading
from ..spellings import is_value


def line_up(grid: Grid, names: list[str], reading: Reading) -> tuple[Grid, list[str], NDArray[np.bool_]]:
    """Move each block's cells under the first block's names, adding any new ones. Also marks the rows of names."""
    is_heading = np.zeros(len(grid), bool)
    if not (starts := _rows_of_names(grid, names)):
        return grid, names, is_heading
    keys = _keys(names)
    blocks = {start: _keys(grid.row(start)[: grid.field_counts[start]]) for start in starts}
    moved = [start for start, own in blocks.items() if own != keys]
    added = {key: grid.row(start)[index] for start in moved for index, key in enumerate(blocks[start]) if key[0]}
    added = {key: name for key, name in added.items() if key not in keys}
    for start in starts:
        is_heading[start] = True
        # A block may have its own title and units.
        if start and grid.filled[start - 1].sum() == 1 < len(names) - 1 and _is_wording(grid.row(start - 1)):
            is_heading[start - 1] = True
        if start + 1 < len(grid) and _is_wording(grid.row(start + 1)) and _is_wording(grid.row(0)):
            is_heading[start + 1] = True
    if not moved:
        return grid, names, is_heading

    keys += added
    empty = len(grid.texts)  # a cell that is absent from a block is empty, and its row is not short
    positions = np.zeros((len(grid), len(keys) + grid.width), np.int32)
    for start, end in zip([0, *starts], [*starts, len(grid)], strict=True):
        own = blocks[start] if start in blocks else keys[: len(names)]
        rows = grid.positions[start:end]
        for place, key in enumerate(keys):
            positions[start:end, place] = rows[:, own.index(key)] if key in own else empty
        # Cells with no name go last, where they are refused as they are in any row that is too long.
        nameless = [index for index in range(grid.width) if index >= len(own) or own[index] not in keys]
        positions[start:end, len(keys) : len(keys) + len(nameless)] = rows[:, nameless]
    texts = pa.concat_arrays([grid.texts, pa.array([""], grid.texts.type)])
    filled = pc.not_equal(texts, "").to_numpy(zero_copy_only=False)[positions]
    reading.tell("blocks_lined_up", noun=reading.row_noun, line=int(grid.lines[moved[0]]))
    return replace(grid, texts=texts, positions=positions, filled=filled), [*names, *added.values()], is_heading


def _keys(names: list[str]) -> list[tuple[str, int]]:
    """A name that is repeated is told apart by its turn."""
    loose = list(map(loose_name, names))
    return [(name, loose[:index].count(name)) for index, name in enumerate(loose)]


def _rows_of_names(grid: Grid, names: list[str]) -> list[int]:
    """Rows of words that are mostly the names. The first two columns are searched in bulk."""
    words = [name for name in names if name and not is_value(name)]
    spellings = pa.array([name.lower() for name in words], grid.texts.type)
    found = np.zeros(len(grid), bool)
    for index in np.flatnonzero([bool(name) for name in names])[:2]:
        cells = pc.utf8_lower(grid.texts.take(grid.positions[:, index]))
        found |= pc.is_in(cells, spellings).to_numpy(zero_copy_only=False)
    if 2 * found.sum() > len(grid) + 1:  # labels that happen to be names as well
        return []
    known = set(map(loose_name, filter(None, names)))

    def is_names(row: list[str]) -> bool:
        cells = set(map(loose_name, filter(None, row)))
        shared = len(cells & known)
        return cells == known or (shared > 1 and 2 * shared > len(cells) and not any(map(is_value, cells - known)))

    return [index for index in np.flatnonzero(found).tolist() if is_names(grid.row(index))]


def _is_wording(row: list[str]) -> bool:
    return not any(map(is_value, row))
