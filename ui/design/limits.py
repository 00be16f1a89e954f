"""Limits on sums and ratios of inputs, and a mixture's constant sum."""

from functools import partial

import streamlit as st

from swarmfit.errors import InputError
from swarmfit.use.design.goal import Limit
from ui.design.board import Board
from ui.widgets.controls import button, control, key_of
from ui.widgets.text import plain


def pick_mixture(board: Board) -> None:
    if board.mixtures:
        label = f"Keep the mixture: {plain('; '.join(map(str, board.mixtures)))}"
        help = "The measured rows all have this sum."
        control(st.checkbox, label, "design_mixture", board.goal.mixture, partial(board.set, "mixture"), help=help)


def pick_limits(board: Board) -> None:
    for place, limit in enumerate(board.goal.constraints):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(limit))
            button(
                "Remove",
                f"remove_limit_{place}",
                partial(_remove, board, limit),
                type="tertiary",
                icon=":material/close:",
            )
    numbers = [lever.name for lever in board.levers if lever.kind == "number"]
    # Each limit that is added leaves empty boxes for the next.
    key, (left, right) = f"limit_{key_of(repr([numbers, board.goal.constraints]))}", st.columns(2)
    above = left.multiselect("The sum of", numbers, key=f"{key}_above", placeholder="Choose inputs")
    right.multiselect("Divided by the sum of", numbers, key=f"{key}_below", placeholder="Nothing")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in above if len(above) > 1 else ():
            st.number_input(f"Weight of {plain(name)}", value=1.0, format="%g", key=f"{key}_{key_of(name)}", width=150)
        for word in ("least", "most"):
            st.number_input(f"Is at {word}", value=None, format="%g", key=f"{key}_{word}", placeholder="Any", width=150)
        button("Add this limit", "add_limit", partial(_add, board, key), icon=":material/add:")


def _add(board: Board, key: str) -> None:
    """From the boxes as they are now: the click may be what commits the last of them."""
    above, below, low, high = (st.session_state[f"{key}_{part}"] for part in ("above", "below", "least", "most"))
    if not above or (low is None and high is None):
        raise InputError("Choose the inputs to add up, and give at least one end.")
    weights = {name: st.session_state.get(f"{key}_{key_of(name)}", 1.0) for name in above}
    added = Limit.of_ratio(weights, below, low, high)
    board.change(lambda goal: goal.changed(constraints=[*goal.constraints, *added]))


def _remove(board: Board, limit: Limit) -> None:
    board.change(lambda goal: goal.changed(constraints=[each for each in goal.constraints if each != limit]))
