"""Predictions for the rows that a visitor gives."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.fitted.series.ageing import Stale
from swarmfit.notes import Note, note
from swarmfit.present import exports
from swarmfit.use.answers import beside, cautions, side_by_side
from swarmfit.use.new_rows import as_inputs
from swarmfit.words import count, joined, listing
from ui.predict.actuals import checks_of, offer_update, show_check
from ui.predict.given import pick_date_order, read_given
from ui.state.bench import Bench, Desk, ask_once, joint_chances
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import file_box, paste_box, show_refusal
from ui.widgets.text import plain

SHOWN_ROWS = 5000


class Rows(NamedTuple):
    as_written: pd.DataFrame
    inputs: Sequence[tuple[Encoded, Stale]]  # for each model
    notes: list[Note]
    given: pd.DataFrame | None = None  # as it was read, if it came from a file


def show_new_rows(visitor: Visitor, desks: Sequence[Desk], top: DeltaGenerator, shown: Desk) -> None:
    """Every target is predicted. With no rows given, those are taken that lack the target that is `shown`."""
    left, right = st.columns(2)
    with left:
        file_box(
            "Rows to predict",
            "new_rows",
            visitor.open_new_rows,
            on_remove=partial(setattr, visitor, "new_rows", None),
            help="Columns are matched by name, in any order. Rows with the target check and update the model.",
        )
        if visitor.new_rows:
            pick_date_order(visitor, desks)
    with right:
        paste_box("new", visitor.open_new_rows, instead_of="new_rows")
    targets = joined(desk.model.target for desk in desks)
    try:
        frame, rows, notes, given = (
            _given(visitor, desks, visitor.new_rows) if visitor.new_rows else _unmeasured(desks, shown)
        )
    except InputError as error:
        show_refusal(str(error))
        frame = pd.DataFrame()
    if frame.empty:
        needs = dict.fromkeys(name for desk in desks for name in desk.model.preparation.needs)
        with top:
            show.finding(f"Give some rows to predict {targets} for.")
            st.caption(plain(f"They need the columns {listing(needs, 30)}."))
        return

    answers = {desk.model.target: desk.answers(*own) for desk, own in zip(desks, rows, strict=True)}
    table = beside(frame, side_by_side(answers).assign(**joint_chances(desks, rows)))
    checks = {} if given is None else checks_of(desks, given)
    check = checks.get(shown.model.target)
    with top:
        predicted = f"{targets} {'is' if len(desks) == 1 else 'are'} predicted for {count(len(table), 'row')}."
        show.finding(str(check.verdict) if check else predicted)
        origin = f" of {plain(visitor.new_rows[0])}" if visitor.new_rows else ""
        st.caption(f"Each row{origin} has its {100 * visitor.level:g}% interval.")
    if given is not None and checks:
        offer_update(visitor, desks, given, max(len(each.actual) for each in checks.values()))
    if check:
        show_check(shown, check)
    notes = notes + [each.verdict for each in checks.values() if each is not check]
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


def _given(visitor: Visitor, desks: Sequence[Desk], given: tuple[str, bytes]) -> Rows:
    frame, as_written, notes = read_given(visitor, desks, given)
    rows, filled = ask_once("inputs", desks, as_inputs, frame=frame)
    return Rows(as_written, rows, [*notes, *filled], frame)


def _unmeasured(desks: Sequence[Desk], shown: Desk) -> Rows:
    if not isinstance(shown, Bench) or not len(unknown := np.flatnonzero(np.isnan(shown.dataset.y))):
        return Rows(pd.DataFrame(), [], [])
    if any(desk.model.preparation.reach for desk in desks):
        rows, _ = ask_once("inputs", desks, as_inputs, frame=shown.dataset.frame, rows=unknown)
    else:
        rows = [
            (each.dataset.encoded.take(unknown), Stale.none(len(unknown))) for each in desks if isinstance(each, Bench)
        ]
    return Rows(shown.results.source.as_written.iloc[unknown], rows, [note("own_rows")])
