"""Tables that break the usual recipes, under default settings."""

import numpy as np
import pytest

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered

pytestmark = pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])

NOISE = 0.1


def truth(x):
    return np.sin(3 * x[:, 0]) + x[:, 1] ** 2


def draw(rows, seed, inputs=2):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (rows, inputs))
    return x, truth(x) + NOISE * random.normal(size=rows)


X, Y = draw(120, 0)
NEW_X, NEW_Y = draw(1500, 1)


def error(model, x=NEW_X, y=NEW_Y):
    return np.sqrt(np.mean((model.predict(x) - y) ** 2))


def coverage(model, x=NEW_X, y=NEW_Y):
    return covered(y, model.predict_interval(x)).mean()


def noted(model, words):
    return any(words in note for note in model.notes_)


def assert_sound(model):
    assert error(model) < 1.25 * NOISE
    assert 0.88 < coverage(model) < 0.995


def test_exactly_repeated_rows_count_once(kind):
    model = kind().fit(np.tile(X, (3, 1)), np.tile(Y, 3))
    assert_sound(model)
    assert noted(model, "240 training rows only repeated")


def test_replicates_keep_their_noise(kind):
    x = np.repeat(X[:50], 4, axis=0)
    random = np.random.default_rng(2)
    model = kind().fit(x, truth(x) + NOISE * random.normal(size=200))
    again = np.repeat(X[:50], 30, axis=0)
    assert_sound(model)
    assert 0.9 < coverage(model, again, truth(again) + NOISE * random.normal(size=1500)) < 0.99


def test_a_constant_input_is_ignored(kind):
    model = kind().fit(np.c_[X, np.full(120, 0.1)], Y)
    assert error(model, np.c_[NEW_X, np.full(1500, 9.0)]) < 1.25 * NOISE
    assert noted(model, "Constant")


def test_a_constant_target_is_predicted_exactly(kind):
    model = kind().fit(X, np.full(120, 0.3))
    assert model.predict_interval(NEW_X) == pytest.approx(0.3, abs=1e-9)
    assert noted(model, "nothing to learn")


def test_noise_free_data_is_interpolated(kind):
    model = kind().fit(X, truth(X))
    assert error(model, y=truth(NEW_X)) < 1e-3
    assert coverage(model, y=truth(NEW_X)) > 0.85


def test_a_linear_target_is_extrapolated(kind):
    slopes, beyond = np.array([3.0, -2.0]), NEW_X + 2
    model = kind().fit(X, X @ slopes + 5)
    assert error(model, beyond, beyond @ slopes + 5) < 0.01
    assert coverage(model, beyond, beyond @ slopes + 5) > 0.9


@pytest.mark.filterwarnings("ignore:Too few rows")
def test_a_handful_of_distant_rows_is_interpolated(kind):
    x = np.array([[1000.0], [3000], [6000], [8000], [12000], [15000]])
    model = kind().fit(x, np.sqrt(x[:, 0]))
    between = np.array([[2000.0], [4500], [13500]])
    assert model.predict(between) == pytest.approx(np.sqrt(between[:, 0]), rel=0.08)
    assert noted(model, "Too few rows to support 95% intervals")


@pytest.mark.parametrize(("factor", "offset"), [(1e9, 0), (1e-9, 0), (1, 1e9)])
def test_a_huge_or_tiny_target(kind, factor, offset):
    model, y = kind().fit(X, (Y + 3) * factor + offset), (NEW_Y + 3) * factor + offset
    assert error(model, y=y) < 1.25 * NOISE * factor
    assert 0.88 < coverage(model, y=y) < 0.995


def test_one_wild_input_cell(kind):
    x = X.copy()
    x[5, 0] = 1e6
    model = kind().fit(x, Y)
    assert_sound(model)
    assert noted(model, "far beyond the rest")


