"""From a path or bytes to a table."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, BinaryIO, TypeVar

import pandas as pd

from swarmfit.data.cells import Kind
from swarmfit.data.codes import missing_codes
from swarmfit.errors import InputError
from swarmfit.notes import Note, sentences

from .cells.columns import assemble, name_columns, type_columns
from .cells.written import as_written
from .formats.text import read_text
from .known import Known
from .layout.cut import cut_table
from .limits import MAX_BYTES, check_bytes, check_shape
from .options import ReadOptions
from .reading import Reading
from .spellings import is_value

FILE_TYPES = ("csv", "tsv", "txt", "dat", "data", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "mat")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_STARTS = {b"%PDF": "a PDF", b"\x1f\x8b": "a gzip archive", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture"}
KINDS: dict[str, Kind] = {"i": "number", "f": "number", "M": "date", "O": "category"}

Cells = TypeVar("Cells")


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    remarks: tuple[Note, ...]  # everything dropped, skipped, renamed or guessed
    reading: ReadOptions  # what was used; passing it back gives the same frame
    sheets: tuple[str, ...] = ()
    missing_codes: tuple[str, ...] = ()  # likely codes for "missing", seen but not applied
    zoned: tuple[str, ...] = ()  # columns whose times had a zone, and are now UTC
    kinds: dict[str, Kind] = field(default_factory=dict)  # for reading other files of the same layout
    _read_again: Callable[[], pd.DataFrame] | None = field(default=None, repr=False)

    @property
    def notes(self) -> list[str]:
        return sentences(self.remarks)

    @cached_property
    def as_written(self) -> pd.DataFrame:
        """The rows of `frame` as the user typed them, with the columns that were empty or joined to another."""
        return self._read_again() if self._read_again else self.frame


def read_table(
    source: str | os.PathLike[str] | bytes | BinaryIO,
    *,
    name: str | None = None,
    kinds: Mapping[str, Kind] | None = None,
    levels: Mapping[str, Iterable[str]] | None = None,
    day_first_if_unsure: bool | None = None,
    **options: Any,
) -> Table:
    """Read a local file, or its contents. `options` are the fields of `ReadOptions`.

    For new rows, `kinds`, `levels` and `day_first_if_unsure` say how the training table was read.
    """
    asked, known = ReadOptions.checked(options), Known.checked(kinds or {}, levels or {}, day_first_if_unsure)
    reading = Reading(asked, known)
    data = _contents(source)
    name = name or str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    raw = _raw_frame(data, name, reading)
    check_shape(*raw.shape)
    frame = assemble(type_columns(name_columns(raw, reading), reading), reading)
    codes = _point_out_codes(frame, reading)
    return Table(
        frame,
        tuple(reading.notes),
        ReadOptions(**reading.used, missing=asked.missing),
        reading.sheets,
        codes,
        reading.columns_with("zoned_times"),
        {
            str(name): "duration" if name in reading.durations else KINDS[dtype.kind]
            for name, dtype in frame.dtypes.items()
        },
        partial(_as_written, data, name, asked, known),  # the file takes less room than its cells would
    )


def _point_out_codes(frame: pd.DataFrame, reading: Reading) -> tuple[str, ...]:
    """They are left in place. A fit takes them for missing, unless it is told to keep them."""
    columns: dict[str, list[str]] = {}
    for name, codes in missing_codes(frame).items():
        for code in (code for code in codes if (frame[name] == code).any()):
            columns.setdefault(f"{code:.12g}", []).append(name)
    for written, names in columns.items():
        reading.tell("missing_code", code=written, columns=names)
    return tuple(columns)


def _as_written(data: bytes, name: str, asked: ReadOptions, known: Known) -> pd.DataFrame:
    reading = Reading(asked, known)
    raw = name_columns(_raw_frame(data, name, reading), reading)
    reading.asked = asked.changed(missing=[code for code in asked.missing if not is_value(code)])  # -999 stays a number
    return as_written(raw, reading)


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
