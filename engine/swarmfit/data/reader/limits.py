"""The largest input that is read."""

from swarmfit.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
# Titles, names and units may sit above the last allowed row.
SPARE_ROWS = 100


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB.")


def check_shape(rows: int, columns: int) -> None:
    sizes = {"rows": (rows, MAX_ROWS), "columns": (columns, MAX_COLUMNS), "cells": (rows * columns, MAX_CELLS)}
    for noun, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {noun}.")


def check_extent(rows: int, columns: int, transpose: bool | None) -> None:
    """Check the room that a table takes, before its header is known."""
    if transpose:
        rows, columns = columns, rows
    check_shape(max(rows - SPARE_ROWS, min(rows, SPARE_ROWS)), columns)
