import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.data.examples import reference_problem
from swarmfit.present.tables import choice_table

TABLE = reference_problem(120)
X, Y = TABLE.drop(columns="y"), TABLE["y"]
SHORT = {"population": 8, "generations": 6, "n_jobs": 1}


@parametrize_with_checks(
    [PSOGPR(), BSALSSVM(), PSOGPR("classic", **SHORT), BSALSSVM("classic", **SHORT), BSALSSVM("fast", n_jobs=1)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "a weight is a precision, while a repeated row counts once"
    },
    xfail_strict=True,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("preset", ["accurate", "classic"])
@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_a_seed_fixes_the_result_whatever_the_workers(kind, preset):
    table = reference_problem(300)
    one, two = (kind(preset, generations=8, n_jobs=jobs).fit(table[X.columns], table["y"]) for jobs in (1, 2))
    assert np.array_equal(one.predict_interval(X), two.predict_interval(X))
    assert one.n_evaluations_ == two.n_evaluations_


def test_classic_spends_its_whole_budget_and_counts_only_what_it_computed():
    model = BSALSSVM("classic", n_jobs=1).fit(X, Y)
    assert len(model.report_.search.points) == 4530
    assert model.n_evaluations_ == len(np.unique(model.report_.search.points, axis=0)) < 4530


@pytest.mark.parametrize("preset", ["classic", "accurate"])
def test_gam_and_sig2_follow_ls_svmlabs_convention(preset):
    model = BSALSSVM(preset, per_input=False, warp_inputs=False, trend=False, target_transform="none", **SHORT).fit(
        X, Y
    )
    gam, sig2 = model.hyperparameters_["gam"], model.hyperparameters_["sig2"]
    # A ridge on the centred kernel is a ridge with an unpenalised bias.
    kernel = KernelCenterer().fit_transform(rbf_kernel(StandardScaler().fit_transform(X), gamma=1 / (2 * sig2)))
    ridge = KernelRidge(alpha=1 / gam, kernel="precomputed").fit(kernel, Y - Y.mean())
    assert model.predict(X) == pytest.approx(ridge.predict(kernel) + Y.mean(), abs=1e-7)


def test_a_prediction_is_one_consistent_distribution():
    model = PSOGPR("fast", target_transform="log").fit(X, np.exp(Y))
    distribution = model.predict_distribution(X)
    draws = distribution.quantiles((np.arange(20_000) + 0.5) / 20_000)
    mean, std = model.predict(X, return_std=True)
    assert mean == pytest.approx(draws.mean(axis=1), rel=0.003)
    assert std == pytest.approx(draws.std(axis=1), rel=0.1)
    low, high = model.predict_interval(X, 0.9).T
    assert distribution.cdf(high) == pytest.approx(0.95)
    assert np.all(high - mean > mean - low)


def test_bounds_are_respected_and_an_optimum_on_one_is_reported():
    model = BSALSSVM("classic", bounds={"gam": (-2, -1)}, **SHORT).fit(X, Y)
    assert 0.01 <= model.hyperparameters_["gam"] <= 0.1
    swarm = BSALSSVM("classic", bounds={"gam": (-2, -1)}, optimizer="pso", n_jobs=1).fit(X, Y)
    assert "On a bound: 'gam'" in str(swarm.report_.advice[0])


def test_an_early_collapse_brings_advice():
    settings = {"inertia_start": 0.1, "inertia_end": 0.1}
    model = BSALSSVM("classic", optimizer="pso", optimizer_settings=settings, population=8, n_jobs=1).fit(X, Y)
    assert any("collapsed" in str(advice) for advice in model.report_.advice)


def test_accurate_lssvm_widens_a_bound_that_the_optimum_lies_beyond():
    model = BSALSSVM().fit(X, np.sin(X["x1"]) + X["x2"] ** 2)
    assert model.hyperparameters_["gam"] > 1e4
    assert any("widened" in note for note in model.notes_)
    assert model.report_.search.ending == "stalled"


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
@pytest.mark.parametrize("preset", ["accurate", "classic"])
def test_every_choice_can_be_set_by_hand(kind, preset):
    form = {"kernel": "rational_quadratic", "per_input": False, "warp_inputs": True, "trend": True}
    model = kind(preset, target_transform="log", fitness="huber", folds="loo", **form, **SHORT).fit(X, Y + 9)
    chosen = choice_table(model.report_, model.model).set_index("Feature")["Chosen"]
    assert chosen["Kernel"] == "Rational quadratic"
    assert (chosen["Length scales"], chosen["Target transform"], chosen["Trend"]) == (
        "One for all inputs",
        "Log",
        "Linear",
    )
    assert chosen["Input warping"].startswith("Learned")


def test_relevance_ranks_a_useless_input_last():
    relevance = PSOGPR("fast").fit(X.assign(dice=np.random.default_rng(0).random(120)), Y).report_.relevance
    assert relevance["dice"] < 0.5 * relevance["x3"] < relevance["x1"]


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="its relevance is 0.31 of the weakest real input's")
def test_a_useless_input_has_little_relevance():
    relevance = PSOGPR("fast").fit(X.assign(dice=np.random.default_rng(0).random(120)), Y).report_.relevance
    assert relevance["dice"] < 0.3 * relevance["x3"]


