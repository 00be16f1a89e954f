from functools import partial

import streamlit as st

from swarmfit.fitted.calibration import level_notes
from swarmfit.present import findings, interval_tables, tables
from swarmfit.present.charts import accuracy, intervals
from swarmfit.study.runs import Part
from ui.navigation import enter
from ui.uncertainty import residuals
from ui.widgets import show
from ui.widgets.controls import control
from ui.widgets.running import need_results
from ui.widgets.text import plain

visitor = enter()
results = need_results(visitor, "where predictions can be trusted")
target = results.study.data.target
runs = {task.method: (task, run) for task, run in results.finished}
top = st.container()

controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
with controls:
    asked = visitor.asked(results.study.data.target)
    method = asked.method if asked.method in runs else results.best(tuned_only=True)[0].method
    choose, label = partial(setattr, asked, "method"), results.labels.__getitem__
    control(st.selectbox, "Model", "interval_model", method, choose, options=list(runs), format_func=label, width=220)
    help = "The share of new rows that an interval should hold."
    percent = st.slider(
        "Interval", 50, 99, 95, format="%d%%", key="level", persist_state="session", width=280, help=help
    )
    level = percent / 100
    help = "Validation rows are more, but they set the widths, so only test rows can confirm the overall coverage."
    offered: list[Part] = ["test", "validation"]
    part = st.segmented_control(
        "Rows",
        offered,
        default="test",
        required=True,
        format_func=str.capitalize,
        key="interval_rows",
        persist_state="session",
        help=help,
    )
run = runs[method][1]
models = accuracy.shown([runs[method], *(pair for pair in results.tuned if pair[0].method != method)], part)
predicted = models[0].predicted

with controls, st.container(horizontal=True, horizontal_alignment="right"):
    residuals.offer_intervals(results, models[0], part, level)
with top:
    show.finding(findings.trust(run, part, level, target))
    show.notes(level_notes(run.calibration_rows, level))

scores = interval_tables.interval_scores(predicted, level)
with st.container(horizontal=True, key="interval_scores"):
    st.metric(
        "Coverage",
        tables.percent(scores["coverage"]),
        border=True,
        help="The share of these rows that fell inside their interval.",
    )
    for name, title, help in (
        ("width", "Mean width", "From the lower end of an interval to its upper end."),
        ("interval_score", "Interval score", "The width, plus a penalty for each miss. Lower is better."),
        ("crps", "CRPS", "Like MAE, but for the whole predicted distribution. Lower is better."),
    ):
        st.metric(title, plain(findings.amount(scores[name], target, 3)), border=True, help=help)
show.chart(
    intervals.ordered_intervals(models[0], level, target, results.clock),
    "ordered_intervals",
    "Rows with their intervals, and the misses marked",
)

show.thinning(len(predicted.rows))

names = ["Residuals by bin", "Calibration and residuals", "Rows to treat with care"]
ahead = ["By distance ahead"] if run.horizons else []
*horizon, by_bin, calibration, doubtful = st.tabs([*ahead, *names], key="interval_view", on_change="rerun")
if horizon and horizon[0].open:
    with horizon[0]:
        residuals.show_horizons([runs[method], *(pair for pair in results.tuned if pair[0].method != method)], level)
elif calibration.open:
    with calibration:
        residuals.show_calibration(models)
elif doubtful.open:
    with doubtful:
        residuals.show_doubtful(results, predicted, level)
else:
    with by_bin:
        residuals.show_bins(results, models, level)
