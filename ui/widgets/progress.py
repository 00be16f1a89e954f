"""A job while it runs, and how it ended."""

import time

import streamlit as st

from swarmfit.jobs.job import Job
from swarmfit.present import findings, tables, terms
from swarmfit.present.charts import tuning
from swarmfit.present.charts.style import MODEL_COLOURS
from swarmfit.search.objectives import FITNESSES
from swarmfit.study.tasks import ModelTask, is_spread
from swarmfit.words import duration
from ui.state.hosting import runner
from ui.state.slot import Slot
from ui.widgets import show
from ui.widgets.text import plain

POLL_SECONDS = 0.5
PATIENCE_SECONDS = 1.5
REDRAW_SECONDS = 4


def report_ending(job: Job | None, kept: str = "") -> None:
    if job and job.state == "failed":
        st.error(f"**The run failed.** {plain(job.error)}", icon=":material/error:")
    elif job and job.state == "cancelled" and (kept or not job.results.has_findings):
        st.warning(
            f"**Cancelled.** {kept if job.results.has_findings else 'No model had been tuned yet.'}",
            icon=":material/stop_circle:",
        )


@st.fragment(run_every=POLL_SECONDS)
def watch(slot: Slot, curves: bool = False, runs_shown: int | None = None) -> None:
    """The whole page is drawn again when the job ends, and now and then if it shows runs as they arrive."""
    if (job := slot.job) is None:
        st.rerun()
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
        status = f"{findings.progress(job)} · about {duration(job.seconds_left)} left"
    with st.container(horizontal=True, vertical_alignment="bottom", key="progress"):
        st.progress(job.fraction, text=plain(status))
        if not slot.claim():
            help = "The run was started in another window, which alone can cancel it."
            st.button("Stop watching", key="cancel", icon=":material/close:", on_click=slot.cancel, help=help)
        elif job.cancelled_at and time.monotonic() - job.cancelled_at > PATIENCE_SECONDS:
            st.button(
                "Stop at once",
                key="stop",
                icon=":material/stop:",
                on_click=slot.cancel,
                args=(True,),
                help="The model in hand is lost.",
            )
        else:
            st.button("Cancel", key="cancel", icon=":material/stop:", on_click=slot.cancel, disabled=job.cancelling)
    if curves:
        _curves(job)


def _curves(job: Job) -> None:
    target = job.results.study.data.target
    if job.results.study.data.other_targets and job.results.tuned:
        show.table(tables.target_table(job.results), "The scores so far")
        st.caption("The scores so far.")
    models = [task for task in job.results.tasks if isinstance(task, ModelTask) and task.target == target]
    tuned = [task for task in models if not (task.baseline or is_spread(task))]
    for task, column in zip(tuned, st.columns(len(tuned) or 1), strict=False):
        with column, st.container(border=True):
            show.heading(task.label, help=terms.MODELS[task.settings.model])
            if curve := job.curves.get(task.key):
                spent, best = zip(*curve, strict=True)
                fitness, colour = FITNESSES[task.settings.chosen("fitness")].label, MODEL_COLOURS[task.method]
                figure = tuning.convergence(spent, best, fitness, colour, task.settings.budget)
                show.chart(figure, f"live_{task.method}", f"Best fitness of {task.label} so far", toolbar=False)
                st.caption("The best score so far. Lower is better.")
            elif task.key in job.results.runs:
                st.caption("Taken from the cache.")
            else:
                st.caption("Its curve appears when its search starts.")
