"""The first experiments: for a table with too few rows to fit, and for no table at all."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from swarmfit.data.reader import read_table
from swarmfit.errors import InputError
from swarmfit.present import recommending
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.runs.batch import MOST_RUNS
from swarmfit.use.design.runs.starting import first_experiments, levers_of
from swarmfit.use.design.space.levers import with_new_levels
from swarmfit.words import count
from ui.design.board import Board
from ui.design.experiments import download_sheet, pick_candidates, pick_runs, show_batch, with_runs_under_way
from ui.design.inputs import pick_inputs
from ui.design.limits import pick_limits
from ui.state.bench import remembered
from ui.state.first_plan import COLUMNS
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import control, show_refusal


def show_start(visitor: Visitor) -> None:
    """The table has some rows, but too few for a model."""
    data, frame, top = visitor.study.data, visitor.source.frame, st.container()
    # An input that has not varied yet is switched off as constant, but is one to set.
    columns = [
        name for name in frame if name in data.inputs or (name not in data.targets and frame[name].nunique() == 1)
    ]
    done = frame.loc[frame[list(data.targets)].notna().any(axis=1), columns]
    board = Board(
        visitor.memory.designing, with_new_levels(levers_of(Goal(), done), visitor.memory.designing.goal), data.targets
    )
    pick_inputs(board, priced=False)
    show.folded("Limits on sums and ratios", "design_limits", partial(pick_limits, board))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick_runs(board)
        pick_candidates(visitor, board)
    goal, runs, listed = with_runs_under_way(visitor, board, True), board.designing.runs, board.designing.candidates
    try:
        candidates = read_table(listed[1], name=listed[0]).frame if listed else None
        question = partial(first_experiments, goal, runs, candidates, done)
        batch = remembered("experiments", None, (visitor.source.digest, goal, runs, listed), question, "Planning…")
    except InputError as error:
        with top:
            show.finding(f"With {count(len(done), 'row')} there is too little for a model. Plan some more.")
        show_refusal(str(error))
        return
    with top:
        show.finding(recommending.batch_headline(batch, goal))
    show_batch(visitor, board, batch, [], has_table=True)


def plan_from_nothing(visitor: Visitor) -> None:
    def change(name: str, value: Any) -> None:
        visitor.first_plan = replace(visitor.first_plan, **{name: value})

    # The editor lays its edits over the rows that it was first given, so those must not follow them.
    if "first_plan" not in st.session_state:
        st.session_state["first_rows"] = visitor.first_plan.rows or ({}, {}, {})
    cells = st.data_editor(
        pd.DataFrame(list(st.session_state["first_rows"]), columns=list(COLUMNS)).astype(COLUMNS),
        key="first_plan",
        num_rows="dynamic",
        placeholder="",
        column_config={"Or levels": st.column_config.TextColumn(help="For a category, such as: steel, brass, nylon")},
        alt="The inputs of a new study",
    )
    change("rows", tuple(row.dropna().to_dict() for _, row in cells.iterrows()))
    plan = visitor.first_plan
    with st.container(horizontal=True):
        control(
            st.text_input, "What will be measured", "first_target", plan.target, partial(change, "target"), width=220
        )
        control(
            st.number_input,
            "Runs",
            "first_runs",
            plan.runs,
            partial(change, "runs"),
            min_value=1,
            max_value=MOST_RUNS,
            width=130,
        )
        total = partial(st.number_input, value=None, format="%g", placeholder="Not a mixture", width=180)
        control(total, "The numbers add up to", "first_total", plan.total, partial(change, "total"))
    if not any(row.get("Input") for row in plan.rows):
        st.caption("Name each input, and give its lowest and highest value, or its levels.")
        return
    try:
        batch = remembered("first_batch", None, plan, partial(first_experiments, plan.goal, plan.runs), "Planning…")
    except InputError as error:
        show_refusal(str(error))
        return
    sheet = batch.run_sheet([plan.target.strip() or "Result"])
    st.dataframe(sheet, hide_index=True, placeholder="", height=show.height_of(len(sheet)), alt="The first experiments")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_sheet(sheet, "first_runs")
        st.caption("Fill it in, and open it on the Data screen. These limits go with it.")
