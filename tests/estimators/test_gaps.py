"""Codes, blanks, gaps and new categories; and which rows are marked under Caution."""

import numpy as np
import pandas as pd
import pytest

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.data.codes import missing_codes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BOTH = pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])


def draw(rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(0, 1, (rows, 3)), columns=list("abc"))
    frame["d"] = frame["c"] + 0.05 * random.normal(size=rows)
    return frame, 8 * frame["a"] + 3 * np.sin(6 * frame["b"]) + 6 * frame["c"] + 0.2 * random.normal(size=rows)


(X, Y), (NEW, ACTUAL) = draw(160, 0), draw(800, 1)


def error(model, rows=NEW, actual=ACTUAL):
    return np.sqrt(np.mean((model.predict(rows) - actual) ** 2))


def coverage(model, rows=NEW, actual=ACTUAL):
    return actual.between(*model.predict_interval(rows).T).mean()


def cautions(model, rows):
    return np.array(model.models_[0].cautions(model.models_[0].preparation.new_rows(rows)[0]))


@BOTH
@pytest.mark.parametrize("code", [-999, -200, 9999])
def test_a_code_is_missing_in_inputs_in_the_target_and_in_new_rows_unless_it_is_kept(kind, code):
    coded, y = X.assign(a=X["a"].mask(X.index % 9 == 0, code)), Y.mask(X.index % 25 == 1, code)
    model = kind("fast").fit(coded, y)
    assert error(model) < 0.26
    assert 0.9 < coverage(model) < 0.99
    assert np.array_equal(model.predict(NEW.assign(b=code)), model.predict(NEW.assign(b=np.nan)))
    assert len(kind("fast", keep_codes=True).fit(coded, y).models_[0].seen) == 160 > len(model.models_[0].seen)


@pytest.mark.parametrize(
    "values",
    [
        [3, 7, 28, 365],
        [-196, 20, 100, 300],
        [-200, 20, 100, 300],
        [0, *range(150, 200)],
        [*range(80, 100)],
        [-20, *range(60)],
        [1, 10, 100, 1000],
    ],
)
def test_a_level_of_a_design_is_no_code(values):
    assert not missing_codes(pd.DataFrame({"x": values * 5}))


@BOTH
@pytest.mark.parametrize("name", ["a", "b", "c"])
def test_a_gap_in_a_new_row_is_allowed_for_and_named(kind, name):
    model, rows = kind("fast").fit(X, Y), NEW.assign(**{name: np.nan})
    best = {"a": 8 / 12**0.5, "b": 2.2, "c": 0.36}[name]  # d tells c
    assert error(model, rows) < 1.2 * best
    assert coverage(model, rows) > 0.9
    assert np.diff(model.predict_interval(rows)).mean() < 6 * best
    assert all(f"No value of {name!r}" in caution for caution in cautions(model, rows))


@BOTH
def test_a_new_category_is_allowed_for_and_named(kind):
    held = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        effects, site = random.normal(0, 3, 6), random.integers(6, size=160)
        model = kind("fast").fit(X.assign(site=np.array(list("pqrstu"))[site]), Y + effects[site])
        held.append(coverage(model, NEW.assign(site="v"), ACTUAL + random.normal(0, 3, 800)))
    assert np.mean(held) > 0.88
    assert cautions(model, NEW.assign(site="v"))[0].startswith("A new category of 'site'")


@BOTH
def test_a_blank_in_a_mixture_is_none_unless_the_user_says_otherwise(kind):
    random = np.random.default_rng(2)
    parts = random.dirichlet(np.ones(5), 500) * np.c_[np.ones(500), random.random((500, 4)) > 0.4]
    parts = pd.DataFrame(100 * parts / parts.sum(axis=1, keepdims=True)).add_prefix("p").round(1)
    y, blank = parts @ [1, 4, -2, 3, 0.5] + random.normal(size=500), parts.replace(0, np.nan)
    assert error(kind("fast").fit(blank[:150], y[:150]), blank[150:], y[150:]) < 1.3
    assert not kind("fast", blank_is_zero=[]).fit(blank[:150], y[:150]).models_[0].preparation.zeros


@pytest.mark.parametrize("seed", range(5))
def test_validation_tells_an_additive_left_out_from_a_value_not_recorded(seed):
    (frame, y), is_blank = draw(160, seed), np.random.default_rng(seed).random(160) < 0.3
    for target, zeros in ((y, ()), (y - 8 * frame["a"] * is_blank, ("a",))):
        model = BSALSSVM("fast").fit(frame.assign(a=frame["a"].mask(is_blank)), target)
        assert model.models_[0].preparation.zeros == zeros


def test_a_gap_that_tells_something_is_an_input():
    def failing(frame, y):
        fails = frame.index % 4 == 0
        return frame.assign(d=(frame["d"] + 5).mask(fails)), y + 4 * fails

    assert error(PSOGPR("fast").fit(*failing(X, Y)), *failing(NEW, ACTUAL)) < 0.3


@pytest.mark.parametrize(
    ("rows", "inputs", "specimens"), [(25, 8, 1), (60, 20, 1), (300, 3, 1), (14, 4, 6), (100, 6, 4)]
)
def test_few_ordinary_rows_are_marked(rows, inputs, specimens):
    def table(count, random):
        x = np.repeat(random.normal(size=(count, inputs)), specimens, axis=0)
        return pd.DataFrame(x).add_prefix("v").assign(age=np.resize(np.arange(specimens), len(x)))

    marked = []
    for random in map(np.random.default_rng, range(6)):
        known = table(rows, random)
        model = BSALSSVM("fast").fit(known, known["v0"] + known["age"] + random.normal(size=len(known)))
        marked.append(np.mean(cautions(model, table(300, random)) != ""))
    assert np.mean(marked) <= 0.05


def test_marked_rows_are_predicted_worse():
    model, wider = PSOGPR("fast").fit(X, Y), 1.5 * NEW - 0.25
    misses = np.abs(model.predict(wider) - (8 * wider["a"] + 3 * np.sin(6 * wider["b"]) + 6 * wider["c"]))
    marked = cautions(model, wider) != ""
    assert misses[marked].mean() > 2 * misses[~marked].mean()
