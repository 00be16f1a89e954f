import streamlit as st

from swarmfit.fitted.model import Requirement
from swarmfit.formats.model_file import pack_models
from swarmfit.present import findings
from swarmfit.study import using
from swarmfit.use.what_if import dials
from swarmfit.words import count
from ui.navigation import enter
from ui.predict import what_if
from ui.predict.new_rows import show_new_rows
from ui.state.bench import Bench
from ui.widgets import show
from ui.widgets.controls import attempt
from ui.widgets.progress import report_ending, watch
from ui.widgets.running import need_results
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)

visitor = enter()
results = need_results(visitor, "what the model predicts for new rows")
runs = {task.label: (task, run) for task, run in results.tuned}
target = results.study.data.target
top = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    best = list(runs).index(results.best(tuned_only=True)[0].label)
    label = st.selectbox("Model", list(runs), best, key="predict_model", persist_state="session", width=150)
    level = st.selectbox("Interval", LEVELS, 3, "{:.0%}".format, "predict_level", persist_state="session", width=100)
    help = "State one to see the chance of meeting it, and where it is met."
    sides = ["At least", "At most"]
    side = st.selectbox("Requirement", sides, key="requirement_side", help=help, persist_state="session", width=130)
    value = st.number_input(
        plain(target),
        value=None,
        format="%g",
        placeholder="Any value",
        key="requirement",
        persist_state="session",
        width=190,
    )

    task, run = runs[label]
    requirement = None if value is None else Requirement(value, side == "At least")
    refitted = visitor.refitted(results, task)
    bench = Bench(results, refitted or results, using.refit_task(task) if refitted else task, level, requirement)
    st.space("stretch")
    if not refitted:
        help = "Uses the test rows too, for a slightly better model. The scores stay those measured before."
        refit = visitor.refit, results, task
        st.button("Refit on all rows", "refit", help, on_click=attempt, args=refit, disabled=visitor.refitting.running)
    help = "For `swarmfit predict` and the library. It contains the rows that it was trained on."
    show.download("Save the model", "model.swarmfit", lambda: pack_models(bench.model), help=help)
    save_menu(visitor)

with st.container():
    if (job := visitor.refitting.job) and job.active:
        watch(job)
    elif job and job.state == "failed":
        report_ending(job, "")
    rows, test = len(bench.used.dataset.train), run.parts["test"]
    fitted = f"Refitted on all {rows:,} rows. Before that, it" if refitted else f"Fitted on {rows:,} rows. It"
    record = (
        f"{fitted} was typically within {findings.amount(test.scores['rmse'], target)} on "
        f"{count(len(test.rows), 'test row')}."
    )
    st.caption(plain(f"{record} {using.track_record(test, requirement) if requirement else ''}"))

curves, contour, new_rows = st.tabs(["What if", "Map of two inputs", "New rows"], key="predict_view", on_change="rerun")
if new_rows.open:
    with new_rows:
        show_new_rows(visitor, bench, top)
elif contour.open:
    with contour:
        what_if.contour(bench, dials(bench.used.dataset, run.importance), top)
else:
    with curves:
        what_if.curves(bench, dials(bench.used.dataset, run.importance), top)
