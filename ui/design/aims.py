"""What is wanted of each target and each list of prices."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from swarmfit.study.designing import designers
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.goal_file import goal_to_toml, read_goal
from ui.design.board import Board
from ui.state.bench import Bench, Desk
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import button, choice, control, file_box, key_of
from ui.widgets.requiring import pick_range
from ui.widgets.text import plain

WAYS = {"maximize": "Raise it", "minimize": "Lower it", "hit": "Hit a value", None: "No aim"}
CHANCES = (0.5, 0.8, 0.9, 0.95, 0.99)


def pick_aims(board: Board, usual: Mapping[str, float]) -> None:
    """`usual` has a value of each target to start from."""
    goal = board.goal
    aims = {aim.name: aim for aim in goal.aims}
    for name in dict.fromkeys([*board.targets, *goal.prices, *aims, *goal.require]):
        aim, key = aims.get(name), f"aim_{key_of(name)}"
        ways = {way: words for way, words in WAYS.items() if way != "hit" or name in usual or name in goal.hit}
        with st.container(border=True, gap="xsmall"):
            choose = partial(board.aim, name, value=usual.get(name, 0.0))
            help = "To keep it in a range, give the ends below. Two aims give a front to choose from."
            choice(f"**{plain(name)}**", key, aim and aim.way, choose, ways, help=help)
            if aim and aim.way == "hit":
                control(
                    st.number_input, "Value", f"{key}_value", aim.value, partial(board.aim, name, "hit"), format="%g"
                )
            with st.container(horizontal=True, wrap=False):
                pick_range(board.designing, name, f"{key}_range", on_design=True)
    if set(goal.requirements) & set(board.targets):
        control(
            st.selectbox,
            "Chance wanted",
            "design_chance",
            goal.chance,
            partial(board.set, "chance"),
            options=sorted({*CHANCES, goal.chance}),
            format_func=lambda chance: f"{100 * chance:g}%",
            help="How sure a recipe must be to meet every range at once, when it is made and measured.",
        )
    control(
        st.toggle,
        "Let recipes extrapolate",
        "design_extrapolate",
        goal.extrapolate,
        partial(board.set, "extrapolate"),
        help="Otherwise they keep to combinations like those that were measured, where the chances have been tested.",
    )


def goal_menu(board: Board) -> None:
    def receive(name: str, content: bytes) -> None:
        goal = read_goal(content)
        goal.require_columns(board.inputs, board.targets)
        board.replace(goal)

    with st.popover("Goal", icon=":material/flag:", key="goal_menu"), st.container(width=340):
        goal = board.goal
        show.download("The goal, for `swarmfit design`", "goal.toml", lambda: goal_to_toml(goal), width="stretch")
        file_box("Open a goal", "goal_file", receive, ["toml"])
        button("Clear the goal", "clear_goal", lambda: board.replace(Goal()), icon=":material/undo:", type="tertiary")


def pick_models(visitor: Visitor, desks: Sequence[Desk]) -> None:
    for bench in desks:
        if isinstance(bench, Bench):
            name = bench.model.target
            control(
                st.selectbox,
                plain(name),
                f"designer_{key_of(name)}",
                bench.task.method,
                partial(setattr, visitor.asked(name), "method"),
                options=designers(bench.results),
                format_func=bench.results.labels.__getitem__,
                help="The first did best on validation.",
            )
