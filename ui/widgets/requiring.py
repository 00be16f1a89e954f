"""The range that a target is required to lie in. Predict and Design share it."""

from functools import partial

import streamlit as st

from ui.state.records import Designing
from ui.widgets.controls import control
from ui.widgets.text import plain

HELP = "Give one end or both, to see the chance of meeting it."


def pick_range(designing: Designing, name: str, key: str, on_design: bool = False) -> None:
    def change(side: int, value: float | None) -> None:
        ends = [value if i == side else end for i, end in enumerate(designing.goal.require.get(name, (None, None)))]
        designing.goal = designing.goal.with_entry("require", name, tuple(ends))
        designing.is_stated |= on_design

    for side, end in enumerate(designing.goal.require.get(name, (None, None))):
        words = ("at least", "at most")[side]
        control(
            partial(st.number_input, value=None),
            words.capitalize() if on_design else f"{plain(name)} {words}",
            key + "_high" * side,
            end,
            partial(change, side),
            format="%g",
            placeholder="Any",
            help=None if on_design or side else HELP,
            width="stretch" if on_design else 165,
        )
