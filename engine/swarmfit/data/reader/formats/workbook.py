"""Spreadsheets: xlsx, xlsm, xlsb, xls and ods."""

import io
import re
import zipfile
from datetime import timedelta
from functools import reduce
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from swarmfit.errors import InputError

from ..grid import Grid
from ..limits import check_extent, check_unpacked
from ..reading import Reading
from ..spellings import STORED, elapsed, is_value, tidy
from .ods import Merge, merged_ranges

_STORED = re.compile(STORED)
FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def read_workbook(data: bytes, reading: Reading) -> Grid:
    if data.startswith(b"PK"):
        _check_archive(data, reading)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    promise = {}
    for about in book.sheets_metadata:
        if (
            about.typ == SheetTypeEnum.WorkSheet
            and (sheet := book.get_sheet_by_name(about.name, load_merged_cells=False)).end
        ):
            check_extent(sheet.height, sheet.width, reading.asked.transpose)
            promise[about.name] = (about.visible == SheetVisibleEnum.Visible, _holds_table(sheet))
    if not promise:
        raise InputError("Every sheet of the workbook is empty.")
    name = reading.choose_sheet(list(promise), default=max(promise, key=promise.__getitem__))
    is_ods = b"opendocument.spreadsheet" in data[:200]
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    _fill_merged(rows, merged_ranges(data, name) if is_ods else sheet.merged_cell_ranges, reading)
    return Grid.from_rows(enumerate((list(map(_text, row)) for row in rows), 1), reading.asked.transpose)


def _fill_merged(rows: list[list[Any]], merges: list[Merge], reading: Reading) -> None:
    """A value merged down over several rows, such as the name of a mix, holds for each of them."""
    tops = []
    for (top, left), (bottom, _) in merges:
        if top < min(bottom, len(rows)) and left < len(rows[top]) and rows[top][left] != "":
            tops.append(top + 1)
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    if tops:
        reading.tell("merged_cells", line=min(tops))


def _check_archive(data: bytes, reading: Reading) -> None:
    """Calamine sets memory aside for the whole rectangle around the filled cells, so measure it first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        if not any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
            raise InputError("The file is a zip archive or a document, not a workbook. Give the table itself.")
        for member in archive.infolist():
            rows = columns = 0
            with archive.open(member) as stream:
                while chunk := stream.read(2**22):
                    if cells := FILLED_CELL.findall(chunk):
                        rows = max(rows, int(cells[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                        check_extent(rows, columns, reading.asked.transpose)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _holds_table(sheet: CalamineSheet) -> bool:
    """Tell data from a cover sheet, whose rows have a label and at most one value."""
    rows = islice(sheet.iter_rows(), 100)
    return sum(sum(is_value(_text(cell)) for cell in row) > 1 for row in rows) > 1


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "e0" if text[-4:-3] == "." and _STORED.match(text + "e0") else text
    if isinstance(cell, timedelta):
        return elapsed(cell)
    return cell.value if isinstance(cell, CellError) else tidy(str(cell))
