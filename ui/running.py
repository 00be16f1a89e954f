"""Starting a run, watching it, and what a screen says while it has no current results."""

import time
from functools import partial

import streamlit as st

from swarmfit.charts import tuning
from swarmfit.charts.style import MODEL_COLOURS
from swarmfit.errors import InputError
from swarmfit.search.objectives import FITNESSES
from swarmfit.study import tables
from swarmfit.study.dataset import Dataset
from swarmfit.study.jobs import Job
from swarmfit.study.planning import plan
from swarmfit.study.results import Results
from swarmfit.study.tasks import Task, estimate_seconds
from swarmfit.words import duration
from ui import show
from ui.controls import attempt, control
from ui.hosting import runner
from ui.navigation import screen
from ui.text import plain
from ui.visitor import Visitor

POLL_SECONDS = 0.5
PATIENCE_SECONDS = 3
REDRAW_SECONDS = 4


def estimate(visitor: Visitor, tasks: list[Task] | None = None) -> str:
    seconds = estimate_seconds(visitor.source, tasks or plan(visitor.source, visitor.study), runner().cores)
    return f"about {duration(seconds)}"


def run_button(visitor: Visitor, label: str | None = None, primary: bool = True) -> None:
    """One click starts the run and opens its screen."""
    models = visitor.study.models
    label = label or ("Run both models" if len(models) > 1 else f"Run {visitor.study.settings(models[0]).label}")
    label = "Watch the run" if visitor.tuning.running else label
    if st.button(label, key="run", type="primary" if primary else "secondary", icon=":material/play_arrow:"):
        start_run(visitor)


def start_run(visitor: Visitor) -> None:
    attempt(visitor.run)
    st.switch_page(screen("run"))


def need_dataset(visitor: Visitor) -> Dataset:
    try:
        return visitor.dataset()
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        st.page_link(screen("data"), label="Mend this on the Data screen")
        st.stop()


def need_results(visitor: Visitor, promise: str) -> Results:
    """The latest results, marked if they are out of date; or say what to do, and stop."""
    slot = visitor.tuning
    results = slot.results
    with st.container():
        if slot.job and slot.running:
            watch(slot.job)
        if results is None:
            if not slot.running:
                show.finding("There are no results yet.")
                st.markdown(f"Run on **{plain(visitor.source.name)}** to see {promise}. It takes {estimate(visitor)}.")
                run_button(visitor)
            st.stop()
        mark_if_out_of_date(visitor, results, plan(visitor.source, visitor.study), offer_run=not slot.running)
        views = results.by_target
        if len(views) == 1:
            return next(iter(views.values()))
        with st.expander(f"All {len(views)} targets", expanded=True):
            show.table(tables.target_table(results), "Every target's scores")
        shown = visitor.shown_target if visitor.shown_target in views else next(iter(views))
        control(
            st.selectbox,
            "Target",
            "shown_target",
            shown,
            partial(setattr, visitor, "shown_target"),
            options=list(views),
            width=320,
        )
        return views[shown]


def mark_if_out_of_date(visitor: Visitor, results: Results, tasks: list[Task], offer_run: bool) -> None:
    if not results.answers(visitor.source, tasks):
        what = "table" if results.source.digest != visitor.source.digest else "settings"
        with st.container(key="out_of_date", horizontal=True, vertical_alignment="center"):
            st.warning(
                f"**Out of date.** The {what} changed after this run on {plain(results.source.name)}.",
                icon=":material/history:",
            )
            if offer_run:
                run_button(visitor, "Run again")


def report_ending(job: Job | None, kept: str) -> None:
    if job and job.state == "failed":
        st.error(plain(job.error), icon=":material/error:")
    elif job and job.state == "cancelled":
        st.warning(
            f"**Cancelled.** {kept if job.results.tuned else 'No model had been tuned yet.'}",
            icon=":material/stop_circle:",
        )


@st.fragment(run_every=POLL_SECONDS)
def watch(job: Job, curves: bool = False, runs_shown: int | None = None) -> None:
    """The whole page is drawn again when the job ends, and now and then if it shows runs as they arrive."""
    drawn = st.session_state.setdefault("drawn", 0.0)
    has_news = runs_shown not in (None, len(job.results.runs)) and time.monotonic() - drawn > REDRAW_SECONDS
    if not job.active or has_news:
        st.session_state["drawn"] = time.monotonic()
        st.rerun()
    if job.cancelling:
        status = "Cancelling, and keeping the best so far…"
    elif job.state == "waiting":
        ahead = runner().jobs_ahead(job)
        status = f"Waiting: you are number {ahead} in the queue" if ahead else "Starting…"
    else:
        status = f"{job.stage} · about {duration(job.seconds_left)} left"
    with st.container(horizontal=True, vertical_alignment="bottom", key="progress"):
        st.progress(job.fraction, text=plain(status))
        if job.cancelled_at and time.monotonic() - job.cancelled_at > PATIENCE_SECONDS:
            st.button(
                "Stop at once", key="stop", icon=":material/stop:", on_click=job.stop, help="The model in hand is lost."
            )
        else:
            st.button("Cancel", key="cancel", icon=":material/stop:", on_click=job.cancel, disabled=job.cancelling)
    tuned = [task for task in job.results.tasks if not (task.is_baseline or task.spread)]
    tuned = [task for task in tuned if task.key.target == job.results.study.data.target]
    if not (curves and tuned):
        return
    for task, column in zip(tuned, st.columns(len(tuned)), strict=True):
        with column, st.container(border=True):
            show.heading(task.label)
            if curve := job.curves.get(task.key):
                spent, best = zip(*curve, strict=True)
                fitness = FITNESSES[task.settings.chosen("fitness")].label
                colour = MODEL_COLOURS[task.key.model]
                figure = tuning.convergence(spent, best, fitness, colour, task.settings.budget)
                show.chart(figure, f"live_{task.key.model}", f"Best fitness of {task.label} so far", toolbar=False)
            else:
                st.caption(
                    "Taken from the cache."
                    if task.key in job.results.runs
                    else "Its curve appears when its search starts."
                )
