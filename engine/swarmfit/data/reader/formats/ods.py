"""The merged cells of an OpenDocument spreadsheet, which calamine does not list."""

import io
import re
import zipfile
from xml.parsers import expat

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, each a row and a column from 0


def merged_ranges(data: bytes, sheet: str) -> list[Merge]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml")
    merges: list[Merge] = []
    is_wanted, row, next_row, column = False, 0, 0, 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal is_wanted, row, next_row, column
        if tag == "table:table":
            is_wanted, next_row = attributes.get("table:name") == sheet, 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if is_wanted and (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merges.append(((row, column), (row + rows - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    if re.search(b"number-rows-spanned=(?!.1[\"'])", content):
        parser = expat.ParserCreate()
        parser.StartElementHandler = enter
        parser.Parse(content, True)
    return merges
