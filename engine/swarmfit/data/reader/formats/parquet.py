"""Parquet files."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..limits import check_shape, check_unpacked
from ..reading import Reading
from ..spellings import elapsed

INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(data: bytes, reading: Reading) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    check_shape(about.num_rows, about.num_columns)
    check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    unusable = [field.name for field in file.schema_arrow if not _is_plain(field.type)]
    if unusable:
        reading.tell("nested_columns", columns=unusable)
    # pandas stores an unnamed index after the columns. Row numbers say nothing, but dates and labels do.
    fields = [field for field in file.schema_arrow if field.name not in unusable]
    index = [field.name for field in fields if INDEX.fullmatch(field.name) and not pa.types.is_integer(field.type)]
    names = index + [field.name for field in fields if not INDEX.fullmatch(field.name)]
    batches, size = [], 0
    # Repeated texts are stored once, so the true size shows only as they are unpacked.
    for batch in file.iter_batches(2_000, columns=list(dict.fromkeys(names)), use_threads=False):
        batches.append(batch)
        check_unpacked(size := size + batch.nbytes)
    if not batches or not names:
        return pd.DataFrame()
    table = pa.Table.from_batches(batches)
    frame = pd.DataFrame({place: _plain(column).to_pandas() for place, column in enumerate(table.columns)})
    frame = frame.set_axis(["" if name in index else name for name in table.column_names], axis=1)
    return frame.set_axis(frame.index + 1)


def _is_plain(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers as they are, and the rest as the text that a CSV file would hold."""
    kind = column.type
    if pa.types.is_duration(kind):
        return pa.chunked_array([["" if span is None else elapsed(span) for span in column.to_pylist()]], pa.string())
    is_whole = pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0)
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or is_whole:
        numbers = (column.cast(pa.string()) if pa.types.is_decimal(kind) else column).cast(pa.float64(), safe=False)
        if not is_whole or (pc.max(pc.abs(numbers)).as_py() or 0) < 2**53:  # long identifiers do not fit a float
            return numbers
    return column.cast(pa.large_string()).fill_null("")