def test_a_category_that_rotates_with_the_date_keeps_its_effect():
    site = np.resize(["north", "south", "east"], 120)
    frame, y = X.assign(site=site, day=pd.date_range("2024-01-01", periods=120)), Y + 5 * (site == "south")
    frame.loc[3, "x1"], y[7] = np.nan, np.nan
    model, rows = PSOGPR("fast").fit(frame, y), frame.iloc[10:]
    effect = model.predict(rows.assign(site="south")) - model.predict(rows.assign(site="east"))
    assert effect.mean() == pytest.approx(5, abs=0.4)


def test_a_dataframe_may_hold_text_dates_and_gaps():
    site = np.random.default_rng(0).choice(["north", "south", "east"], 120)
    frame = X.assign(site=site, day=pd.date_range("2024-01-01", periods=120))
    y = Y + 5 * (site == "south")
    frame.loc[3, "x1"], y[7] = np.nan, np.nan
    model = PSOGPR("fast").fit(frame, y)
    rows = frame.iloc[10:]
    assert np.mean(model.predict(rows.assign(site="south")) - model.predict(rows.assign(site="east"))) == pytest.approx(
        5, abs=0.4
    )
    assert any("has no value in 1 row" in note for note in model.notes_)
    with pytest.warns(UserWarning, match="'west'"):
        model.predict(rows.assign(site="west"))


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"preset": "best"}, "preset cannot be 'best'"),
        ({"kernel": "gauss"}, "no kernel named 'gauss'"),
        ({"optimizer": "ants"}, "no optimizer named 'ants'"),
        ({"population": 1}, "population cannot be 1"),
        ({"folds": 2}, "folds"),
        ({"bounds": {"noise": (0, -1)}}, "lower must not exceed"),
        ({"bounds": {"gam": (0, 1)}}, "no parameter to bound named 'gam'"),
        ({"bounds": {"length_scale:x9": (0, 1)}}, "'x9'"),
        ({"limits": (0, None)}, "breaks the limits"),
        ({"target_transform": "log"}, "above zero"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"categories": ["x9"]}, "no column 'x9'"),
        ({"validation": "random", "gap": 2}, "'gap' cannot be used"),
        ({"validation": "random", "delay": 2}, "'delay' cannot be used"),
        ({"periodic": True}, "time among the inputs"),
    ],
)
def test_bad_settings_name_their_cause(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        PSOGPR(**parameters).fit(X, Y)


def test_a_table_with_no_inputs_is_refused():
    with pytest.raises(ValueError, match="no columns"):
        PSOGPR().fit(pd.DataFrame(index=range(len(Y))), Y)
