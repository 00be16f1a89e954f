"""Numbers, names and notes can be read, and what-if values can be set freely."""

import io
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.present import exports, interval_tables
from swarmfit.present.charts import accuracy, columns, intervals, profiler
from swarmfit.present.charts.style import optimizer_line, text
from swarmfit.present.digits import number_format, written
from swarmfit.use.answers import Requirement
from swarmfit.use.what_if import dials
from tests.dashboard import gauges
from ui.widgets import show

APP = Path(__file__).resolve().parents[2] / "app.py"


@pytest.fixture
def results():
    return gauges.saved().results["tuning"]


def opened(screen, visitor=None):
    app = AppTest.from_file(str(APP), default_timeout=120)
    if visitor:
        app.session_state["visitor"] = visitor
    app.run()
    if not visitor:
        app.session_state["visitor"].open_saved(gauges.saved())
    assert not app.switch_page(f"pages/{screen}.py").run().exception
    return app


def bare(markdown):
    return markdown.replace("\\", "").replace("\u2060", "")


def named(widgets, name):
    return next(widget for widget in widgets if bare(widget.label) == name)


def predicted(app):
    assert not app.exception
    return float(re.search(r"predicted at (\S+),", bare(app.header[0].value))[1].replace(",", ""))


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ([[32767.71, 32767.89]], ["32,767.710", "32,767.890"]),
        ([[25.123, 45.678]], ["25.1", "45.7"]),
        ([[-0.0001, 4.0]], ["0.00", "4.00"]),
        ([[120_000.4, 180_000.6]], ["120,000", "180,001"]),
        ([[1.00011e-9, 1.00033e-9]], ["1.00011e-09", "1.00033e-09"]),
        ([[0.00123, 0.00456], [1234.5, 4567.8]], ["0.00123", "0.00456", "1.23e+03", "4.57e+03"]),
        ([[7.25, 7.25]], ["7.25", "7.25"]),
        ([[1.0, np.inf]], ["1", "n/a"]),
    ],
)
def test_digits_come_from_the_width_of_the_interval(rows, texts):
    assert [written(value, number_format(np.array(rows))) for value in np.ravel(rows)] == texts


def test_hover_texts_and_tables_keep_the_digits_of_a_fine_target(results):
    models = accuracy.shown(results.tuned, "test")
    for figure in (
        accuracy.predicted_against_actual(models, "y"),
        accuracy.by_row(models, "y"),
        intervals.ordered_intervals(models[0], 0.95, "y"),
        intervals.residuals_against_predicted(models),
    ):
        assert set(re.findall(r":(\.\w+)}", figure.data[-1].hovertemplate)) == {".4f"}
    rows = pd.DataFrame({"Row": 1, "Why": "", "Predicted": [32767.8], "Lower": 32767.71, "Upper": 32767.89})
    assert list(interval_tables.doubtful_text(rows).iloc[0, 2:]) == ["32,767.800", "32,767.710", "32,767.890"]
    assert (str(Requirement(32767.85)), str(Requirement(40))) == ("at least 32767.85", "at least 40")


def test_answers_show_chances_in_percent_and_leave_room_for_a_late_caution():
    answers = pd.DataFrame({"Predicted y": [32767.8] * 500, "Lower 95%": 32767.71, "Upper 95%": 32767.89})
    answers = answers.assign(**{"Chance of at least 1": 0.5, "Caution": [""] * 499 + ["x" * 80]})
    *numbers, caution = show.answer_columns(answers).values()
    assert [column["type_config"]["format"] for column in numbers] == ["%.3f"] * 3 + ["percent"]
    assert caution["width"] > 7 * 80


def test_a_typed_value_goes_beyond_the_data_and_outlives_a_refresh():
    app = opened("predict")
    start = predicted(app)
    named(app.number_input, gauges.HEAT).set_value(120.0).run()
    beyond = predicted(app)
    assert beyond > start
    assert "Outside the training range" in app.caption[0].value
    assert (named(app.slider, gauges.HEAT).value, named(app.slider, gauges.HEAT).max) == (120, 120)

    app = opened("predict", app.session_state["visitor"])
    assert (named(app.number_input, gauges.HEAT).value, predicted(app)) == (120, beyond)
    named(app.slider, gauges.HEAT).set_value(70.0).run()
    assert named(app.number_input, gauges.HEAT).value == 70
    assert predicted(app.button(key="what_if_reset").click().run()) == start


