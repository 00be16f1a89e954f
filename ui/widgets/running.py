"""Starting a run, and what a screen says while it has no current results."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from swarmfit.errors import InputError
from swarmfit.present import standing, tables
from swarmfit.study.planning import plan
from swarmfit.study.results import Results
from swarmfit.study.tasks import Task, estimate_seconds
from swarmfit.tuning.dataset import Dataset
from swarmfit.words import duration
from ui.navigation import open_screen, screen
from ui.state.bench import warm_up
from ui.state.hosting import runner
from ui.state.slot import Slot
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.controls import attempt, button, control
from ui.widgets.progress import watch
from ui.widgets.text import plain

# A job also has to be handed over and drawn, and a browser that shows its progress takes some of the cores.
DRAWING_SECONDS, DRAWING_FACTOR = 1.5, 1.25


def estimate(visitor: Visitor, tasks: list[Task] | None = None) -> str:
    seconds = estimate_seconds(visitor.source, tasks or plan(visitor.source, visitor.study), runner().cores)
    return f"about {duration(DRAWING_SECONDS + DRAWING_FACTOR * seconds)}"


def run_button(visitor: Visitor, label: str | None = None, primary: bool = True) -> None:
    """One click starts the run and opens its screen."""
    models = visitor.study.models
    label = label or ("Run both models" if len(models) > 1 else f"Run {visitor.study.settings(models[0]).label}")
    label = "Watch the run" if visitor.tuning.running else label
    if st.button(label, key="run", type="primary" if primary else "secondary", icon=":material/play_arrow:"):
        start_run(visitor)


def start_run(visitor: Visitor) -> None:
    attempt("page", visitor.run)
    open_screen("run")


def need_dataset(visitor: Visitor) -> Dataset:
    try:
        return visitor.dataset()
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        st.page_link(screen("data"), label="Mend this on the Data screen")
        st.stop()


def need_results(visitor: Visitor, promise: str, summary_open: bool = False) -> Results:
    """Those of the target that is shown."""
    with st.container():
        return _one_target(visitor, need_every_target(visitor, promise), summary_open)


def need_every_target(visitor: Visitor, promise: str) -> Results:
    """The latest results, marked if they are out of date; or say what to do, and stop."""
    slot = visitor.tuning
    results = slot.results
    with st.container():
        if slot.job and slot.running:
            watch(slot)
        if results is None:
            if not slot.running:
                show.finding("There are no results yet.")
                st.markdown(f"Run on **{plain(visitor.source.name)}** to see {promise}. It takes {estimate(visitor)}.")
                run_button(visitor)
            st.stop()
        mark_if_out_of_date(visitor, results, plan(visitor.source, visitor.study), offer_run=not slot.running)
        _mark_if_unfinished(slot, results)
        warm_up(results)
        return results


def _mark_if_unfinished(slot: Slot, results: Results) -> None:
    if not results.is_whole:
        with st.container(key="unfinished", horizontal=True, vertical_alignment="center"):
            st.warning(f"**Stopped early.** {plain(standing.unfinished(results))}", icon=":material/stop_circle:")
            if slot.can_go_back:
                button("Back to the last complete run", "last_complete", slot.go_back, icon=":material/undo:")


def pick_target(visitor: Visitor, targets: Sequence[str], always: bool = False) -> str:
    shown = visitor.shown_target if visitor.shown_target in targets else targets[0]
    if always or len(targets) > 1:
        choose = partial(setattr, visitor, "shown_target")
        control(st.selectbox, "Target", "shown_target", shown, choose, options=targets, width=280)
    return shown


def _one_target(visitor: Visitor, results: Results, summary_open: bool) -> Results:
    views = results.by_target
    if not results.study.data.other_targets:
        return next(iter(views.values()))
    with st.container(horizontal=True, vertical_alignment="top" if summary_open else "bottom"):
        shown = pick_target(visitor, list(views), always=True)
        if len(views) > 1:
            with st.container(), st.expander(f"All {len(views)} targets", expanded=summary_open):
                show.table(tables.target_table(results), "Every target's scores")
    return views[shown]


def mark_if_out_of_date(visitor: Visitor, results: Results, tasks: list[Task], offer_run: bool) -> None:
    if sentence := standing.out_of_date(results, visitor.source, tasks):
        with st.container(key="out_of_date", horizontal=True, vertical_alignment="center"):
            st.warning(f"**Out of date.** {plain(sentence)}", icon=":material/history:")
            if offer_run:
                run_button(visitor, "Run again")
