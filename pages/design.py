from functools import partial

import streamlit as st

from swarmfit.errors import InputError
from swarmfit.use.design.measured import survey
from swarmfit.use.design.space.levers import with_new_levels
from ui.design.aims import goal_menu, pick_aims, pick_models
from ui.design.board import Board
from ui.design.experiments import show_experiments
from ui.design.inputs import pick_inputs
from ui.design.limits import pick_limits, pick_mixture
from ui.design.recipes import show_recipes
from ui.design.starting import plan_from_nothing, show_start
from ui.navigation import enter
from ui.state.bench import Desk, opened_desks, remembered
from ui.state.designers import design_benches
from ui.widgets import show
from ui.widgets.controls import show_refusal
from ui.widgets.running import need_every_target
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

visitor = enter()
if visitor.has_too_few_rows and not visitor.opened:
    show_start(visitor)
    st.stop()

page = st.container()
show.folded("No measurements yet? Plan the first experiments", "from_nothing", partial(plan_from_nothing, visitor))

with page:
    desks: list[Desk] = opened_desks(visitor) or [
        *design_benches(visitor, need_every_target(visitor, "the best recipe, and what to measure next"))
    ]
    top = st.container()
    try:
        levers, mixtures, usual = remembered("survey", desks, None, survey, "Reading the model…")
    except InputError as error:
        show.finding("This model cannot design recipes.")
        st.markdown(plain(error))
        st.stop()
    board = Board(visitor.designing, with_new_levels(levers, visitor.designing.goal), tuple(usual), mixtures)

    controls, view = st.columns([1, 2.6], gap="large")
    with controls:
        pick_aims(board, usual)
        if not visitor.opened:
            show.folded("Models", "design_models", partial(pick_models, visitor, desks))
        with st.container(horizontal=True):
            goal_menu(board)
            if not visitor.opened:
                save_menu(visitor, board.goal)
    with view:
        with st.container(gap="xsmall"):
            show.folded("Inputs: bounds, steps and prices", "design_inputs", partial(pick_inputs, board))
            show.folded("Limits on sums and ratios", "design_limits", partial(pick_limits, board))
            pick_mixture(board)
        views = ["Best recipes", "Next experiments"]
        best, following = st.tabs(
            views, default=views[board.designing.shows_runs], key="design_view", on_change="rerun"
        )
        board.designing.shows_runs = bool(following.open)
        with following if following.open else best:
            try:
                (show_experiments if following.open else show_recipes)(visitor, board, desks, top)
            except InputError as error:
                with top:
                    show.finding("The goal cannot be used as it stands.")
                    show_refusal(str(error))
