import streamlit as st

from swarmfit.charts import accuracy, intervals
from swarmfit.charts.style import GUIDE
from swarmfit.estimators.calibration import level_statement
from swarmfit.study import findings, interval_tables, tables, terms
from swarmfit.study.runs import Part
from swarmfit.words import count
from ui import show
from ui.navigation import enter
from ui.running import need_results
from ui.text import plain

MEASURES = {"rmse": "RMSE", "mae": "MAE", "bias": "Bias", "coverage": "Coverage", "width": "Width", "count": "Rows"}

visitor = enter()
results = need_results(visitor, "where predictions can be trusted")
target = results.study.data.target
runs = {task.label: (task, run) for task, run in results.finished}
top = st.container()

with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
    best = results.best(tuned_only=True)[0].label
    label = st.selectbox(
        "Model", list(runs), index=list(runs).index(best), key="interval_model", persist_state="session", width=220
    )
    level = (
        st.slider(
            "Interval",
            50,
            99,
            95,
            format="%d%%",
            key="level",
            persist_state="session",
            width=280,
            help="The share of new rows that an interval should hold.",
        )
        / 100
    )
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
run = runs[label][1]
models = accuracy.shown([runs[label], *(pair for pair in results.tuned if pair[0].label != label)], part)
predicted = models[0].predicted

with top:
    show.finding(findings.trust(predicted, part, run.calibration_rows, level, target))
    show.notes(filter(None, [level_statement(run.calibration_rows, level)]))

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

show.heading(
    "Residuals by bin",
    help="A residual is the actual value less the predicted one. Bias is how far predictions run high.",
)
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    options: list[interval_tables.BinBy] = ["actual", "predicted", *((name,) for name in results.study.data.inputs)]
    by = st.selectbox(
        "Bin by", options, format_func=interval_tables.bin_label, key="bin_by", persist_state="session", width=240
    )
    measure = st.selectbox(
        "Show", list(MEASURES), format_func=MEASURES.__getitem__, key="bin_measure", persist_state="session", width=150
    )
    bins = st.number_input("Bins", 2, 12, 5, key="bin_count", persist_state="session", width=130)
    equal = st.segmented_control(
        "With equal", ["Counts", "Widths"], default="Counts", required=True, key="bin_equal", persist_state="session"
    )
binned = interval_tables.bin_tables(results, [model.predicted for model in models], by, bins, equal == "Counts", level)
figure = accuracy.by_bin(models, binned, measure, interval_tables.bin_label(by), MEASURES[measure])
show.chart(
    figure.add_hline(level, line=GUIDE) if measure == "coverage" else figure,
    "residuals_by_bin",
    f"{MEASURES[measure]} in each bin",
)
if by == "actual":
    st.caption(terms.BIAS_AT_THE_ENDS)
st.dataframe(
    interval_tables.bin_text([model.label for model in models], binned),
    hide_index=True,
    height="content",
    alt="Errors and coverage in each bin",
)

with st.grid(min_column_width=320):
    with st.container():
        show.heading("Calibration", help="Intervals that hold at every level follow the diagonal.")
        show.chart(intervals.calibration_curve(models), "calibration", "Measured coverage against the level stated")
    with st.container():
        show.heading("Residuals against predicted", help="A funnel means that the noise changes with the target.")
        show.chart(intervals.residuals_against_predicted(models), "residuals", "Residuals against predictions")
    with st.container():
        show.heading("Q-Q plot", help="Normal errors follow the line. The intervals do not assume that they do.")
        show.chart(intervals.quantile_plot(models), "quantile_plot", "Scaled residuals against normal quantiles")

doubtful = interval_tables.doubtful_rows(results, predicted, level)
show.heading("Rows to treat with care")
st.caption(f"{count(len(doubtful), 'row')} with an unusually wide interval, or outside the training data.")
if len(doubtful):
    st.dataframe(
        doubtful, hide_index=True, column_config=show.digits(doubtful.columns[2:]), alt="Rows to treat with care"
    )
