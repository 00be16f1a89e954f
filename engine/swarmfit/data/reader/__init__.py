"""Read a table as people save it, and say what was skipped or guessed.

Text files and sheets become a grid of texts, `layout` finds the names and the rows in it, and `cells` gives
each column its type. Parquet and MATLAB files need only the last step.
"""

from .cells.categories import BLANK
from .known import loose_name
from .limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from .options import ReadOptions
from .table import FILE_TYPES, Table, read_table

__all__ = [
    "BLANK",
    "FILE_TYPES",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "ReadOptions",
    "Table",
    "loose_name",
    "read_table",
]
