import numpy as np
import pandas as pd
import pytest

import swarmfit
from swarmfit import BSALSSVM, PSOGPR, InputError
from swarmfit.analysis.metrics import covered
from swarmfit.use.answers import answers
from tests.series.logs import fitted, plant, sales, steady

ANSWERS = ["Predicted sales", "Lower 95%", "Upper 95%", "Caution"]


def held(table, actual):
    return covered(np.asarray(actual), table[["Lower 95%", "Upper 95%"]].to_numpy())


def table_for(model, frame):
    rows, stale, _ = model.models_[0].read(frame)
    return answers(model.models_[0], rows, stale=stale)


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_a_forecast_is_the_prediction_for_the_next_month_ends(kind, tmp_path):
    table = sales(120, freq="ME")
    model = fitted(kind(), table[:96], "sales")
    forecast = model.forecast(24)
    assert list(forecast) == ["month", *ANSWERS]
    assert forecast["month"].tolist() == table["month"][96:].tolist()
    assert forecast["Predicted sales"].to_numpy() == pytest.approx(model.predict(table[96:]))
    assert np.abs(forecast["Predicted sales"] - table["sales"][96:].to_numpy()).mean() < 2
    widths = forecast["Upper 95%"] - forecast["Lower 95%"]
    assert widths.iloc[-1] > 3 * widths.iloc[0]
    model.save(tmp_path / "model.swarmfit")
    pd.testing.assert_frame_equal(swarmfit.load(tmp_path / "model.swarmfit").forecast(24), forecast)


def test_intervals_hold_on_random_walks_without_being_wide():
    shares, widths = [], []
    for seed in range(12):
        y = np.random.default_rng(seed).normal(size=124).cumsum()
        forecast = PSOGPR("fast", n_jobs=1).fit(pd.DataFrame({"time": np.arange(100)}), y[:100]).forecast(24)
        shares.append(held(forecast, y[100:]).mean())
        widths.append((forecast["Upper 95%"] - forecast["Lower 95%"]) / (2 * 1.96 * np.sqrt(np.arange(1, 25))))
    assert np.mean(shares) > 0.9
    assert np.mean(widths) < 1.5


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("delay", [None, 1])
def test_future_inputs_are_used_if_given_and_else_said_to_be_assumed(delay):
    log = plant(324, memory=0.0 if delay is None else 0.8)
    model, future = fitted(PSOGPR("fast", delay=delay), log[:300], "purity"), log[300:].drop(columns="purity")
    with pytest.warns(UserWarning, match="No future values of 'feed'"):
        blind = model.forecast(24)
    told = model.forecast(24, future[::-1])
    assert blind["Caution"].str.startswith("Assumed values of 'feed'").all()
    assert told["Predicted purity"].to_numpy() == pytest.approx(model.predict(future))
    assert (blind["Upper 95%"] - blind["Lower 95%"]).mean() > 1.3 * (told["Upper 95%"] - told["Lower 95%"]).mean()
    with pytest.raises(InputError, match="lack 1 step of the 24, first that of 2024-03-13 15:00"):
        model.forecast(24, future.drop(303))


def test_what_cannot_be_forecast_is_refused():
    with pytest.raises(InputError, match="time order"):
        fitted(PSOGPR("fast"), steady(40, 0), "y").forecast(3)
    model = fitted(PSOGPR("fast"), sales(40), "sales")
    for steps in (0, 2.5, 10**6):
        with pytest.raises(InputError, match="whole number from 1"):
            model.forecast(steps)


def test_targets_that_end_apart_are_forecast_for_the_same_steps():
    table = sales(60).assign(returns=lambda frame: 0.1 * frame["sales"].where(frame.index < 57))
    forecast = PSOGPR("fast", n_jobs=1).fit(table[["month"]], table[["sales", "returns"]]).forecast(3)
    assert forecast["month"][0] == pd.Timestamp("2015-01-01")
    assert forecast["Predicted returns"].to_numpy() == pytest.approx(0.1 * forecast["Predicted sales"], rel=0.03)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("every", "memory"), [(1, 0.9), (1, 1.0), (6, 0.97)])
def test_intervals_hold_as_the_last_value_ages(every, memory):
    shares = []
    for seed in range(3):
        log = plant(400 * every + 4000, seed, memory, clock=False)
        shown = log.assign(purity=log["purity"].where(log.index % every == 0))
        model = fitted(PSOGPR("fast", delay=2, validation="time"), shown[: 400 * every], "purity")
        later = shown[400 * every :].assign(purity=shown["purity"].where(shown.index % 120 < 60))
        table, age = table_for(model, later), later.index.to_numpy() % 120 - 60
        inside, widths = held(table, log["purity"][later.index]), table["Upper 95%"] - table["Lower 95%"]
        usual = ~table["Caution"].str.contains("Outside").to_numpy()  # an integrating process leaves its range
        shares.append(pd.Series(inside[usual], age[usual] // 20))
        assert widths[age > 30].mean() > 1.3 * widths[(age > -30) & (age < 0)].mean()
        assert table["Caution"][age == 40].str.contains(f"The last 'purity' is {40 + every} rows old").all()
        assert not table["Caution"][(age > -30) & (age < 0)].str.contains("rows old").any()
    assert pd.concat(shares).groupby(level=0).mean().min() > 0.9


@pytest.fixture(scope="module")
def sensor():
    return fitted(PSOGPR("fast", delay=2), plant()[:400], "purity")


@pytest.mark.filterwarnings("error")
def test_rows_that_follow_on_need_no_history_and_may_come_in_any_order(sensor):
    log = plant()
    whole = sensor.predict_interval(log[380:450])[20:]
    assert sensor.predict_interval(log[400:450]) == pytest.approx(whole)
    assert sensor.predict_interval(log[400:450].sample(frac=1, random_state=0).sort_index(ascending=False)) == (
        pytest.approx(whole[::-1])
    )


def test_a_hole_in_time_ages_the_last_value_and_a_repeat_is_named(sensor):
    log = plant()
    with pytest.warns(UserWarning, match=r"skips a step or more before 1 row \(row 11\)|older than usual"):
        sensor.predict(rows := log[400:450].drop(range(410, 430)))
    table = table_for(sensor, rows)
    assert "is 21 rows old" in table["Caution"][10]
    assert np.diff(table.iloc[10, 1:3]) > 2 * np.diff(table.iloc[9, 1:3])
    with pytest.warns(UserWarning, match=r"time repeats in 1 row \(row 4\)"):
        sensor.predict(log.iloc[[400, 401, 402, 402, 403]])
    notes = " ".join(fitted(PSOGPR("fast", delay=1), log[:90].drop([40, 41]), "purity").notes_)
    assert "before 1 row (row 41)" in notes
