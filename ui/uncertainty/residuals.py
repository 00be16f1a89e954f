"""The closer looks on the Uncertainty screen."""

import pandas as pd
import streamlit as st

from swarmfit.present import exports, terms
from swarmfit.present.charts import accuracy, intervals, series
from swarmfit.present.charts.accuracy import Shown
from swarmfit.present.charts.style import GUIDE, MODEL_COLOURS
from swarmfit.present.interval_tables import BINS, BinBy, bin_label, bin_tables, bin_text, doubtful_rows, interval_rows
from swarmfit.present.series import horizon_finding, horizon_table
from swarmfit.study.results import Results
from swarmfit.study.runs import ModelRun, Part, Predicted
from swarmfit.study.tasks import ModelTask
from swarmfit.words import count
from ui.widgets import show
from ui.widgets.text import plain

MEASURES = {"rmse": "RMSE", "mae": "MAE", "bias": "Bias", "coverage": "Coverage", "width": "Width", "count": "Rows"}


@st.fragment
def show_bins(results: Results, models: list[Shown], level: float) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        options: list[BinBy] = ["predicted", "actual", *((name,) for name in results.study.data.inputs)]
        by = st.selectbox("Bin by", options, format_func=bin_label, key="bin_by", persist_state="session", width=240)
        help = show.explained(terms.BY_BIN)
        measure = st.selectbox(
            "Show", list(MEASURES), 0, MEASURES.__getitem__, "bin_measure", help, persist_state="session", width=150
        )
        bins = st.number_input("Bins", 2, 12, BINS, key="bin_count", persist_state="session", width=130)
        equal = st.segmented_control(
            "With equal",
            ["Counts", "Widths"],
            default="Counts",
            required=True,
            key="bin_equal",
            persist_state="session",
        )
    binned = bin_tables(results, [model.predicted for model in models], by, bins, equal == "Counts", level)
    figure = accuracy.by_bin(models, binned, measure, bin_label(by), MEASURES[measure])
    if measure == "coverage":
        figure.add_hline(level, line=GUIDE)
    show.chart(figure, "residuals_by_bin", f"{MEASURES[measure]} in each bin")
    if by == "actual":
        st.caption(terms.BIAS_AT_THE_ENDS)
    cells = bin_text([model.label for model in models], binned)
    st.dataframe(cells, hide_index=True, height="content", alt="Errors and coverage in each bin")


def offer_intervals(results: Results, model: Shown, part: Part, level: float) -> None:
    def table() -> pd.DataFrame:
        return interval_rows(results, model.predicted, model.label, level)

    name, help = f"{part}_intervals_{100 * level:.0f}", f"Every {part} row, with its {level:.0%} interval."
    show.download("CSV", f"{name}.csv", lambda: exports.to_csv(table()), help=help)
    show.download("Excel", f"{name}.xlsx", lambda: exports.to_excel({"Intervals": table()}), help=help)


def show_calibration(models: list[Shown]) -> None:
    charts = (
        ("Calibration", intervals.calibration_curve, "Intervals that hold at every level follow the diagonal."),
        (
            "Residuals against predicted",
            intervals.residuals_against_predicted,
            "A residual is actual less predicted. A funnel means that the noise changes with the target.",
        ),
        (
            "Q-Q plot",
            intervals.quantile_plot,
            "Normal errors follow the line. The intervals do not assume that they do.",
        ),
    )
    with st.grid(min_column_width=320):
        for title, draw, about in charts:
            with st.container():
                show.heading(title)
                show.chart(draw(models), draw.__name__, about)
                st.caption(about)


def show_horizons(runs: list[tuple[ModelTask, ModelRun]], level: float) -> None:
    tables = [(task, horizon_table(run.horizons, level)) for task, run in runs if run.horizons]
    models = [
        (task.label, MODEL_COLOURS[task.method], table.set_index(table["steps"].round(1))) for task, table in tables
    ]
    st.markdown(plain(horizon_finding(tables[0][1], tables[0][0].target)))
    left, right = st.columns(2)
    with left:
        show.chart(series.error_chart(models, "Rows ahead"), "horizon_error", "The error by distance ahead")
    with right:
        show.chart(
            series.coverage_chart(models, "Rows ahead", level), "horizon_coverage", "The coverage by distance ahead"
        )
    st.caption("The test rows were forecast from many starting points, each with the measurements up to there.")


def show_doubtful(results: Results, predicted: Predicted, level: float) -> None:
    rows = doubtful_rows(results, predicted, level)
    st.caption(f"{count(len(rows), 'row')} with an unusually wide interval, or outside the training data.")
    if len(rows):
        st.dataframe(rows, hide_index=True, column_config=show.answer_columns(rows), alt="Rows to treat with care")
