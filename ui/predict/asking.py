"""What is asked of a target: by which model, at what level, and against which requirement."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui.state.bench import Bench, usable
from ui.state.visitor import Visitor
from ui.widgets.controls import control, key_of
from ui.widgets.requiring import pick_range

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


def pick_model(visitor: Visitor, bench: Bench) -> None:
    choose, names = partial(setattr, visitor.asked(bench.model.target), "method"), bench.results.labels.__getitem__
    options = list(usable(bench.results))
    control(
        st.selectbox, "Model", "predict_model", bench.task.method, choose, options=options, format_func=names, width=190
    )


def pick_question(visitor: Visitor, target: str, targets: Sequence[str]) -> None:
    """The requirement of the target that is shown comes first."""
    set_level = partial(setattr, visitor, "level")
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
    pick_range(visitor.designing, target, "requirement")
    for name in targets:
        if name != target:
            pick_range(visitor.designing, name, f"requirement_{key_of(name)}")
