"""Read a table as people save it, and say what was skipped or guessed.

Text files and sheets become a grid of texts, `layout` finds the names and the rows in it, and `columns` gives
each column its type. Parquet and MATLAB files need only the last step.
"""

from .limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from .options import ReadOptions
from .table import FILE_TYPES, Table, read_table

__all__ = ["FILE_TYPES", "MAX_BYTES", "MAX_COLUMNS", "MAX_ROWS", "ReadOptions", "Table", "read_table"]
