"""The Optimisers half of the Compare screen."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from swarmfit.present import contest_tables, exports, verdict
from swarmfit.present.methods_text import methods
from swarmfit.study.comparison.contest import Contest, contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.words import count
from ui.compare.charts import show_convergence, show_methods, show_pairs, show_repeats, show_search
from ui.compare.setup import set_up
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.progress import report_ending, watch
from ui.widgets.running import mark_if_out_of_date
from ui.widgets.text import plain


def show_optimizers(visitor: Visitor) -> None:
    slot = visitor.comparison
    results = visitor.contest_results
    found = {contest.id: contest for contest in contests(results)} if results else {}
    top = st.container()
    with st.expander("Set up the comparison", expanded=not found and not slot.running, icon=":material/tune:"):
        set_up(visitor)
    problem = next(iter(found), None)
    if len(found) > 1:
        problem = st.segmented_control(
            "Problem",
            list(found),
            default=problem,
            format_func=lambda key: found[key].title,
            required=True,
            label_visibility="collapsed",
        )

    with top:
        if slot.job and slot.running:
            watch(slot, runs_shown=len(slot.job.results.runs))
        report_ending(slot.job, "The runs that had finished are kept.")
        if results is None or problem is None:
            show.finding(
                "The first results will appear here."
                if slot.running
                else "Which optimiser should you use? Give each the same budget, and repeat."
            )
            return
        mark_if_out_of_date(visitor, results, plan_comparison(visitor.compared), offer_run=False)
        contest = found[problem]
        show.finding(verdict.verdict(contest))
        repeats = count(contest.repeats, "repeat") + (" so far" if slot.running else "")
        subject = f"{contest.title} for {contest.results.study.data.target}" if contest.on_data else contest.title
        about = f"{subject}, {repeats}. The fitness, which each tries to lower, is the {contest.fitness_label}."
        st.caption(plain(f"{about} {verdict.on_new_rows(contest)}"))
    _table(contest)
    names = ["Convergence", "The repeats", "Pair by pair", "The search itself", "Methods and citations"]
    views: Sequence[Callable[[Contest], None]] = (
        show_convergence,
        show_repeats,
        show_pairs,
        partial(show_search, visitor),
        show_methods,
    )
    for tab, view in zip(st.tabs(names, key="comparison_chart", on_change="rerun"), views, strict=True):
        if tab.open:
            with tab:
                view(contest)
    show.notes(contest.notes(), "comparison_notes")


def _table(contest: Contest) -> None:
    labels = dict(zip(contest.entries, contest.labels, strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        baseline = st.selectbox(
            "Change against", list(labels), list(labels).index(contest.baseline), labels.__getitem__, width=220
        )
        cells = contest_tables.summary_text(contest, baseline)
        with st.popover("Download", icon=":material/download:"):
            _downloads(contest, baseline)
        show.paper_switch()
    show.scores(cells, [place == 0 for place in range(len(cells))], "optimizer_table", "Each optimiser's scores")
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
