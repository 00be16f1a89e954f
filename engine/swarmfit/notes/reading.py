"""Notes on how a file was read. Their `noun` is "line", "row" or "column": how the user's program counts places."""

from typing import Any

from swarmfit.notes.wording import FORMS, Weight, Wording
from swarmfit.words import count, listed, listing


def _quoted(value: dict[str, Any] | list[dict[str, Any]], template: str) -> str:
    """The first few of `count` cells or rows, each a line and its text. Merged notes give one such value each."""
    parts = value if isinstance(value, list) else [value]
    shown = [template.format(listing([text]), part["noun"], line) for part in parts for line, text in part["first"]]
    return listed(shown + [""] * (sum(part["count"] for part in parts) - len(shown)), min(len(shown), 5))


FORMS["cells"] = lambda value, _: _quoted(value, "{0} on {1} {2}")
FORMS["rows"] = lambda value, _: _quoted(value, "{1} {2} ({0})")
FORMS["places"] = lambda value, _: _quoted(value, "{1} {2}")
FORMS["tally"] = lambda counts, _: listed(f"{text!r} ({count(cells, 'cell')})" for text, cells in counts.items())

DETAIL, CHANGE = Weight.DETAIL, Weight.CHANGE

WORDINGS: dict[str, Wording] = {
    # The file
    "encoding_guessed": Wording(DETAIL, "The text was read as {encoding}. If names look wrong, set encoding."),
    "wrapped_value": Wording(DETAIL, "A quoted value on line {line} runs over several lines; it is one cell."),
    "sheet_chosen": Wording(CHANGE, "Read {sheet!r}. The file also holds {others:names}; set sheet to choose."),
    "merged_cells": Wording(CHANGE, "Cells merged over rows were repeated in each, first at row {line}."),
    "nested_columns": Wording(CHANGE, "Left out columns of lists, records or bytes: {columns:names}."),
    "other_variables": Wording(CHANGE, "Left out variables that are not numeric matrices: {variables:names}."),
    "matrix_transposed": Wording(CHANGE, "Each column of {variable!r} was taken as a sample. If not, set transpose."),
    # Names and rows
    "file_transposed": Wording(CHANGE, "Each column of the file was taken as a sample. If not, set transpose."),
    "numbers_as_names": Wording(
        CHANGE, "The names were taken from {noun} {line}, though it holds numbers. If it is data, set header_row to 0."
    ),
    "no_names": Wording(
        CHANGE, "No row of names was found, so the columns are numbered. If there is one, set header_row."
    ),
    "names_made_up": Wording(CHANGE, "Columns with no name or a repeated one were named {columns:names}."),
    "blank_rows": Wording(DETAIL, "Skipped {rows:count empty row}."),
    "blank_columns": Wording(DETAIL, "Skipped {columns:count empty column}."),
    "columns_without_values": Wording(CHANGE, "Left out columns with no values: {columns:names}."),
    "rows_above_names": Wording(CHANGE, "Skipped above the names: {rows:rows}."),
    "rows_above_data": Wording(CHANGE, "Skipped as units or other text above the data: {rows:rows}."),
    "rows_among_data": Wording(CHANGE, "Skipped as comments, rules or repeated names: {rows:rows}."),
    "rows_below_data": Wording(CHANGE, "Skipped as totals or remarks below the data: {rows:rows}."),
    "short_rows": Wording(
        CHANGE, "There are fewer than {fields} fields on {rows:places}; the last ones count as missing."
    ),
    # Cells
    "missing_markers": Wording(CHANGE, "Read as missing: {markers:tally}."),
    "missing_code": Wording(
        CHANGE,
        "{code} in {columns:names} may be a code for a missing value. It was kept as a number; "
        "add it to missing to treat it so.",
    ),
    "numbers_as_text": Wording(
        CHANGE,
        "{column:name} has numbers, but was read as text because of {cells:cells}.",
        "{column:names} have numbers, but were read as text because of {cells:cells}.",
    ),
    "not_numbers": Wording(
        CHANGE,
        "Not a number in {column:name}, so read as missing: {cells:cells}.",
        "Not a number in {column:names}, so read as missing: {cells:cells}.",
    ),
    "not_dates": Wording(
        CHANGE,
        "Not a date in {column:name}, so read as missing: {cells:cells}.",
        "Not a date in {column:names}, so read as missing: {cells:cells}.",
    ),
    "decimal_guessed": Wording(
        CHANGE,
        "{cells:cells} of {column:name} was read as {number}. If that is wrong, set decimal to {other!r}.",
        "In {column:names}, {cells:cells} were read as {number:list}. If that is wrong, set decimal.",
    ),
    "other_decimal": Wording(
        CHANGE,
        "{column:name} uses the decimal mark {mark!r}: {cells:cells} was read as {number}.",
        "{column:names} use both decimal marks: {cells:cells} were read as {number:list}.",
    ),
    "unit_dropped": Wording(DETAIL, "The numbers in {columns:names} were read without their {unit!r}."),
    "numbers_as_dates": Wording(
        CHANGE,
        "The numbers in {column:name} were read as dates: {number:.10g} is {date}.",
        "The numbers in {column:names} were read as dates.",
    ),
    "zoned_times": Wording(
        CHANGE,
        "The times in {column:name} have a time zone and were converted to UTC.",
        "The times in {column:names} have a time zone and were converted to UTC.",
    ),
}
