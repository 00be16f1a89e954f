"""Parquet files."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..limits import check_shape, check_unpacked
from ..reading import Reading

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
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64())
    return column.cast(pa.large_string()).fill_null("")
