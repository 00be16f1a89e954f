"""What each column is for, and how the rows are split."""

from contextlib import suppress
from functools import partial

import streamlit as st

from swarmfit.data.ends import End
from swarmfit.errors import InputError
from swarmfit.study.spec import Study
from swarmfit.tuning.posing import found_ends
from ui.state.visitor import Visitor
from ui.widgets.controls import Fields, button, choice, control, data_fields, empty_box, file_box, forget_complaint
from ui.widgets.text import plain

MOST_PILLS = 16


def pick_columns(visitor: Visitor) -> None:
    data, fields, numbers = visitor.study.data, data_fields(visitor), visitor.source.columns_of("number")
    key = f"{fields.prefix}_target"
    control(st.selectbox, "Target", key, data.target, visitor.retarget, options=numbers, help="The column to predict.")
    control(
        st.multiselect,
        "More targets",
        f"{fields.prefix}_other_targets",
        list(data.other_targets),
        visitor.add_targets,
        options=[name for name in numbers if name != data.target],
        placeholder="None",
        help="Each gets its own models.",
    )
    others = [name for name in visitor.source.frame if name not in data.targets]
    if len(others) <= MOST_PILLS:
        help = "The columns to predict it from. Click one to switch it on or off."
        fields.control(
            st.pills,
            "Inputs",
            "inputs",
            options=others,
            selection_mode="multi",
            wrap=True,
            format_func=plain,
            help=help,
        )
        return

    def leave_out(names: list[str]) -> None:
        fields.set(inputs=[name for name in others if name not in names])

    off = [name for name in others if name not in data.inputs]
    help = "Every other column is an input."
    control(
        st.multiselect,
        "Columns left out",
        f"{fields.prefix}_left_out",
        off,
        leave_out,
        options=others,
        placeholder="None",
        help=help,
    )


def pick_validation(visitor: Visitor) -> None:
    data, frame = visitor.study.data, visitor.source.frame
    fields = data_fields(visitor)
    questions = {"random": "Rows like these", "time": "Later rows", "groups": "New groups"}
    help = "Models are tested as they will be used: on random rows, on the latest rows, or on whole unseen groups."
    fields.choice("What will you predict?", "validation", questions, help=help)
    others = [name for name in frame.columns if name != data.target]
    if data.validation == "groups":
        fields.control(
            st.multiselect,
            "Columns that make a group",
            "group_by",
            options=others,
            placeholder=f"{len(data.blocks) + 1} blocks of rows" if data.blocks else None,
            help="Such as a batch, or every ingredient of a mix.",
        )
    if data.validation == "time":
        clocks = {name: name for name in visitor.source.columns_of("number", "date") if name not in data.targets}
        fields.choice("Time", "time_column", {None: "(the order of the rows)", **clocks})
        optional = partial(st.number_input, value=None)
        help = "If the target is measured as time goes on, its past values become inputs. 1 means by the next row."
        fields.control(
            optional,
            "The target is known this many rows late",
            "delay",
            min_value=1,
            step=1,
            placeholder="Never",
            help=help,
        )
        help = "Inputs are also read at up to four steps through this many earlier rows."
        fields.control(
            optional,
            "Rows of history for the inputs",
            "history",
            min_value=0,
            step=1,
            placeholder=str(data.rows_of_history),
            help=help,
        )


def _pick_test_file(visitor: Visitor) -> None:
    def drop() -> None:
        empty_box("test_upload")
        visitor.drop_test_file()

    if visitor.example is None:
        file_box("Or test on another file", "test_upload", visitor.open_test_file, on_remove=visitor.drop_test_file)
    if (test := visitor.test_file) and test.table and len(test.table.sheets) > 1:

        def pick_sheet(sheet: str) -> None:
            forget_complaint("test_upload")
            visitor.open_test_file(test.name, test.content, sheet)

        sheets = {sheet: sheet for sheet in test.table.sheets}
        choice("Sheet of the test file", "test_sheet", test.table.reading.sheet, pick_sheet, sheets)
    if visitor.source.test_rows:
        button("Stop using the test file", "drop_test_file", drop)


def _pick_blanks(visitor: Visitor, numbers: list[str]) -> None:
    data, fields = visitor.study.data, data_fields(visitor)
    with_blanks = [name for name in numbers if name in data.inputs and visitor.source.frame[name].hasnans]
    if with_blanks:
        with suppress(InputError):  # the page reports it
            control(
                st.multiselect,
                "A blank means none in",
                f"{fields.prefix}_blank_is_zero",
                [name for name in visitor.dataset().preparation.zeros if name in with_blanks],
                lambda names: fields.set(blank_is_zero=names),
                options=with_blanks,
                placeholder="No column",
                help="As for an ingredient that was left out. Elsewhere, a blank is a value that is unknown.",
            )


def _pick_test_rows(visitor: Visitor) -> None:
    fields = data_fields(visitor)
    fields.control(
        st.slider,
        "Share of rows kept for testing",
        "test_share",
        min_value=0.05,
        max_value=0.5,
        step=0.05,
        format="percent",
        help="Test rows play no part in scaling, tuning or the width of intervals.",
    )
    if visitor.study.data.validation != "time":
        help = "Another seed draws other test rows."
        fields.control(st.number_input, "Seed of the split", "split_seed", min_value=0, step=1, help=help)


def pick_split(visitor: Visitor) -> None:
    fields = data_fields(visitor)
    with st.container():
        if not visitor.source.test_rows:
            _pick_test_rows(visitor)
    _pick_test_file(visitor)
    codes = [name for name in visitor.source.columns_of("number") if name != visitor.study.data.target]
    fields.control(
        st.multiselect,
        "Numbers that are only codes",
        "categories",
        options=codes,
        help="They are treated as categories, with no order.",
    )
    _pick_blanks(visitor, codes)
    both = Fields(visitor, "both", visitor.study.gpr, Study.with_both_models)
    both.choice(
        "Scaling",
        "scaling",
        {"standard": "Mean 0, standard deviation 1", "minmax": "From -1 to 1"},
        help="Learned from the training rows. Length scales and sig2 are in these units.",
    )
    for place, target in enumerate(visitor.study.data.targets):
        _pick_limits(visitor, target, f"limit{place or ''}")
        _pick_errors(visitor, target, f"errors{place or ''}")


def _pick_errors(visitor: Visitor, target: str, key: str) -> None:
    data = visitor.study.data
    columns = {name: name for name in visitor.source.columns_of("number") if name != target}
    choice(
        f"Measurement error of {plain(target)}",
        key,
        dict(data.errors).get(target),
        lambda name: data_fields(visitor).set(**visitor.study.data.stating_errors({target: name})),
        {None: "(none stated)", **columns},
        help="A column such as a standard deviation. A row with a large error counts for less.",
    )


def _pick_limits(visitor: Visitor, target: str, key: str) -> None:
    own = visitor.study.for_target(target)
    found: list[End | None] = [None, None]
    with suppress(InputError):  # the page reports it
        found = found_ends(visitor.source.dataset(own.data), own.gpr)
    limits = own.gpr.limits
    for side, name in enumerate(("Lowest", "Highest")):
        control(
            partial(st.number_input, value=None),
            f"{name} possible {plain(target)}",
            f"{key}_{side}",
            limits[side],
            partial(visitor.set_limit, target, side),
            format="%g",
            placeholder=f"{end.value:g}, found" if (end := found[side]) else "No limit",
            help="A physical limit, such as 0 for a strength. No prediction or interval passes it.",
        )
