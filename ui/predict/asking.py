"""What is asked of a target: by which model, at what level, and against which requirement."""

from functools import partial

import streamlit as st

from ui.state.bench import Bench, usable
from ui.state.visitor import Visitor
from ui.widgets.controls import choice, control
from ui.widgets.text import plain

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


def pick_model(visitor: Visitor, bench: Bench) -> None:
    choose, names = partial(setattr, visitor.asked(bench.model.target), "method"), bench.results.labels.__getitem__
    options = list(usable(bench.results))
    control(
        st.selectbox, "Model", "predict_model", bench.task.method, choose, options=options, format_func=names, width=190
    )


def pick_question(visitor: Visitor, target: str) -> None:
    asked, set_level = visitor.asked(target), partial(setattr, visitor, "level")
    control(
        st.selectbox,
        "Interval",
        "predict_level",
        visitor.level,
        set_level,
        options=LEVELS,
        format_func="{:.0%}".format,
        width=100,
    )
    choice(
        "Requirement",
        "requirement_side",
        asked.at_least,
        partial(setattr, asked, "at_least"),
        {True: "At least", False: "At most"},
        help="State one to see the chance of meeting it, and where it is met.",
        width=130,
    )
    control(
        partial(st.number_input, value=None),
        plain(target),
        "requirement",
        asked.value,
        partial(setattr, asked, "value"),
        format="%g",
        placeholder="Any value",
        width=190,
    )
