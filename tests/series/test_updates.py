import copy

import numpy as np
import pandas as pd
import pytest

import swarmfit
from swarmfit import BSALSSVM, PSOGPR, InputError
from swarmfit.analysis.metrics import covered
from swarmfit.estimators.regressors import Baseline
from tests.series.logs import fitted, plant, sales, steady

FRESH = steady(2000, 99)


def rmse(model, rows=FRESH):
    return np.sqrt(np.mean((model.predict(rows) - rows["y"]) ** 2))


@pytest.fixture(scope="module")
def models():
    return [fitted(PSOGPR("fast"), steady(150, seed), "y") for seed in range(6)]


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_an_update_is_about_as_good_as_a_fit_where_nothing_drifts(kind):
    ratios = []
    for seed in range(4):
        table = steady(200, seed)
        model = fitted(kind("fast"), table[:120], "y")
        tuned = dict(model.hyperparameters_)
        assert model.update(table[120:], table["y"][120:]).hyperparameters_ == tuned
        ratios.append(rmse(model) / rmse(fitted(kind("fast"), table, "y")))
    assert max(ratios) < 1.05


@pytest.mark.parametrize("baseline", [False, True])
def test_an_update_corrects_a_bias_and_says_that_tuning_is_due(models, baseline):
    model = Baseline().fit(FRESH[:150].drop(columns="y"), FRESH["y"][:150]) if baseline else copy.copy(models[0])
    later, shifted = steady(80, 50), FRESH.assign(y=FRESH["y"] + 3)
    with pytest.warns(UserWarning, match="re-tune is due"):
        model.update(later, later["y"] + 3)
    assert abs(np.mean(model.predict(shifted) - shifted["y"])) < 0.3
    assert covered(shifted["y"].to_numpy(), model.predict_interval(shifted)).mean() > 0.9


@pytest.mark.filterwarnings("ignore:A full re-tune")
def test_intervals_adapt_to_more_noise(models):
    later = steady(1400, 7)
    later["y"] += np.random.default_rng(0).normal(0, 0.5, 1400)
    model = copy.copy(models[1]).update(later[:140], later["y"][:140])
    before, after = (
        covered(later["y"][140:], each.predict_interval(later[140:])).mean() for each in (models[1], model)
    )
    assert before < 0.7 < 0.9 < after < 0.99


@pytest.mark.parametrize("clock", [True, False])
def test_row_by_row_gives_what_one_batch_does_and_survives_saving(clock, tmp_path):
    log = plant(400, clock=clock)
    model = fitted(PSOGPR("fast", delay=3), log[:300], "purity")
    batch = copy.copy(model).update(log[:340], log["purity"][:340])  # the whole log again
    assert "took in 40 new" in " ".join(batch.notes_)
    for row in range(300, 340):  # each row comes at once, and its value three rows later
        window = log[row - 5 : row + 1]
        model.update(window, window["purity"].where(window.index <= row - 3))
    model.update(log[335:340], log["purity"][335:340]).save(tmp_path / "model.swarmfit")
    expected = batch.predict_interval(log[330:])
    assert swarmfit.load(tmp_path / "model.swarmfit").predict_interval(log[330:]) == pytest.approx(expected, abs=0.02)


def test_an_update_moves_the_start_of_the_forecast():
    table = sales(110)
    model = fitted(PSOGPR("fast"), table[:96], "sales")
    before = model.forecast(14).iloc[-1]
    after = model.update(table[96:109], table["sales"][96:109]).forecast(1).iloc[0]
    assert after["month"] == before["month"] == table["month"][109]
    assert after["Upper 95%"] - after["Lower 95%"] < 0.5 * (before["Upper 95%"] - before["Lower 95%"])
    assert after["Predicted sales"] == pytest.approx(table["sales"][109], abs=1)


def test_rows_that_are_known_or_absurd_change_nothing(models):
    model, table, slip = copy.copy(models[0]), steady(150, 0), steady(1, 5)
    model.update(table, table["y"])
    with pytest.warns(UserWarning, match=r"far beyond all known values in 1 row \(row 1\)"):
        model.update(slip, [9999.0])
    assert np.array_equal(model.predict(FRESH), models[0].predict(FRESH))
    with pytest.raises(InputError, match="no measurement that is new"):
        model.check(table, table["y"])


def test_a_row_that_contradicts_the_log_is_named():
    log = plant(120)
    model = fitted(PSOGPR("fast", delay=1), log[:100], "purity")
    wrong = log[100:].assign(time=log["time"].mask(log.index == 104, pd.Timestamp("2024-03-02")))
    with pytest.raises(InputError, match="Row 5 is earlier than the model's last row"):
        model.update(wrong, wrong["purity"])


def test_few_checks_of_an_unchanged_process_raise_an_alarm(models):
    tables = [steady(rows, 100 + seed) for seed, rows in enumerate([10, 40, 200, 600] * 5)]
    assert np.mean([model.check(table, table["y"]).drifted for model in models for table in tables]) <= 0.05


def test_a_check_says_since_when_and_which_input_moved(models):
    later = steady(200, 60)
    later.loc[120:, "c"] += 1.2
    later.loc[120:, "y"] += 0.6
    for model in models:
        check = model.check(later, later["y"])
        assert abs(check.start - 120) <= 5
        assert f"since row {check.start + 1}: y runs 0." in str(check.verdict)
        assert str(check.verdict).endswith("and 'c' moved.")


def test_a_check_finds_more_scatter(models):
    later = steady(200, 61)
    later.loc[100:, "y"] += np.random.default_rng(0).normal(0, 0.5, 100)
    assert {model.check(later, later["y"]).verdict.kind for model in models} == {"drift_scatter"}
