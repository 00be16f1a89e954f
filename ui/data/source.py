"""Where the table comes from, and how a file was read."""

from typing import Any

import streamlit as st

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import FILE_TYPES
from ui.state.records import Upload
from ui.state.visitor import SAVED_TYPE, Visitor
from ui.widgets import show
from ui.widgets.controls import button, choice, control, empty_box, file_box, paste_box, show_refusal
from ui.widgets.text import READING_LABELS, plain

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", "whitespace": "Spaces"}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gbk", "big5", "shift_jis", "euc_kr")


def pick_table(visitor: Visitor) -> None:
    help = "One row for each measurement; or a study or a model that you saved."
    file_box("Your table", "upload", visitor.open_file, [*FILE_TYPES, SAVED_TYPE], visitor.forget_refused, help=help)

    def open_example(name: str | None) -> None:
        if name:
            empty_box("upload")
            visitor.open_example(name)

    control(
        st.selectbox,
        "Or an example",
        "example",
        None if visitor.refused else visitor.example,
        open_example,
        options=list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].label,
        placeholder="Choose an example",
    )
    with st.expander("Or paste from a spreadsheet", type="compact"):
        paste_box("table", visitor.open_file, instead_of="upload")
    if (upload := visitor.refused or visitor.upload) and not upload.name.lower().endswith(f".{SAVED_TYPE}"):
        title = f"How to read {upload.name}" if upload.refusal else f"How {upload.name} was read"
        with st.expander(plain(title), expanded=bool(upload.refusal)):
            _reading_options(visitor, upload)


def show_refused(visitor: Visitor, refused: Upload) -> None:
    """In place of the table before it, which must not stand under this file's name."""

    def go_back() -> None:
        empty_box("upload")
        visitor.forget_refused()

    show.finding(f"{refused.name} could not be opened.")
    show_refusal(refused.refusal)
    button(plain(f"Go back to {visitor.source.name}"), "go_back", go_back, icon=":material/undo:")


def _reading_options(visitor: Visitor, upload: Upload) -> None:
    """What was used is shown, and a correction reads the file again. A file that failed offers every option."""
    used = upload.table.reading if upload.table else upload.options

    def correct(name: str, value: Any) -> None:
        visitor.reread(**{name: value})

    def option(name: str, names: dict[Any, str]) -> None:
        value = getattr(used, name)
        if value is not None or upload.table is None:
            names = names if value in names else {value: "Work it out" if value is None else str(value)} | names
            choice(READING_LABELS[name], f"read_{name}", value, lambda new: correct(name, new), names)

    if upload.table or used.sheet:
        option("sheet", {name: name for name in (upload.table.sheets if upload.table else ())})
    option("encoding", {name: name for name in ENCODINGS})
    option("separator", SEPARATORS)
    option("decimal", {".": "Point: 1.5", ",": "Comma: 1,5"})
    option("day_first", {True: "Day first: 31/12", False: "Month first: 12/31"})
    option("transpose", {False: "Rows", True: "Columns"})
    if used.header_row is not None or upload.table is None:
        control(
            st.number_input,
            READING_LABELS["header_row"],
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
