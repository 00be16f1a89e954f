"""The best recipes, or a front, with a way into the profiler."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from swarmfit.present import exports, recommending
from swarmfit.present.charts.designing import recipes_chart
from ui.design.board import Board
from ui.navigation import open_screen
from ui.state.bench import Bench, Desk, remembered
from ui.state.designers import recipes_question
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import key_of
from ui.widgets.text import plain


def show_recipes(visitor: Visitor, board: Board, desks: Sequence[Desk], top: DeltaGenerator) -> None:
    goal = board.goal.changed(pending=())
    question = recipes_question(goal, visitor.level)
    recipes = remembered("recipes", desks, (goal, visitor.level), question, "Searching for recipes…")
    with top:
        show.finding(recommending.headline(recipes))
        st.caption(plain(recommending.against_measured(recipes)))

    key, places = f"recipe_{key_of(recipes.table.to_csv())}", range(len(recipes.inputs))
    chosen = st.session_state.setdefault(key, 0)
    with st.container(key="clickable_recipes"):
        st.plotly_chart(
            recipes_chart(recipes, chosen),
            key=f"{key}_chart",
            alt="The recipes, with their intervals",
            config={"displayModeBar": False},
            on_select=partial(_clicked, key),
            selection_mode="points",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.pills(
            "Recipe", places, key=key, format_func=lambda i: str(i + 1), required=True, label_visibility="collapsed"
        )
        benches = [desk for desk in desks if isinstance(desk, Bench)]
        if benches and st.button(
            f"Open {chosen + 1} in the profiler", "to_profiler", type="primary", icon=":material/target:"
        ):
            _open_in_profiler(visitor, board, benches, recipes.inputs.iloc[[chosen]])

    shown = list(places) if len(places) <= recommending.LEADING else [chosen]
    show.table(recommending.recipe_table(recipes, shown), "Each recipe, beside the best row measured")
    if recipes.chances is not None:
        st.caption(recommending.GUARDED)
    show.notes(recipes.notes, "design_notes")
    with st.container(horizontal=True):
        show.download("CSV", "recipes.csv", lambda: exports.to_csv(recipes.table))
        show.download("Excel", "recipes.xlsx", lambda: exports.to_excel({"Recipes": recipes.table}))


def _clicked(key: str) -> None:
    for point in st.session_state[f"{key}_chart"]["selection"]["points"]:
        if point["curve_number"] == 0:
            st.session_state[key] = point["point_index"]


def _open_in_profiler(visitor: Visitor, board: Board, benches: Sequence[Bench], recipe: pd.DataFrame) -> None:
    """With the models that designed it, so that the predictions are the same."""
    visitor.what_if.update({lever.name: lever.dial_value(recipe[lever.name].iloc[0]) for lever in board.levers})
    for bench in benches:
        visitor.asked(bench.model.target).method = bench.task.method
    open_screen("predict")
