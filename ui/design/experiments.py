"""The next experiments: a run sheet out, and its results back in."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.notes import Note
from swarmfit.present import exports, recommending
from swarmfit.present.charts.designing import progress_chart
from swarmfit.study.designing import columns_to_fill, unmeasured
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.runs.batch import MOST_RUNS, Batch
from swarmfit.use.design.runs.experiments import next_experiments
from swarmfit.use.new_rows import read_new_rows
from swarmfit.words import count
from ui.design.board import Board
from ui.state.bench import Desk, remembered
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import button, choice, control, empty_box, file_box
from ui.widgets.text import plain

WHY = "In other words"
PURPOSES = {False: "Find the best", True: "Improve the model everywhere"}


def show_experiments(visitor: Visitor, board: Board, desks: Sequence[Desk], top: DeltaGenerator) -> None:
    designing, has_table = board.designing, not visitor.opened
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick_runs(board)
        choice("To", "design_purpose", designing.to_learn, partial(setattr, designing, "to_learn"), PURPOSES, width=260)
        pick_candidates(visitor, board)
    goal = with_runs_under_way(visitor, board, has_table)
    goal = goal.changed(minimize=(), maximize=(), hit={}, require={}) if designing.to_learn else goal
    candidates, notes = None, list[Note]()
    if designing.candidates:
        name, content = designing.candidates
        candidates, _, notes = read_new_rows([desk.model for desk in desks], content, name=name)
    question = partial(next_experiments, goal=goal, count=designing.runs, candidates=candidates, level=visitor.level)
    asked = goal, designing.runs, designing.candidates, visitor.level
    batch = remembered("experiments", desks, asked, question, "Choosing experiments…")
    with top:
        show.finding(recommending.batch_headline(batch, goal))
        st.caption(plain(recommending.to_gain(batch)))
    show_batch(visitor, board, batch, notes, has_table)
    if batch.progress:
        show.heading("The best so far")
        show.chart(progress_chart(batch.progress), "best_so_far", "Each measured row, and the best up to it")


def pick_runs(board: Board) -> None:
    change = partial(setattr, board.designing, "runs")
    control(
        st.number_input,
        "Runs",
        "design_runs",
        board.designing.runs,
        change,
        min_value=1,
        max_value=MOST_RUNS,
        width=130,
    )


def pick_candidates(visitor: Visitor, board: Board) -> None:
    designing = board.designing

    def forget() -> None:
        empty_box("candidates")
        designing.candidates = None

    source = f"From {plain(designing.candidates[0])}" if designing.candidates else "From anywhere allowed"
    with st.popover(source, icon=":material/list:", key="candidates_menu"), st.container(width=340):
        help = "One row for each experiment that could be run, with a column for each input."
        file_box("Or from a list of candidates", "candidates", visitor.open_candidates, on_remove=forget, help=help)
    if designing.candidates:
        button("Drop the list", "forget_candidates", forget, type="tertiary", icon=":material/close:")


def with_runs_under_way(visitor: Visitor, board: Board, has_table: bool) -> Goal:
    designing, goal = board.designing, board.goal
    with st.container(horizontal=True, vertical_alignment="center"):
        if has_table and len(blank := unmeasured(visitor.source, visitor.study.data)):
            label = f"Count the table's {count(len(blank), 'row')} with no result as under way"
            change = partial(setattr, designing, "counts_unmeasured")
            control(st.checkbox, label, "counts_unmeasured", designing.counts_unmeasured, change)
            goal = goal.with_pending(blank) if designing.counts_unmeasured else goal
        if pending := len(designing.goal.pending):
            st.markdown(f"These come on top of {count(pending, 'run')} under way.")
            sheet = pd.DataFrame(list(designing.goal.pending)).reindex(columns=[*board.inputs, *board.targets])
            show.download("Their run sheet", "under_way.csv", lambda: exports.to_csv(sheet), type="tertiary")
            button("Forget them", "forget_pending", partial(_set_pending, board, None), type="tertiary")
    return goal


def show_batch(visitor: Visitor, board: Board, batch: Batch, notes: list[Note], has_table: bool) -> None:
    table = batch.table.loc[:, lambda cells: ~(cells.columns.str.startswith("Caution") & (cells == "").all())]
    added = table.iloc[:, batch.inputs.shape[1] :]
    reason = added.columns[-1]
    kinds = table[reason].str.partition(": ")
    st.dataframe(
        table.assign(**{reason: kinds[0], WHY: kinds[2].str[:1].str.upper() + kinds[2].str[1:]}).set_axis(
            pd.RangeIndex(1, len(table) + 1, name="Run")
        ),
        column_order=[reason, *table.columns.drop(reason), WHY],
        column_config=show.answer_columns(added.drop(columns=reason)),
        alt="The experiments to run next",
    )
    added_runs = [each for each in visitor.source.notes if has_table and each.kind in ("runs_added", "runs_known")]
    show.notes([*added_runs, *notes, *batch.notes], "design_notes")
    sheet = batch.run_sheet(columns_to_fill(visitor.study.data) if has_table else board.targets, explained=True)
    with st.container(horizontal=True):
        download_sheet(sheet, "run_sheet")
        help = "The next batch then goes elsewhere, without waiting for their results."
        button("Mark as under way", "mark_pending", partial(_set_pending, board, batch.inputs[board.inputs]), help=help)
    if has_table:
        help = "Its results join the table, and the models are fitted again. Rows with no result stay under way."
        file_box("The run sheet, filled in", "filled_sheet", partial(_take_in, visitor), help=help)
        if visitor.is_continued:
            frame, name = visitor.source.frame, visitor.source.name
            show.download("The table with all its runs", name, lambda: exports.to_csv(frame))


def download_sheet(sheet: pd.DataFrame, name: str) -> None:
    show.download("Run sheet, in Excel", f"{name}.xlsx", lambda: exports.to_excel({"Run sheet": sheet}), type="primary")
    show.download("CSV", f"{name}.csv", lambda: exports.to_csv(sheet))


def _set_pending(board: Board, runs: pd.DataFrame | None) -> None:
    goal = board.designing.goal
    board.designing.goal = goal.changed(pending=()) if runs is None else goal.with_pending(runs)


def _take_in(visitor: Visitor, name: str, content: bytes) -> None:
    visitor.take_in_runs(name, content)
    empty_box("filled_sheet")
    if not visitor.has_too_few_rows:
        visitor.tuning.cancel(at_once=True)
        visitor.run()
