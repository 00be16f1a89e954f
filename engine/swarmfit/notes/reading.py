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


def _by_column(template: str) -> Wording:
    """For a sentence that suits one column or several."""
    return Wording(CHANGE, *(template.replace("{column}", form) for form in ("{column:name}", "{column:names}")))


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
    "subtotals": Wording(CHANGE, "Skipped as statistics of the rows above them: {rows:rows}."),
    "names_joined": Wording(DETAIL, "The names take two {noun}s, which were joined: {columns:names}."),
    "blocks_lined_up": Wording(CHANGE, "The names change on {noun} {line}, so the columns were lined up by name."),
    "short_rows": Wording(
        CHANGE, "There are fewer than {fields} fields on {rows:places}; the last ones count as missing."
    ),
    # Cells
    "missing_markers": Wording(CHANGE, "Read as missing: {markers:tally}."),
    "missing_code": Wording(
        CHANGE,
        "{code} in {columns:names} may be a code for a missing value. It was kept as a number here, "
        "and a fit takes it for missing.",
    ),
    "numbers_as_text": Wording(
        CHANGE,
        "{column:name} has numbers, but was read as text because of {cells:cells}.",
        "{column:names} have numbers, but were read as text because of {cells:cells}.",
    ),
    "not_numbers": _by_column("Not a number in {column}, so read as missing: {cells:cells}."),
    "not_dates": _by_column("Not a date in {column}, so read as missing: {cells:cells}."),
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
    "below_limit": _by_column(
        "Values below a limit in {column} were read as half of it, if it is above 0: {cells:cells}."
    ),
    "above_limit": _by_column("Values above a limit in {column} were read as the limit: {cells:cells}."),
    "below_detection": _by_column("Values below a limit with no number in {column} were read as 0: {cells:cells}."),
    "range_centred": _by_column("Ranges in {column} were read as their middles: {cells:cells}."),
    "spread_dropped": _by_column("The numbers in {column} were read without their spreads: {cells:cells}."),
    "remark_dropped": _by_column("Numbers in {column} were read without the marks beside them: {cells:cells}."),
    "codes": _by_column("The values in {column} were kept as codes, not read as quantities: {cells:cells}."),
    "ticks": _by_column("An empty cell in {column} is not missing, but the category 'blank'."),
    "level_matched": Wording(CHANGE, "{text:name} in {column:name} was taken for the category {level:name}."),
    "durations": Wording(
        CHANGE,
        "The durations in {column:name} were read as hours: {text:name} is {hours:.6g}.",
        "The durations in {column:names} were read as hours.",
    ),
    "times_joined": Wording(CHANGE, "The times in {times:name} were added to the dates in {column:name}."),
    "days_repeated": _by_column("A time with no date in {column} was given the date above it."),
    "date_order_guessed": Wording(
        CHANGE,
        "{cells:cells} of {column:name} was read as {date}. If that is wrong, set day_first.",
        "In {column:names}, {cells:cells} were read as {date:list}. If that is wrong, set day_first.",
    ),
    "date_order_differs": _by_column(
        "Day and month in {column} were read the other way round from the training table, because of {cells:cells}."
    ),
    "zoned_times": _by_column("The times in {column} have a time zone and were converted to UTC."),
}
