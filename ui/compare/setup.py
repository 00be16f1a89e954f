"""The controls that set up a comparison of optimisers."""

from functools import partial

import streamlit as st

from swarmfit.fitted.settings import MODELS, MOST_POPULATION
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.present import terms
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.spec import EXPERIMENTS, Comparison, Study
from swarmfit.words import count
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import Fields, button, control
from ui.widgets.running import estimate, pick_target

SET_UPS = {
    "quick": ("Quick look", "Five optimisers on LS-SVM, five repeats of 450 evaluations."),
    "usual": ("The usual experiment", "Grid, GA, PSO, BSA and improved BSA on LS-SVM: 30 x 150, ten repeats."),
    "ablation": (
        "Ablation of improved BSA",
        "Improved BSA beside the original, and without each of its three changes.",
    ),
    "functions": ("Test functions", "Shifted Sphere, Rastrigin and Rosenbrock. This needs no data."),
}


def set_up(visitor: Visitor) -> None:
    comparison = visitor.study.comparison
    fields = Fields(visitor, "comparison", comparison, Study.with_comparison)
    with st.container(horizontal=True):
        for name, (label, help) in SET_UPS.items():
            changes = dict(Comparison(**EXPERIMENTS[name]))
            st.button(
                label,
                key=f"set_up_{name}",
                help=help,
                on_click=fields.set,
                kwargs=changes,
                type="secondary",
                icon=":material/check:" if changes == dict(comparison) else None,
            )

    fields.control(
        st.pills,
        "Optimisers",
        "optimizers",
        options=list(OPTIMIZERS),
        format_func=lambda name: OPTIMIZERS[name].label,
        selection_mode="multi",
        wrap=True,
        help=f"{show.explained(terms.OPTIMIZERS)}\n\nTheir own settings are on the Search space screen.",
    )
    _sizes(fields, comparison)
    _switches(fields, comparison)
    tasks = plan_comparison(visitor.compared)
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            "Compare optimisers",
            "compare",
            visitor.compare,
            type="primary",
            icon=":material/play_arrow:",
            disabled=visitor.comparison.running,
        )
        st.caption(f"{count(len(tasks), 'run')}, {estimate(visitor, tasks)}.")


def _sizes(fields: Fields, comparison: Comparison) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if comparison.problem == "data":
            pick_target(fields.visitor, fields.visitor.study.data.targets)
            fields.control(
                st.pills, "Models", "models", options=list(MODELS), format_func=MODELS.get, selection_mode="multi"
            )
        else:
            fields.control(st.number_input, "Dimensions", "dimensions", min_value=2, max_value=50, width=150)
        fields.control(
            st.number_input,
            "Repeats",
            "repeats",
            min_value=1,
            max_value=100,
            width=150,
            help="Runs that are already done are reused.",
        )
        fields.control(
            st.number_input,
            "Evaluations a run",
            "budget",
            min_value=4,
            step=50,
            width=170,
            help="Every optimiser may propose this many candidates.",
        )
        fields.control(
            st.number_input,
            "Population",
            "population",
            min_value=4,
            max_value=MOST_POPULATION,
            width=150,
            help="Candidates in each generation.",
        )
        help = "A difference in fitness below this is called too small to matter."
        control(
            st.number_input,
            "Margin, %",
            "margin",
            100 * comparison.margin,
            lambda percent: fields.set(margin=percent / 100),
            min_value=0.0,
            max_value=50.0,
            step=0.5,
            width=150,
            help=help,
        )


def _switches(fields: Fields, comparison: Comparison) -> None:
    visitor = fields.visitor
    with st.container(horizontal=True, gap="medium"):
        if comparison.problem == "data" and not visitor.source.has_one_split(visitor.study.data):
            fields.control(
                st.toggle,
                "Redraw the split in each repeat",
                "redraw_split",
                help="Otherwise only the optimiser's seed changes.",
            )
        if comparison.problem == "data":
            fields.control(
                st.toggle,
                "Refine after the search",
                "refine",
                help="Tunes the accurate preset. That hides most of an optimiser's part.",
            )
        fields.control(
            st.toggle,
            "Add improved BSA's ablations",
            "ablation",
            help="Improved BSA again, without each of its three changes in turn.",
        )
        if visitor.compared.comparison.bounds:
            widen = partial(visitor.narrow, {})
            button("Undo the narrowed bounds", "widen", widen, type="tertiary", icon=":material/undo:")
