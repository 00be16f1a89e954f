"""Designs, categories, bounded targets and stated errors, as laboratories keep them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression, RidgeCV

import swarmfit
from benchmarks import families
from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered

pytestmark = pytest.mark.filterwarnings("ignore:.*never seen")
both = pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])


def drawn(family, seed):
    train, test = family(np.random.default_rng(seed))
    return train.iloc[:, :-1], train.iloc[:, -1], test.iloc[:, :-1], test.iloc[:, -1].to_numpy()


def error(model, x, y):
    return np.sqrt(np.mean((model.predict(x) - y) ** 2))


@both
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", [families.orthogonal_array, families.two_levels, families.beyond_the_data])
def test_a_design_or_a_stretch_beyond_it_is_predicted_about_as_well_as_by_a_line(kind, family, seed):
    x, y, new, actual = drawn(family, seed)
    assert error(kind().fit(x, y), new, actual) < 2 * error(LinearRegression().fit(x, y), new, actual)


@both
@pytest.mark.parametrize("seed", range(3))
def test_a_target_over_many_decades_is_right_in_each(kind, seed):
    x, y, new, actual = drawn(families.many_decades, seed)
    assert np.sqrt(np.mean(np.log10(kind().fit(x, y).predict(new) / actual) ** 2)) < 0.2


@both
def test_sixty_suppliers_are_one_input_and_each_has_its_effect(kind):
    x, y, new, actual = drawn(families.many_categories, 0)
    model, every = kind().fit(x, y), pd.get_dummies(pd.concat([x, new]))
    assert error(model, new, actual) < 1.05 * error(RidgeCV().fit(every[: len(x)], y), every[len(x) :], actual)
    assert len(model.hyperparameters_) < 20
    assert set(model.report_.relevance) <= {"supplier", "dose"}


@both
def test_a_category_is_bounded_by_its_name_or_level_by_level(kind):
    x, y, *_ = drawn(families.two_regimes, 0)
    x, name = x.assign(rig=np.resize(["a", "b", "c"], len(x))), "length_scale" if kind is PSOGPR else "sig2"
    found = kind("fast", per_input=True, bounds={f"{name}:rig": (1, 1)}).fit(x, y).hyperparameters_
    assert found[f"{name.replace('_', ' ')} of rig"] == pytest.approx(10)
    bounds = {f"{name}:rig = a": (1, 1), f"{name}:rig = b": (2, 2)}
    found = kind("fast", per_input=True, bounds=bounds).fit(x, y).hyperparameters_
    assert [found[f"{name.replace('_', ' ')} of rig = {level}"] for level in "ab"] == pytest.approx([10, 100])


@both
def test_costly_rows_that_keep_coming_are_no_errors(kind):
    held = []
    for seed in range(3):
        x, y, new, actual = drawn(families.two_regimes, seed)
        held.append(covered(actual, kind().fit(x, y).predict_interval(new)).mean())
    assert np.mean(held) > 0.925


@both
def test_a_thousand_flags_are_fitted_better_than_by_extra_trees(kind):
    x, y, new, actual = drawn(families.fingerprints, 0)
    trees = ExtraTreesRegressor(random_state=0).fit(x, y)
    assert error(kind("fast").fit(x, y), new, actual) < error(trees, new, actual)


@both
@pytest.mark.parametrize(("family", "ends"), [(families.ceiling, (0, 100)), (families.floor, (0, np.inf))])
def test_no_prediction_passes_a_limit_that_the_name_or_a_pile_shows(kind, family, ends, tmp_path):
    x, y, new, _ = drawn(family, 0)
    kind("fast").fit(x, y).save(tmp_path / "model")
    model = swarmfit.load(tmp_path / "model")
    values = np.column_stack([model.predict(3 * new), model.predict_interval(3 * new)])
    assert values.min() == ends[0]
    assert values.max() <= ends[1]
    assert np.all(values[:, 2] > values[:, 1])
    assert any("predictions stop there" in note for note in model.notes_)
    assert kind("fast", limits=(-1000, 1000)).fit(x, y).predict_interval(3 * new).min() < 0


def test_doubt_far_from_the_rows_does_not_lift_the_mean_off_a_floor():
    x, y, new, _ = drawn(families.floor, 0)
    far = PSOGPR("fast").fit(x, y).predict_distribution(30 * new)
    assert np.abs(far.mean - far.quantiles(0.5)[:, 0]).max() < 0.2 * y.std()


def with_errors(seed):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.uniform(-1, 1, (580, 2)), columns=["a", "b"])
    truth, sd = np.sin(3 * x.a) + x.b, random.choice([0.05, 1.0], 80)
    return x[:80].assign(sd=sd), truth[:80] + sd * random.normal(size=80), x[80:], truth[80:]


@both
def test_stated_errors_set_each_rows_noise_as_weights_do(kind, tmp_path):
    x, y, new, truth = with_errors(0)
    plain = error(kind().fit(x[["a", "b"]], y), new, truth)
    assert error(kind().fit(x[["a", "b"]], y, sample_weight=x.sd**-2), new, truth) < 0.4 * plain
    kind(errors="sd").fit(x, y).save(tmp_path / "model")
    model = swarmfit.load(tmp_path / "model")
    assert error(model, new, truth) < 0.4 * plain
    assert model.errors == "sd"


def test_stated_errors_that_mean_nothing_do_no_harm():
    x, y, new, truth = with_errors(1)
    shuffled = x.assign(sd=np.resize([0, 1e-6, np.nan, 0.5, 3], 80))
    plain = error(PSOGPR().fit(x[["a", "b"]], y), new, truth)
    assert error(PSOGPR(errors="sd").fit(shuffled, y), new, truth) < 1.15 * plain


@pytest.mark.parametrize(
    ("errors", "sd", "message"),
    [("se", 1, "no column 'se'"), ("sd", -1, "0 or more"), ("sd", "big", "numbers"), (["sd", "a"], 1, "one column")],
)
def test_unusable_errors_are_refused(errors, sd, message):
    x, y, *_ = with_errors(0)
    with pytest.raises(ValueError, match=message):
        PSOGPR(errors=errors).fit(x.assign(sd=sd), y)


def test_a_skewed_target_is_never_blown_up_among_neighbours():
    random = np.random.default_rng(0)
    x = np.repeat(random.normal(size=(400, 4)), 3, axis=0) + 1e-3 * random.normal(size=(1200, 4))
    y = np.where(random.uniform(size=1200) < 0.3 + 0.2 * np.tanh(x[:, 0]), 15, 2) * random.lognormal(0, 0.2, 1200)
    model = BSALSSVM(solver="neighbours").fit(x[:900], y[:900])
    assert model.predict(x[900:]).max() < y.max()
    assert error(model, x[900:], y[900:]) < 1.1 * y.std()


@both
def test_a_transform_must_win_in_the_targets_units_unless_it_is_asked_for(kind):
    """The noise grows with the level, which the likelihood loves a log for. But the effects add."""
    random = np.random.default_rng(0)
    x = random.uniform(size=(800, 4))
    mean = 0.5 + 30 * (x[:, 0] > 0.8) + 8 * x[:, 1] ** 3 + 3 * x[:, 2] ** 2
    y = mean + np.minimum(mean, 5) * random.uniform(-0.9, 0.9, 800)
    plain = error(kind(target_transform="none").fit(x[:200], y[:200]), x[200:], y[200:])
    assert error(kind().fit(x[:200], y[:200]), x[200:], y[200:]) < 1.1 * plain
    asked = kind(target_transform="boxcox").fit(x[:200], y[:200])
    assert all(member.form.transform for member in asked.report_.members)


def test_a_lone_success_among_failures_stays_but_a_slipped_decimal_does_not():
    x, y, *_ = drawn(families.floor, 0)
    lone, slipped = (y.mask(y.index == y.idxmin(), value) for value in (y.max(), 10 * y.max()))
    assert [PSOGPR("fast").fit(x, each).report_.outliers for each in (lone, slipped)] == [0, 1]
