"""From a path or bytes to a table."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

import pandas as pd

from swarmfit.errors import InputError
from swarmfit.notes import Note, sentences

from .cells.columns import type_columns
from .formats.text import read_text
from .layout import cut_table
from .limits import MAX_BYTES, check_bytes, check_shape
from .missing_codes import point_out_codes
from .options import ReadOptions
from .reading import Reading

FILE_TYPES = ("csv", "tsv", "txt", "dat", "data", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "mat")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_STARTS = {b"%PDF": "a PDF", b"\x1f\x8b": "a gzip archive", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture"}

Cells = TypeVar("Cells")


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    remarks: tuple[Note, ...]  # everything dropped, skipped, renamed or guessed
    reading: ReadOptions  # what was used; passing it back gives the same frame
    sheets: tuple[str, ...] = ()
    missing_codes: tuple[str, ...] = ()  # likely codes for "missing", seen but not applied

    @property
    def notes(self) -> list[str]:
        return sentences(self.remarks)


def read_table(source: str | os.PathLike[str] | bytes | BinaryIO, *, name: str | None = None, **options: Any) -> Table:
    """Read a local file, or its contents. `options` are the fields of `ReadOptions`."""
    reading = Reading(ReadOptions.checked(options))
    data = _contents(source)
    name = name or str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    raw = _raw_frame(data, name, reading)
    check_shape(*raw.shape)
    frame = type_columns(raw, reading)
    codes = point_out_codes(frame, reading)
    used = ReadOptions(**reading.used, missing=reading.asked.missing)
    return Table(frame, tuple(reading.notes), used, reading.sheets, codes)


def _contents(source: str | os.PathLike[str] | bytes | BinaryIO) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            size = os.path.getsize(source)
            with open(source, "rb") as file:
                data = b"" if size > MAX_BYTES else file.read(MAX_BYTES + 1)
        elif isinstance(source, bytes | bytearray | memoryview):
            size, data = 0, bytes(source)
        else:
            if source.seekable():
                source.seek(0)  # an upload is read again after each correction
            size, data = 0, source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot open {str(source)!r}: {getattr(error, 'strerror', None) or error}.") from None
    except AttributeError:
        raise InputError(f"Give a path, bytes or an open file, not {type(source).__name__}.") from None
    if not isinstance(data, bytes):
        raise InputError("Open the file in binary mode.")
    check_bytes(max(size, len(data)))
    if not data:
        raise InputError("The file is empty.")
    return data


def _raw_frame(data: bytes, name: str, reading: Reading) -> pd.DataFrame:
    """The contents decide the format, since instruments often save text as .xls."""
    if data.startswith(WORKBOOK_STARTS):
        from .formats.workbook import read_workbook

        return cut_table(_guarded(read_workbook, "workbook", data, reading), reading)
    if data.startswith(b"PAR1") and b"\0" in data:
        from .formats.parquet import read_parquet

        return _guarded(read_parquet, "Parquet file", data, reading)
    # The oldest MATLAB format has no signature.
    if (data.startswith(b"MATLAB") or name.lower().endswith(".mat")) and b"\0" in data:
        from .formats.matlab import read_matlab

        return _guarded(read_matlab, "MATLAB file", data, reading)
    for start, kind in OTHER_STARTS.items():
        if data.startswith(start):
            raise InputError(f"The file is {kind}, not a table. Give a CSV, Excel, Parquet or MATLAB file.")
    return cut_table(read_text(data, reading), reading)


def _guarded(read: Callable[[bytes, Reading], Cells], kind: str, data: bytes, reading: Reading) -> Cells:
    try:
        return read(data, reading)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each library fails in its own way, and a Rust panic is no Exception
        raise InputError(f"The {kind} cannot be read: it is damaged or protected by a password.") from error
