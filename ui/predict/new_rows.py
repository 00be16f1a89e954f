"""Predictions for the rows that a visitor gives."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import cast

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.present import exports
from swarmfit.use.answers import beside, cautions, side_by_side
from swarmfit.use.new_rows import by_position, read_new_rows
from swarmfit.words import count, joined, listing
from ui.state.bench import Bench, Desk, joint_chances
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import file_box, paste_box, show_refusal
from ui.widgets.text import plain

SHOWN_ROWS = 5000
# As they were written, as each model's numbers, and what was noticed.
Rows = tuple[pd.DataFrame, Sequence[Encoded], list[Note]]


def show_new_rows(visitor: Visitor, desks: Sequence[Desk], top: DeltaGenerator, shown: Bench | None = None) -> None:
    """Every target is predicted. With no rows given, those are taken that lack the target that is `shown`."""
    left, right = st.columns(2)
    with left:
        file_box(
            "Rows to predict",
            "new_rows",
            visitor.open_new_rows,
            on_remove=partial(setattr, visitor, "new_rows", None),
            help="Columns are matched by name, in any order.",
        )
    with right:
        paste_box("new", visitor.open_new_rows, instead_of="new_rows")
    targets = joined(desk.model.target for desk in desks)
    try:
        frame, rows, notes = _given(visitor, desks) if visitor.new_rows else _unmeasured(desks, shown)
    except InputError as error:
        show_refusal(str(error))
        frame = pd.DataFrame()
    if frame.empty:
        needs = dict.fromkeys(name for desk in desks for name in desk.model.preparation.needs)
        with top:
            show.finding(f"Give some rows to predict {targets} for.")
            st.caption(plain(f"They need the columns {listing(needs, 30)}."))
        return

    answers = {desk.model.target: desk.answers(own) for desk, own in zip(desks, rows, strict=True)}
    table = beside(frame, side_by_side(answers).assign(**joint_chances(desks, rows)))
    with top:
        show.finding(f"{targets} {'is' if len(desks) == 1 else 'are'} predicted for {count(len(table), 'row')}.")
        origin = f" of {plain(visitor.new_rows[0])}" if visitor.new_rows else ""
        st.caption(f"Each row{origin} has its {100 * visitor.level:g}% interval.")
    warnings = [each for desk in desks for each in cautions(desk.model, answers[desk.model.target], desk.level)]
    show.notes([*notes, *warnings], "new_notes")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("CSV", "predictions.csv", lambda: exports.to_csv(table))
        show.download("Excel", "predictions.xlsx", lambda: exports.to_excel({"Predictions": table}))
        if len(table) > SHOWN_ROWS:
            st.caption(f"The first {SHOWN_ROWS:,} rows are shown. The downloads have them all.")
    added = list(table.columns[frame.shape[1] :])
    st.dataframe(
        table.head(SHOWN_ROWS),
        column_order=[*added, *frame.columns],
        column_config=show.answer_columns(table[added]),
        hide_index=True,
        alt="New rows with their predictions",
    )


def _given(visitor: Visitor, desks: Sequence[Desk]) -> Rows:
    given, models = visitor.new_rows, [desk.model for desk in desks]
    assert given is not None
    options = visitor.upload.options.for_other_files() if visitor.upload and not visitor.opened else {}
    if st.session_state.get("rows_read_for") != (question := ([desk.key for desk in desks], given, options)):
        frame, as_written, notes = read_new_rows(models, given[1], name=given[0], **options)
        if visitor.opened:
            frame, notes = by_position(frame, notes, models[0], visitor.opened.saved.named)
        rows, filled = zip(*(model.preparation.new_rows(frame) for model in models), strict=True)
        st.session_state.update(rows_read_for=question, rows_read=(as_written, rows, [*notes, *chain(*filled)]))
    return cast(Rows, st.session_state["rows_read"])


def _unmeasured(desks: Sequence[Desk], shown: Bench | None) -> Rows:
    if shown is None or not len(unknown := np.flatnonzero(np.isnan(shown.dataset.y))):
        return pd.DataFrame(), [], []
    rows = [desk.dataset.encoded.take(unknown) for desk in desks if isinstance(desk, Bench)]
    return shown.results.source.as_written.iloc[unknown], rows, [note("own_rows")]
