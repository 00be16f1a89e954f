"""Where the table comes from, and how a file was read."""

from typing import Any

import streamlit as st

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import FILE_TYPES
from ui.state.visitor import STUDY_TYPE, Upload, Visitor
from ui.widgets.controls import choice, control, file_box, paste_box
from ui.widgets.text import plain

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", "whitespace": "Spaces"}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gbk", "big5", "shift_jis", "euc_kr")


def pick_table(visitor: Visitor) -> None:
    help = "One row for each measurement; or a study that you saved."
    file_box("Your table", "upload", visitor.open_file, [*FILE_TYPES, STUDY_TYPE], help=help)
    control(
        st.selectbox,
        "Or an example",
        "example",
        visitor.example,
        lambda name: visitor.open_example(name) if name else None,
        options=list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].label,
        placeholder="Choose an example",
    )
    with st.expander("Or paste from a spreadsheet", type="compact"):
        paste_box("table", visitor.open_file)
    if visitor.upload:
        with st.expander(f"How {plain(visitor.upload.name)} was read", expanded=visitor.upload.table is None):
            _reading_options(visitor, visitor.upload)


def _reading_options(visitor: Visitor, upload: Upload) -> None:
    """What was used is shown, and a correction reads the file again. A file that failed offers every option."""
    used = upload.table.reading if upload.table else upload.options

    def correct(name: str, value: Any) -> None:
        visitor.reread(**{name: value})

    def option(label: str, name: str, names: dict[Any, str]) -> None:
        value = getattr(used, name)
        if value is not None or upload.table is None:
            names = names if value in names else {value: "Work it out" if value is None else str(value)} | names
            choice(label, f"read_{name}", value, lambda new: correct(name, new), names)

    if upload.table or used.sheet:
        option("Sheet or matrix", "sheet", {name: name for name in (upload.table.sheets if upload.table else ())})
    option("Encoding", "encoding", {name: name for name in ENCODINGS})
    option("Separator", "separator", SEPARATORS)
    option("Decimal mark", "decimal", {".": "Point: 1.5", ",": "Comma: 1,5"})
    option("Dates", "day_first", {True: "Day first: 31/12", False: "Month first: 12/31"})
    option("Measurements are in", "transpose", {False: "Rows", True: "Columns"})
    if used.header_row is not None or upload.table is None:
        control(
            st.number_input,
            "Row with the names",
            "read_header_row",
            used.header_row,
            lambda new: correct("header_row", new),
            min_value=0,
            step=1,
            help="0 means that the file has no names.",
        )
    control(
        st.multiselect,
        "Codes for a missing value",
        "read_missing",
        list(used.missing),
        lambda new: correct("missing", tuple(new)),
        options=list(dict.fromkeys([*used.missing, *(upload.table.missing_codes if upload.table else ())])),
        accept_new_options=True,
        placeholder="Such as -999",
    )
