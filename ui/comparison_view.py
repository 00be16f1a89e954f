"""The Optimisers half of the Compare screen."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from swarmfit.charts import accuracy, landscape, optimizers
from swarmfit.study import contest_tables, exports, verdict
from swarmfit.study.contest import Contest, contests
from swarmfit.study.methods_text import methods
from swarmfit.study.planning import plan_comparison
from swarmfit.words import count
from ui import show
from ui.comparison_setup import set_up
from ui.controls import attempt
from ui.progress import report_ending, watch
from ui.running import mark_if_out_of_date
from ui.text import plain
from ui.visitor import Visitor


def show_optimizers(visitor: Visitor) -> None:
    slot = visitor.comparison
    results = slot.job.results if slot.job and slot.running else slot.results
    found = {contest.title: contest for contest in contests(results)} if results else {}
    top = st.container()
    with st.expander("Set up the comparison", expanded=not found and not slot.running, icon=":material/tune:"):
        set_up(visitor)
    title = next(iter(found), None)
    if len(found) > 1:
        title = st.segmented_control("Problem", list(found), default=title, required=True, label_visibility="collapsed")

    with top:
        if slot.job and slot.running:
            watch(slot.job, runs_shown=len(slot.job.results.runs))
        report_ending(slot.job, "The runs that had finished are kept.")
        if results is None or title is None:
            show.finding(
                "The first results will appear here."
                if slot.running
                else "Which optimiser should you use? Give each the same budget, and repeat."
            )
            return
        if not slot.running:
            mark_if_out_of_date(visitor, results, plan_comparison(visitor.study), offer_run=False)
        contest = found[title]
        show.finding(("So far: " if slot.running else "") + verdict.verdict(contest))
        about = f"{contest.title}, {count(contest.repeats, 'repeat')}. Fitness: {contest.fitness_label}."
        st.caption(plain(f"{about} {verdict.on_new_rows(contest)}"))
    _table(contest)
    _charts(contest)
    _search(visitor, contest)
    paragraph, sources = methods(contest)
    with st.expander("Methods paragraph and citations"):
        st.code("\n\n".join([paragraph, *sources]), language=None, wrap_lines=True)
    show.notes(
        results.notes() if contest.on_data else {note for _, run in results.tuned for note in run.notes},
        "comparison_notes",
    )


def _table(contest: Contest) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        baseline = st.selectbox(
            "Change against", contest.labels, index=contest.labels.index(contest.baseline), width=220
        )
        cells = contest_tables.summary_text(contest, baseline)
        with st.popover("Download", icon=":material/download:"):
            _downloads(contest, baseline)
        show.paper_switch()
    show.chart(
        accuracy.table(cells, [place == 0 for place in range(len(cells))]),
        "optimizer_table",
        "Each optimiser's scores",
        toolbar=False,
    )
    st.caption(
        "Mean ± standard deviation over repeats. “To within 1%” is the median number of evaluations needed to come "
        "that close to the best found, in the repeats that did."
    )


def _downloads(contest: Contest, baseline: str) -> None:
    """Each file is made only when it is asked for."""
    makers: dict[str, Callable[[], pd.DataFrame]] = {
        "table": lambda: contest_tables.summary(contest, baseline),
        "runs": lambda: contest.runs,
        "curves": lambda: contest_tables.curve_table(contest),
    }
    what = st.segmented_control(
        "What", list(makers), default="table", required=True, format_func=str.capitalize, key="export"
    )
    for_latex: Callable[[], pd.DataFrame] = (
        (lambda: contest_tables.summary_text(contest, baseline)) if what == "table" else makers[what]
    )
    paragraph, sources = methods(contest)
    words = [verdict.verdict(contest), paragraph, *sources]
    with st.container(horizontal=True):
        show.download("CSV", f"{what}.csv", lambda: exports.to_csv(makers[what]()))
        show.download("LaTeX", f"{what}.tex", lambda: exports.to_latex(for_latex(), words if what == "table" else ()))
    sheets: dict[str, Callable[[], pd.DataFrame]] = makers | {
        "methods": lambda: exports.lines("Methods and citations", words)
    }
    show.download(
        "Everything, in Excel",
        "comparison.xlsx",
        lambda: exports.to_excel({name: make() for name, make in sheets.items()}),
    )
    show.download("Methods and citations", "methods.txt", lambda: "\n\n".join(words).encode())


def _charts(contest: Contest) -> None:
    charts = [
        (
            "Convergence by evaluations",
            "The mean best so far, in a band from the best repeat to the worst.",
            optimizers.convergence(contest, by_seconds=False),
        ),
        (
            "Convergence by seconds",
            "Repeated candidates cost no time, and a surrogate costs some.",
            optimizers.convergence(contest, by_seconds=True),
        ),
        ("The repeats", "The final fitness of each repeat.", optimizers.repeats(contest)),
    ]
    if contest.on_data:
        about = "Where better fitness brings no lower test error, more tuning does not help."
        charts.append(("Validation against test", about, optimizers.validation_against_test(contest)))
    for row in (charts[:2], charts[2:]):
        for (title, about, figure), column in zip(row, st.columns(len(row)), strict=True):
            with column:
                show.heading(title, help=about)
                show.chart(figure, title.lower().replace(" ", "_"), about)
    show.heading("Pair by pair")
    show.chart(optimizers.pairwise_map(contest), "pairwise", "Paired tests between the optimisers")
    st.caption(verdict.PAIRWISE)


def _search(visitor: Visitor, contest: Contest) -> None:
    show.heading("The search itself")
    names = dict(zip(contest.labels, contest.entries, strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = names[st.selectbox("Optimiser", list(names), width=220)]
        repeat = st.selectbox("Repeat", range(contest.repeats), format_func=lambda number: str(number + 1), width=120)
        if contest.on_data and not contest.is_refined:

            def narrow() -> None:
                bounds = visitor.study.comparison.bounds | {contest.task.settings.model: contest.narrowed()}
                visitor.study = visitor.study.with_comparison(bounds=bounds)

            st.button(
                "Narrow the bounds around what was found",
                key="narrow",
                on_click=narrow,
                icon=":material/center_focus_strong:",
                disabled=visitor.comparison.running,
            )
    if visitor.study.comparison.bounds != contest.results.study.comparison.bounds and visitor.study.comparison.bounds:
        st.button(
            "Compare again within the narrowed bounds",
            key="compare_narrowed",
            type="primary",
            on_click=attempt,
            args=(visitor.compare,),
        )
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
