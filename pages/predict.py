import streamlit as st

from swarmfit.formats.model_file import SavedModels, pack_models
from swarmfit.present import findings
from swarmfit.use.answers import Requirement
from swarmfit.use.what_if import dials
from ui.navigation import enter
from ui.predict import what_if
from ui.predict.new_rows import show_new_rows
from ui.state.bench import Bench, recommended, usable
from ui.widgets import show
from ui.widgets.running import need_results
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)

visitor = enter()
results = need_results(visitor, "what the model predicts for new rows")
runs = usable(results)
target = results.study.data.target
top = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    best, names = list(runs).index(recommended(results)), results.labels.__getitem__
    method = st.selectbox("Model", list(runs), best, names, "predict_model", persist_state="session", width=190)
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

    task, run = runs[method]
    requirement = None if value is None else Requirement(value, side == "At least")
    bench = Bench(results, task, run, level, requirement)
    st.space("stretch")
    help = "For `swarmfit predict` and the library. It contains the rows that it was trained on."
    show.download("Save the model", "model.swarmfit", lambda: pack_models(SavedModels((bench.model,))), help=help)
    save_menu(visitor)

with st.container():
    test = run.parts["test"]
    record = findings.model_record(bench.model, test)
    st.caption(plain(f"{record} {findings.track_record(test, requirement) if requirement else ''}"))

curves, contour, new_rows = st.tabs(["What if", "Map of two inputs", "New rows"], key="predict_view", on_change="rerun")
if new_rows.open:
    with new_rows:
        show_new_rows(visitor, bench, top)
elif contour.open:
    with contour:
        what_if.contour(bench, dials(bench.dataset, run.importance), top)
else:
    with curves:
        what_if.curves(bench, dials(bench.dataset, run.importance), top)