def test_gross_outliers_in_the_target_are_set_aside(kind):
    x, y = draw(200, 3)
    y[[10, 60, 110, 160]] += [8, -6, 30, 5]
    model = kind().fit(x, y)
    assert_sound(model)
    assert noted(model, "4 training rows (row 11, 61, 111 and 161)")


def test_a_long_tail_a_step_or_a_grade_is_not_mistaken_for_outliers(kind):
    for y in (
        np.exp(2 * Y + 3 * NOISE * np.random.default_rng(0).normal(size=120)),
        5.0 * (X[:, 0] > 0) + Y,
        np.where(np.arange(120) % 30, X[:, 0] > 0, X[:, 0] < 0),
    ):
        assert not noted(kind("fast").fit(X, y), "grossly wrong")


def test_pure_noise_is_called_so(kind):
    random = np.random.default_rng(4)
    model = kind().fit(X, random.normal(size=120))
    assert noted(model, "nothing to learn")
    assert error(model, y=random.normal(size=1500)) < 1.1
    assert not noted(kind("fast").fit(X, Y), "nothing to learn")


def test_more_inputs_than_rows(kind):
    random = np.random.default_rng(5)
    factors = random.normal(size=(1040, 2))
    x = factors @ random.normal(size=(2, 60)) + 0.3 * random.normal(size=(1040, 60))
    y = factors[:, 0] + NOISE * random.normal(size=1040)
    model = kind().fit(x[:40], y[:40])
    assert error(model, x[40:], y[40:]) < 2.5 * NOISE
    assert coverage(model, x[40:], y[40:]) > 0.85


def test_rescaling_a_column_changes_no_prediction(kind):
    scale, shift = np.array([1234.5, 1e-6]), np.array([-7e3, 0])
    rescaled = kind().fit(X * scale + shift, Y).predict(NEW_X * scale + shift)
    assert rescaled == pytest.approx(kind().fit(X, Y).predict(NEW_X), abs=1e-3 * Y.std())


def test_physical_limits_are_respected(kind):
    model = kind(limits=(0, 1)).fit(X, np.clip(Y, 0, 1))
    values = np.column_stack([model.predict_interval(3 * NEW_X), model.predict(3 * NEW_X)])
    assert (values.min(), values.max()) == (0, 1)
    assert coverage(model, y=np.clip(NEW_Y, 0, 1)) > 0.9


SKEWED = {
    "log-normal": lambda signal, noise: np.exp(2 * signal + noise),
    "a long tail downwards": lambda signal, noise: -np.exp(1.5 * signal + 0.4 * noise),
    "mostly zero": lambda signal, noise: np.maximum(signal + 0.6 * noise - 1.3, 0) ** 2,
    "pass or fail": lambda signal, noise: 1.0 * (signal + noise > -0.8),
}


@pytest.mark.parametrize("name", SKEWED)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_skewed_or_piled_target_gets_sane_means_and_widths(kind, name, seed):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (1100, 4))
    y = SKEWED[name](truth(x), random.normal(size=1100))
    model = kind().fit(x[:100], y[:100])
    spread = max(y[:100].std(), y[100:].std())  # with a long tail, the two differ widely
    assert error(model, x[100:], y[100:]) < 1.15 * spread
    assert np.ptp(model.predict_interval(x[100:]), axis=1).mean() < 7 * spread
    assert coverage(model, x[100:], y[100:]) > 0.87
    assert np.ptp(model.predict_interval(x[100:]), axis=1).mean() < 7 * y.std()


def test_rare_events_are_no_errors_but_a_slip_among_them_is(kind):
    random = np.random.default_rng(0)
    y = np.where(np.arange(120) % 15, 0.0, 1 + 5 * random.exponential(size=120))
    assert not noted(kind("fast").fit(X, y), "grossly wrong")
    y[7] = 8765
    assert noted(kind("fast").fit(X, y), "1 training row (row 8)")
    y[7] = 9999
    assert noted(kind("fast").fit(X, y), "9999")
