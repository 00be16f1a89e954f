"""Predictions for the rows that a visitor gives."""

from typing import cast

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.present import exports
from swarmfit.use.answers import beside, cautions
from swarmfit.use.new_rows import read_new_rows
from swarmfit.words import count, listing
from ui.state.bench import Bench
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import file_box, paste_box
from ui.widgets.text import plain

SHOWN_ROWS = 5000


def show_new_rows(visitor: Visitor, bench: Bench, top: DeltaGenerator) -> None:
    left, right = st.columns(2)
    with left:
        file_box(
            "Rows to predict", "new_rows", visitor.open_new_rows, help="Columns are matched by name, in any order."
        )
    with right:
        paste_box("new", visitor.open_new_rows)
    try:
        frame, rows, notes = _rows(visitor, bench)
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        frame = pd.DataFrame()
    if frame.empty:
        with top:
            show.finding(f"Give some rows to predict {bench.model.target} for.")
            st.caption(plain(f"They need the columns {listing(bench.model.preparation.needs, 30)}."))
        return

    answers = bench.answers(rows)
    table = beside(frame, answers)
    with top:
        show.finding(f"{bench.model.target} is predicted for {count(len(table), 'row')}.")
        st.caption(f"Each has its {100 * bench.level:g}% interval.")
    show.notes([*notes, *cautions(bench.model, answers, bench.level)], "new_notes")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("CSV", "predictions.csv", lambda: exports.to_csv(table))
        show.download("Excel", "predictions.xlsx", lambda: exports.to_excel({"Predictions": table}))
        if len(table) > SHOWN_ROWS:
            st.caption(f"The first {SHOWN_ROWS:,} rows are shown. The downloads have them all.")
    added = list(table.columns[frame.shape[1] :])
    st.dataframe(
        table.head(SHOWN_ROWS),
        column_order=[*added, *frame.columns],
        column_config=show.digits(added[:-1]),
        hide_index=True,
        alt="New rows with their predictions",
    )


def _rows(visitor: Visitor, bench: Bench) -> tuple[pd.DataFrame, Encoded, list[Note]]:
    """The rows that the visitor gave, or else those of the table that have no target."""
    if given := visitor.new_rows:
        options = visitor.upload.options.for_other_files() if visitor.upload else {}
        if st.session_state.get("rows_read_for") != (question := (bench.key, given, options)):
            frame, as_written, notes = read_new_rows([bench.model], given[1], name=given[0], **options)
            rows, filled = bench.model.preparation.new_rows(frame)
            st.session_state.update(rows_read_for=question, rows_read=(as_written, rows, notes + filled))
        return cast(tuple[pd.DataFrame, Encoded, list[Note]], st.session_state["rows_read"])
    unknown = np.flatnonzero(np.isnan(bench.dataset.y))
    frame = bench.results.source.as_written.iloc[unknown] if len(unknown) else pd.DataFrame()
    return frame, bench.dataset.encoded.take(unknown), [note("own_rows")]
