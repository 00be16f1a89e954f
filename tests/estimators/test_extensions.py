"""Several targets, choice of inputs, the kernel race, warm starts and long tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance

import swarmfit
from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered
from swarmfit.data.examples import EXAMPLES, reference_problem
from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import sentences
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.dataset import prepare
from swarmfit.tuning.fitting import fit
from swarmfit.tuning.large import solver_for
from swarmfit.tuning.posing import Request

FRESH = reference_problem(1000, seed=99).to_numpy()


def rows_of(count, seed=0):
    table = reference_problem(count, seed).to_numpy()
    return table[:, :3], table[:, 3]


def rmse(predicted, actual=FRESH[:, 3]):
    return np.sqrt(np.mean((predicted - actual) ** 2, axis=0))


def test_each_target_gets_the_model_that_it_would_get_alone(tmp_path):
    x, y = rows_of(100)
    targets = pd.DataFrame({"a": y, "b": np.where(np.arange(100) % 4, x[:, 0] * y, np.nan)})
    PSOGPR("fast").fit(x, targets).save(tmp_path / "both.swarmfit")
    model = swarmfit.load(tmp_path / "both.swarmfit")
    assert model.predict_interval(x).shape == (100, 2, 2)
    assert np.array_equal(model.predict(x)[:, 0], PSOGPR("fast").fit(x, y).predict(x))


def test_a_joint_model_learns_a_negative_correlation_and_helps_a_sparse_target(tmp_path):
    x, y = rows_of(150)
    truth = np.sin(2 * x[:, 0]) + 0.6 * x[:, 1] ** 2 + 0.3 * x[:, 2]
    targets = np.column_stack(
        [y, np.where(np.arange(150) < 25, 10 - 4 * truth + np.random.default_rng(0).normal(size=150), np.nan)]
    )
    joint, apart = (PSOGPR("fast", joint=joint).fit(x, targets) for joint in (True, False))
    joint.save(tmp_path / "joint.swarmfit")
    predicted, actual = swarmfit.load(tmp_path / "joint.swarmfit").predict(FRESH[:, :3]), 10 - 4 * FRESH[:, 3]
    assert joint.report_[0].correlations["y1"] < -0.9
    assert rmse(predicted[:, 1], actual) < 0.8 * rmse(apart.predict(FRESH[:, :3])[:, 1], actual)
    assert 0.88 < covered(FRESH[:, 3], joint.predict_interval(FRESH[:, :3])[:, 0]).mean() < 0.99


@pytest.mark.parametrize(("kind", "how"), [(PSOGPR, True), (BSALSSVM, "pareto"), (BSALSSVM, 2)])
def test_useless_inputs_are_left_out(kind, how):
    x, y = rows_of(140)
    frame = (
        pd.DataFrame(np.hstack([x, np.random.default_rng(0).normal(size=(140, 9))]))
        .add_prefix("v")
        .assign(site=["a", "b", "c", "d"] * 35)
    )
    model = kind("fast", select_inputs=how).fit(frame, y)
    assert model.report_.chosen_inputs == ("v0", "v1", "v2")[: 2 if how == 2 else 3]
    sizes, errors = zip(*((len(subset.inputs), subset.rmse) for subset in model.report_.front), strict=True)
    assert (list(sizes), list(errors)) == (sorted(set(sizes)), sorted(errors, reverse=True))
    assert np.array_equal(model.predict(frame), model.predict(frame.assign(v7=99.0)))


def test_importance_agrees_with_scikit_learn():
    model, x, y = PSOGPR("fast").fit(*rows_of(150)), FRESH[:200, :3], FRESH[:200, 3]
    theirs = permutation_importance(model, x, y, scoring="neg_root_mean_squared_error", random_state=0).importances_mean
    assert model.permutation_importance(x, y)["y"].to_numpy() == pytest.approx(theirs, rel=0.15)


def test_the_race_prefers_a_rough_kernel_for_a_rough_response():
    x = np.random.default_rng(0).uniform(-1, 1, (150, 1))
    model = BSALSSVM("fast", kernel="race").fit(x, np.abs(np.sin(5 * x[:, 0])))
    assert len(model.report_.race) == 4
    assert list(model.report_.race).index("matern32") < list(model.report_.race).index("rbf")
    assert list(model.report_.race.values()) == sorted(model.report_.race.values())


def test_a_warm_start_saves_work_on_added_rows_and_loses_nothing_on_changed_ones():
    x, y = rows_of(220)
    cold, warm = PSOGPR().fit(x, y), PSOGPR(warm_start=True).fit(x[:200], y[:200]).fit(x, y)
    assert warm.n_evaluations_ < 0.5 * cold.n_evaluations_
    assert rmse(warm.predict(FRESH[:, :3])) < 1.02 * rmse(cold.predict(FRESH[:, :3]))

    moved, new = x[:, ::-1], FRESH[:, 2::-1]
    assert rmse(warm.fit(moved, y).predict(new)) < 1.02 * rmse(cold.fit(moved, y).predict(new))


def test_a_warm_lssvm_notices_that_another_input_now_matters():
    (x, y), new = rows_of(200, seed=1), FRESH[:, 2::-1]
    warm = BSALSSVM(warm_start=True).fit(x, y).fit(x[:, ::-1], y)
    assert rmse(warm.predict(new)) < 1.02 * rmse(BSALSSVM().fit(x[:, ::-1], y).predict(new))


def test_a_classic_warm_start_begins_at_the_earlier_optimum():
    model = BSALSSVM("classic", generations=5, warm_start=True).fit(*rows_of(110))
    earlier = model.report_.search.best_point
    assert model.fit(*rows_of(120)).report_.search.points[0] == pytest.approx(earlier)


@pytest.mark.parametrize(
    ("rows", "gigabytes", "solver"),
    [(2000, 0.3, "exact"), (9000, 16, "subsets"), (9000, 0.7, "neighbours"), (50_000, 64, "neighbours")],
)
def test_the_solver_follows_rows_and_memory(rows, gigabytes, solver):
    assert solver_for(None, rows, gigabytes * 1e9) == solver


def test_an_override_that_cannot_fit_is_refused():
    with pytest.raises(InputError, match="not 9,000"):
        solver_for("exact", 9000, 1e9)


@pytest.mark.parametrize(
    ("kind", "solver", "said"), [(PSOGPR, None, "'subsets'"), (BSALSSVM, "neighbours", "'neighbours'")]
)
def test_a_long_table_says_how_it_was_solved_and_its_intervals_hold(kind, solver, said):
    model = kind("fast", solver=solver).fit(*rows_of(2600))
    assert any(said in note for note in model.notes_)
    assert rmse(model.predict(FRESH[:, :3])) < 0.32
    assert 0.92 < covered(FRESH[:, 3], model.predict_interval(FRESH[:, :3])).mean() < 0.98


def test_a_cancel_on_a_long_table_fits_a_few_rows_and_says_so():
    dataset = prepare(reference_problem(2500, 0), DataSettings(target="y", inputs=("x1", "x2", "x3")), "nothing")
    with Workers() as workers:
        (fitted,) = fit([Request(dataset, ModelSettings(model="lssvm"))], workers, Monitor(cancelled=lambda: True))
    assert len(fitted.model.predictor.known) == 500
    assert not fitted.model.finished
    assert "only 500 of the 2,500" in " ".join(sentences(fitted.notes))
    assert 0.9 < covered(FRESH[:, 3], fitted.model.predictor.predict(FRESH[:, :3]).interval()).mean() < 0.99


def test_a_series_that_runs_backwards_gives_the_same_model():
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=120)})
    y = pd.Series(np.arange(120) / 20 + np.random.default_rng(0).normal(size=120))
    forwards, backwards = (PSOGPR("fast").fit(days[::step], y[::step]) for step in (1, -1))
    assert "time order" in backwards.notes_[-1]
    assert backwards.predict_interval(days) == pytest.approx(forwards.predict_interval(days))


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_forecast_intervals_grow_with_the_distance_ahead(kind):
    table = EXAMPLES["co2"].load()
    months, y = table[["Month"]], table["CO2 (ppm)"].to_numpy()
    intervals = kind().fit(months[:288], y[:288]).predict_interval(months[288:])
    widths = np.diff(intervals)[:, 0]
    assert 2 * widths[0] < widths[-1] < 25
    assert covered(y[288:], intervals).mean() > 0.9


def wandering_forecast():
    time, random = np.arange(300.0)[:, None], np.random.default_rng(0)
    y = 0.05 * time[:, 0] + 2 * np.sin(time[:, 0] / 25) + random.normal(0, 0.1, 300)
    model = PSOGPR("fast", validation="time", periodic=False).fit(time[:240], y[:240])
    return model, model.predict_interval(time[240:]), y[240:]


def test_intervals_grow_with_the_distance_ahead_when_a_trend_wanders():
    model, intervals, _ = wandering_forecast()
    assert model.models_[0].predictor.calibration.drift > 0
    assert np.diff(intervals)[-1] > 3 * np.diff(intervals)[0]


def test_intervals_hold_when_a_trend_wanders():
    _, intervals, actual = wandering_forecast()
    assert covered(actual, intervals).mean() > 0.9


def test_a_joint_model_honours_its_settings_or_refuses_them():
    x, y = rows_of(80)
    targets = np.column_stack([np.clip(y, 0, 3), np.clip(3 - y, 0, 3)])
    model = PSOGPR("fast", joint=True, kernel="matern32", limits=(0, 3)).fit(x, targets)
    assert {member.form.kernels for report in model.report_ for member in report.members} == {("matern32",)}
    assert (model.predict_interval(2 * x).min(), model.predict_interval(2 * x).max()) == (0, 3)
    assert (
        len(PSOGPR("classic", joint=True, population=5, generations=2).fit(x, targets).report_[0].search.points) == 15
    )
    with pytest.raises(InputError, match="target_transform"):
        PSOGPR(joint=True, target_transform="boxcox").fit(x, targets)


def test_a_model_needs_only_the_columns_that_it_uses():
    table = reference_problem(140).assign(dice=np.random.default_rng(0).normal(size=140), rig=4)
    model = BSALSSVM("fast", select_inputs=2).fit(table.drop(columns="y"), table["y"])
    assert np.array_equal(model.predict(table[["x2", "x1"]]), model.predict(table))


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_weights_say_which_rows_are_noisy(kind):
    (x, y), is_poor = rows_of(240), np.arange(240) % 3 == 0
    y = y + is_poor * np.random.default_rng(0).normal(0, 3, 240)
    weighted, plain = (kind("fast").fit(x, y, weights) for weights in (np.where(is_poor, 0.01, 1), None))
    assert rmse(weighted.predict(FRESH[:, :3])) < min(0.38, 0.75 * rmse(plain.predict(FRESH[:, :3])))
    assert 0.9 < covered(FRESH[:, 3], weighted.predict_interval(FRESH[:, :3])).mean() < 0.99
    without = kind("fast").fit(x[~is_poor], y[~is_poor]).predict(x)
    assert np.array_equal(kind("fast").fit(x, y, 7.0 * ~is_poor).predict(x), without)
