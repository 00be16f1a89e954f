import streamlit as st

from swarmfit.present import findings, interval_tables, standing, tables, terms
from swarmfit.present.charts import accuracy, tuning
from swarmfit.study.runs import PARTS
from swarmfit.tuning.baselines import BASELINES
from ui.compare.optimizers import show_optimizers
from ui.navigation import enter
from ui.widgets import show
from ui.widgets.running import need_results
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

visitor = enter()
first = "Optimisers" if visitor.comparison.job or visitor.comparison.results else "Models"
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = st.segmented_control(
        "Compare",
        ["Models", "Optimisers"],
        default=first,
        required=True,
        key="compare_view",
        persist_state="session",
        label_visibility="collapsed",
    )
    save_menu(visitor)
if view == "Optimisers":
    show_optimizers(visitor)
    st.stop()

results = need_results(visitor, "how the models compare with simple baselines")
target, recommended = results.study.data.target, results.best()[0].label if standing.has_every_rival(results) else ""

show.finding(findings.headline(results))
choice = f"{recommended} is recommended: it did best on validation, and test rows had no say." if recommended else ""
st.caption(plain(f"{findings.behind_the_headline(results)} {choice}"))

if (repeated := results.cross_validation) is not None:
    cells = tables.cross_validation_table(repeated, results.labels)
    show.scores(cells, list(cells["Model"] == recommended), "cross_validation", "Cross-validated scores")
    st.caption(
        "With so few rows, one split is luck. Above, every row was a test row in turn, and tuning was repeated each "
        "time. What follows is the single split."
    )

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    help = "Training rows were fitted. Validation rows are training rows held out in turn. Test rows were never seen."
    rows = st.segmented_control(
        "Rows",
        [*PARTS, "all"],
        default="test",
        required=True,
        format_func=str.capitalize,
        key="rows",
        persist_state="session",
        help=help,
    )
    sort_by = st.selectbox(
        "Sort by",
        list(tables.SCORES),
        format_func=lambda name: tables.SCORES[name][0],
        key="sort_by",
        persist_state="session",
        width=180,
    )
    show.paper_switch()
parts = [part for part in PARTS if rows in (part, "all")]
part = parts[-1]

cells = tables.score_table(results, parts, sort_by)
cells, text_columns = (cells, 2) if rows == "all" else (cells.drop(columns="Rows"), 1)
show.scores(cells, list(cells["Model"] == recommended), "scores", "Scores of every model", text_columns)
baselines = (BASELINES[task.method] for task, _ in results.finished if task.baseline)
show.glossary("What the scores and baselines are", terms.SCORES | {each.label: each.about for each in baselines})

predictions, errors, importance = st.tabs(
    ["Predictions", "Errors by bin", "Importance of each input"], key="compare_chart", on_change="rerun"
)
if errors.open:
    with errors:
        everyone = accuracy.shown(results.finished, part)
        bins = interval_tables.bin_tables(results, [model.predicted for model in everyone], "actual")
        figure = accuracy.by_bin(everyone, bins, "rmse", f"Actual: {target}", "RMSE")
        show.chart(figure, "errors_by_bin", "RMSE of every model in each bin")
        st.caption("Each bin of the target holds about as many rows. Click a name to hide that model.")
elif importance.open:
    with importance:
        if figure := tuning.importance(results.finished, target):
            show.chart(figure, "importance", "Permutation importance of each input, for every model")
            st.caption(terms.IMPORTANCE)
        else:
            st.caption("No model has ranked its inputs.")
else:
    tuned = accuracy.shown(results.tuned, part)
    left, right = predictions.columns(2)
    with left:
        show.heading("Predicted against actual", help="Perfect predictions lie on the diagonal.")
        show.chart(
            accuracy.predicted_against_actual(tuned, target),
            "predicted_against_actual",
            "Predictions against actual values",
        )
    with right:
        show.heading("By row number" if results.clock is None else "Against time")
        show.chart(
            accuracy.by_row(tuned, target, results.clock),
            "by_row",
            "Actual and predicted values, in the order of the table",
        )
    with predictions:
        show.thinning(len(tuned[0].predicted.rows))
show.notes(results.notes())
