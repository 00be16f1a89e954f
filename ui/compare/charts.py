"""The closer looks at a comparison of optimisers."""

import plotly.graph_objects as go
import streamlit as st

from swarmfit.present import verdict
from swarmfit.present.charts import landscape, optimizers
from swarmfit.present.methods_text import methods
from swarmfit.study.comparison.contest import Contest
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import button


def _side_by_side(*charts: tuple[str, str, go.Figure]) -> None:
    for (title, about, figure), column in zip(charts, st.columns(len(charts)), strict=True):
        with column:
            show.heading(title)
            show.chart(figure, title.lower().replace(" ", "_"), about)
            st.caption(about)


def show_convergence(contest: Contest) -> None:
    band = "The mean best so far, in a band from the best repeat to the worst."
    time = "Repeated candidates cost no time."
    _side_by_side(
        ("By evaluations", band, optimizers.convergence(contest, by_seconds=False)),
        ("By seconds", time, optimizers.convergence(contest, by_seconds=True)),
    )


def show_repeats(contest: Contest) -> None:
    charts = [("Final fitness", "One point for each repeat.", optimizers.repeats(contest))]
    if contest.on_data:
        about = "Where better fitness brings no lower test error, more tuning does not help."
        charts.append(("Validation against test", about, optimizers.validation_against_test(contest)))
    _side_by_side(*charts)


def show_pairs(contest: Contest) -> None:
    show.chart(optimizers.pairwise_map(contest), "pairwise", "Paired tests between the optimisers")
    st.caption(verdict.PAIRWISE)


def show_methods(contest: Contest) -> None:
    paragraph, sources = methods(contest)
    st.code("\n\n".join([paragraph, *sources]), language=None, wrap_lines=True)


def show_search(visitor: Visitor, contest: Contest) -> None:
    labels = dict(zip(contest.entries, contest.labels, strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Optimiser", list(labels), format_func=labels.__getitem__, width=220)
        repeat = st.selectbox("Repeat", range(contest.repeats), format_func=lambda number: str(number + 1), width=120)
        narrowed, ran = visitor.compared.comparison.bounds, contest.results
        is_of_this = (
            ran.source.digest == visitor.source.digest and ran.study.data.target == visitor.compared.data.target
        )
        if contest.on_data and not contest.is_refined and is_of_this:
            button(
                "Narrow the bounds around what was found",
                "narrow",
                lambda: visitor.narrow(narrowed | {contest.task.settings.model: contest.narrowed()}),
                icon=":material/center_focus_strong:",
                disabled=visitor.comparison.running,
            )
    if narrowed and narrowed != ran.study.comparison.bounds:
        button("Compare again within the narrowed bounds", "compare_narrowed", visitor.compare, type="primary")
    left, right = st.columns([3, 2])
    with left:
        if len(contest.dimensions) == 2:
            show.chart(
                landscape.landscape(contest, name, repeat),
                "landscape",
                "The population moving over the fitness landscape",
            )
            st.caption("The surface is interpolated from every point tried on this problem. Darker is better.")
        else:
            show.chart(
                landscape.parallel_coordinates(contest, name, repeat),
                "parallel_coordinates",
                "Every parameter of the candidates tried",
            )
    with right:
        show.chart(optimizers.diversity(contest), "diversity", "Spread of each population, by generation")
