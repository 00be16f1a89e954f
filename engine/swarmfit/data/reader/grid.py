"""The cells of a text file or a sheet, before anything is known about them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from swarmfit.errors import InputError

from .limits import check_extent
from .spellings import Texts

BATCH_ROWS = 500
PADDING = " \0\t\r\n\u00a0\u202f\u3000\u200b\ufeff\x1a"


@dataclass(frozen=True)
class Grid:
    """All texts sit in one Arrow array, so that choosing rows or transposing moves only positions."""

    texts: pa.Array
    positions: NDArray[np.int32]  # rows by columns, into `texts`; 0 where a row ends early
    filled: NDArray[np.bool_]
    lines: NDArray[np.int64]  # where each row is in the file, from 1

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, list[str]]], transpose: bool | None) -> Self:
        """Gather numbered rows in batches, stopping as soon as they pass a limit."""
        rows = iter(rows)
        parts = [pa.array([""], pa.large_string())]
        lines: list[int] = []
        lengths: list[int] = []
        width = 0
        while batch := list(islice(rows, BATCH_ROWS)):
            numbers, cells = zip(*batch, strict=True)
            lines += numbers
            lengths += map(len, cells)
            width = max(width, *map(len, cells))
            check_extent(len(lines), width, transpose)
            parts.append(pc.utf8_trim(pa.array(cells, pa.list_(pa.large_string())).flatten(), PADDING))
        texts = pa.concat_arrays(parts)
        positions = np.zeros((len(lines), width), np.int32)
        positions[np.arange(width) < np.array(lengths)[:, None]] = np.arange(1, len(texts), dtype=np.int32)
        filled = pc.not_equal(texts, "").to_numpy(zero_copy_only=False)[positions]
        if not filled.any():
            raise InputError("The file is empty.")
        return cls(texts, positions, filled, np.array(lines))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> Self:
        return replace(self, positions=self.positions[rows], filled=self.filled[rows], lines=self.lines[rows])

    @property
    def width(self) -> int:
        return int(self.positions.shape[1])

    @property
    def field_counts(self) -> NDArray[np.intp]:
        return np.asarray(np.count_nonzero(self.positions, axis=1))

    def without_empty_rows(self) -> Self:
        return self[np.asarray(self.filled.any(axis=1))]

    def row(self, index: int) -> list[str]:
        return list(self.texts.take(self.positions[index]).to_pylist())

    def column(self, index: int) -> Texts:
        return pd.Series(self.texts.take(self.positions[:, index]), index=self.lines, dtype="str")

    def transposed(self) -> Self:
        return replace(self, positions=self.positions.T, filled=self.filled.T, lines=np.arange(self.width) + 1)