@pytest.mark.parametrize(
    "chosen",
    [
        {gauges.HEAT: -1e100},
        {"Passes": 2.5},
        {"Cut on": datetime(2200, 1, 1)},
        {"Passes": "a category", "Supplier": 3.0, "Cut on": 1.0, "Gone": 1.0},
    ],
)
def test_no_kept_value_breaks_the_curves_or_the_map(chosen):
    app = opened("predict")
    app.session_state["visitor"].what_if.update(chosen)
    for view in ("What if", "Map of two inputs"):
        app.session_state["predict_view"] = view
        assert np.isfinite(predicted(app.run()))


def test_a_whole_number_input_moves_in_whole_numbers_though_it_has_gaps(results):
    found = {dial.column.name: dial for dial in dials(results.dataset, {})}
    assert found["Passes"].values == list(range(1, 9))
    assert not found[gauges.HEAT].whole
    app = opened("predict")
    slider = named(app.slider, "Passes")
    assert (slider.min, slider.max, slider.step, named(app.number_input, "Passes").step) == (1, 8, 1, 1)


def test_the_map_draws_nothing_between_categories():
    mean, chance = np.arange(6.0), np.array([0, 0, 0.6, 0, 0, 0.95])
    answers = mean, np.c_[mean - 1, mean + 1], chance, "y"
    cells, even, likely, _ = profiler.contour_map(("a", gauges.SUPPLIERS), ("b", [1, 2]), ("Other", 1), *answers).data
    assert (cells.type, list(cells.x), cells.z.tolist()) == ("heatmap", gauges.SUPPLIERS, [[0, 1, 2], [3, 4, 5]])
    assert (even.x, even.y, likely.x, likely.y) == (("Other", "Other"), (1, 2), ("Other",), (2,))
    numbers = profiler.contour_map(("a", [1, 2, 3]), ("b", [1, 2]), (1, 1), *answers)
    assert [trace.type for trace in numbers.data] == ["contour"] * 3 + ["scatter"]


def test_the_weakest_range_in_the_finding_is_that_of_the_first_chart():
    app = opened("uncertainty")
    bins = app.dataframe[0].value.query("Model == @app.dataframe[0].value.Model[0]")
    worst = bins["Bin"][bins["RMSE"].astype(float).idxmax()]
    assert f"largest for predictions of {worst} (" in bare(app.header[0].value)


def test_intervals_download_at_the_chosen_level(results):
    test = results.tuned[0][1].parts["test"]
    table = pd.read_csv(io.BytesIO(exports.to_csv(interval_tables.interval_rows(results, test, "PSO-GPR", 0.8))))
    assert table[["Lower 80%", "Upper 80%"]].to_numpy() == pytest.approx(test.distribution.interval(0.8), abs=1e-9)
    assert table[gauges.TARGET].to_numpy() == pytest.approx(test.actual, abs=1e-9)
    assert list(table["Inside"] == "yes") == list(table[gauges.TARGET].between(table["Lower 80%"], table["Upper 80%"]))


def test_many_notes_fold_away_but_no_grave_kind_does():
    def page():
        from swarmfit.notes import note
        from ui.widgets import show

        alike = [note("telling_gaps", column=f"x{number}", rows=3) for number in range(13)]
        grave = [note("cancelled"), note("constant_target"), note("nothing_learned"), note("outside", rows=2)]
        show.notes([*alike, note("own_rows")])
        show.notes([*alike, *grave], "grave")

    app = AppTest.from_function(page).run()
    assert [len(box.value.splitlines()) for box in app.info] == [2, 4]
    assert [len(rest.value.splitlines()) for rest in app.markdown] == [12, 13]


def test_a_gap_is_charted_as_empty():
    kinds = pd.Series(["a", None, "b", "a"], name="kind")
    assert list(columns.against_target(kinds, pd.Series([1, 2, 3, 4], name="y")).data[0].x) == ["a", "empty", "b", "a"]
    assert set(columns.distribution(kinds).data[0].x) == {"a", "b", "empty"}


def test_shortened_names_keep_their_ends():
    assert [text(name, 16) for name in gauges.SUPPLIERS] == ["Northern…lant A", "Northern…lant B", "Other"]


def test_each_optimiser_has_its_own_colour():
    assert len({optimizer_line(name)["color"] for name in OPTIMIZERS}) == len(OPTIMIZERS)
