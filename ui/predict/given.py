"""A file of rows that a visitor gives to the models in use."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import streamlit as st

from swarmfit.use.new_rows import NewRows, by_position, read_new_rows
from ui.state.bench import Desk
from ui.state.visitor import Visitor
from ui.widgets.controls import choice
from ui.widgets.text import READING_LABELS

DATE_ORDERS = {None: "As the file shows", True: "Day first: 31/12", False: "Month first: 12/31"}


def pick_date_order(visitor: Visitor, desks: Sequence[Desk]) -> None:
    """Only where there are dates to read."""
    columns = [
        each for desk in desks for each in (*desk.model.preparation.columns, desk.model.past and desk.model.past.clock)
    ]
    if any(column and column.kind == "date" for column in columns):
        choose, help = partial(setattr, visitor, "day_first"), "For dates such as 2/1/2018."
        choice(
            READING_LABELS["day_first"], "new_day_first", visitor.day_first, choose, DATE_ORDERS, help=help, width=200
        )


def read_given(visitor: Visitor, desks: Sequence[Desk], given: tuple[str, bytes]) -> NewRows:
    models = [desk.model for desk in desks]
    options = visitor.upload.options.for_other_files() if visitor.upload and not visitor.opened else {}
    options |= {} if visitor.day_first is None else {"day_first": visitor.day_first}
    if st.session_state.get("rows_read_for") != (question := ([desk.key for desk in desks], given, options)):
        frame, as_written, notes = read_new_rows(models, given[1], name=given[0], **options)
        if visitor.opened:
            frame, notes = by_position(frame, notes, models[0], visitor.opened.saved.named)
        st.session_state.update(rows_read_for=question, rows_read=NewRows(frame, as_written, notes))
    return cast(NewRows, st.session_state["rows_read"])
