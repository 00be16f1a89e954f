"""Parquet files."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..limits import check_shape, check_unpacked
from ..reading import Reading


def read_parquet(data: bytes, reading: Reading) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    check_shape(about.num_rows, about.num_columns)
    check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    unusable = [field.name for field in file.schema_arrow if not _is_plain(field.type)]
    if unusable:
        reading.tell("nested_columns", columns=unusable)
    # pandas stores an unnamed index as a column of its own.
    names = [name for name in file.schema_arrow.names if name not in [*unusable, "__index_level_0__"]]
    batches, size = [], 0
    # Repeated texts are stored once, so the true size shows only as they are unpacked.
    for batch in file.iter_batches(2_000, columns=list(dict.fromkeys(names)), use_threads=False):
        batches.append(batch)
        check_unpacked(size := size + batch.nbytes)
    if not batches or not names:
        return pd.DataFrame()
    table = pa.Table.from_batches(batches)
    frame = pd.DataFrame({index: _plain(column).to_pandas() for index, column in enumerate(table.columns)})
    return frame.set_axis(table.column_names, axis=1).set_axis(frame.index + 1)


def _is_plain(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers as they are, and the rest as the text that a CSV file would hold."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64())
    return column.cast(pa.large_string()).fill_null("")
