"""What each column is for, and how the rows are split."""

from functools import partial

import streamlit as st

from swarmfit.study.spec import Study
from swarmfit.study.suggest import number_columns, suggest
from ui.controls import Fields, control
from ui.visitor import Visitor


def pick_columns(visitor: Visitor) -> None:
    data = visitor.study.data
    fields = Fields(visitor, "data", data, Study.with_data)

    def retarget(target: str) -> None:
        fields.set(target=target, inputs=suggest(visitor.source, target).inputs)
        visitor.study = visitor.study.with_both_models(limits=(None, None))

    control(
        st.selectbox,
        "Target",
        "target",
        data.target,
        retarget,
        options=number_columns(visitor.source),
        help="The column to predict.",
    )
    others = [name for name in visitor.source.frame if name != data.target]
    fields.control(
        st.multiselect, "Inputs", "inputs", options=others, help="The columns to predict it from.", wrap=True
    )


def pick_split(visitor: Visitor) -> None:
    fields = Fields(visitor, "data", visitor.study.data, Study.with_data)
    fields.control(
        st.slider,
        "Share of rows kept for testing",
        "test_share",
        min_value=0.05,
        max_value=0.5,
        step=0.05,
        format="percent",
        help="Test rows play no part in scaling, tuning or the width of intervals.",
    )
    fields.control(
        st.number_input,
        "Seed of the split",
        "split_seed",
        min_value=0,
        step=1,
        help="Another seed draws other test rows.",
    )
    both = Fields(visitor, "both", visitor.study.gpr, Study.with_both_models)
    both.choice(
        "Scaling",
        "scaling",
        {"standard": "Mean 0, standard deviation 1", "minmax": "From -1 to 1"},
        help="Learned from the training rows. Length scales and sig2 are in these units.",
    )
    limits = visitor.study.gpr.limits
    for side, (name, column) in enumerate(zip(("Lowest", "Highest"), st.columns(2), strict=True)):

        def set_limit(value: float | None, side: int = side) -> None:
            both.set(limits=tuple(value if i == side else old for i, old in enumerate(visitor.study.gpr.limits)))

        with column:
            help = "A physical limit on the target, such as 0 for a strength. No prediction or interval passes it."
            control(
                partial(st.number_input, value=None),
                f"{name} possible",
                f"limit_{side}",
                limits[side],
                set_limit,
                format="%g",
                placeholder="No limit",
                help=help,
            )
