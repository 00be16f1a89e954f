"""What the charts draw is what was measured and predicted."""

import numpy as np
import pytest

from swarmfit.cli.output import carry_out
from swarmfit.data.examples import reference_problem
from swarmfit.present.charts import accuracy, columns, intervals, optimizers, profiler, tuning
from swarmfit.present.interval_tables import bin_tables
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.use.what_if import varied

TABLE = reference_problem(200)
SOURCE = Source("table", TABLE)
STUDY = Study(data=suggest(SOURCE), models=["gpr"]).with_both_models(preset="fast")


@pytest.fixture(scope="module")
def results():
    return carry_out(SOURCE, STUDY, plan(SOURCE, STUDY, []), 1)


@pytest.fixture(scope="module")
def shown(results):
    return accuracy.shown(results.tuned, "test")


def rows_of(trace):
    return TABLE.iloc[np.reshape(trace.customdata, (len(trace.x), -1))[:, 0].astype(int) - 1]


def test_each_marker_is_the_row_that_it_names(results, shown):
    against, residuals = (
        accuracy.predicted_against_actual(shown, "y").data[1],
        intervals.residuals_against_predicted(shown).data[0],
    )
    rows = rows_of(against)
    predicted = results.model("gpr").predict(rows)[0].mean
    assert (sorted(rows.index), list(against.x)) == (sorted(results.dataset.test), list(rows["y"]))
    assert against.y == pytest.approx(predicted)
    assert residuals.y == pytest.approx(rows["y"] - predicted)
    first_look = columns.against_target(TABLE["x2"], TABLE["y"]).data[0]
    assert np.array_equal([first_look.x, first_look.y], rows_of(first_look)[["x2", "y"]].T)
    assert sum(columns.distribution(TABLE["x1"]).data[0].y) == 200


def test_the_band_and_the_misses_are_those_of_the_level(results, shown):
    band, line, inside, missed = intervals.ordered_intervals(shown[0], 0.6, "y").data
    high, low = np.split(band.y, 2)
    for trace, holds in ((inside, True), (missed, False)):
        rows, places = rows_of(trace), trace.x.astype(int) - 1
        ends = results.model("gpr").predict(rows)[0].interval(0.6)
        assert np.column_stack([low[::-1], high])[places] == pytest.approx(ends)
        assert set(rows["y"].between(*ends.T)) == {holds}
    assert list(line.y) == sorted(line.y)
    curve = intervals.calibration_curve(shown).data[2]
    assert np.interp(0.6, curve.x, curve.y) == pytest.approx(len(inside.x) / 40)


def test_bars_pool_to_the_score_and_follow_the_importance(results, shown):
    bars = accuracy.by_bin(shown, bin_tables(results, [shown[0].predicted], "actual"), "rmse", "", "").data[0]
    assert np.average(bars.y**2, weights=bars.customdata) ** 0.5 == pytest.approx(shown[0].predicted.scores["rmse"])
    figure = tuning.importance(results.tuned, "y")
    assert dict(zip(figure.layout.xaxis.ticktext, figure.data[0].y, strict=True)) == results.tuned[0][1].importance


def test_a_what_if_curve_follows_the_true_response(results):
    model, values = results.model("gpr"), np.linspace(-1.5, 1.5, 9).tolist()
    predicted = model.predictor.predict(
        varied(model.preparation, {"x1": 0, "x2": 1, "x3": 0}, [{"x1": x} for x in values])
    )
    curve = profiler.response(values, (0, 0.6), predicted.mean, predicted.interval(), "#000000", (-2, 2), None).data[1]
    assert np.asarray(curve.y) == pytest.approx(np.sin(2 * np.array(curve.x)) + 0.6, abs=0.3)


def test_convergence_ends_at_the_mean_final_fitness():
    study = STUDY.with_comparison(optimizers=["pso", "random"], repeats=3, budget=45)
    (contest,) = contests(carry_out(SOURCE, study, plan_comparison(study), 1))
    ends = {trace.name: trace.y[-1] for trace in optimizers.convergence(contest, by_seconds=False).data[1::2]}
    assert ends == pytest.approx(contest.runs.groupby("label")["fitness"].mean().to_dict())
