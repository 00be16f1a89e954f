"""The command and the dashboard forecast, check and update as the library does."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import swarmfit
from swarmfit import PSOGPR, InputError
from swarmfit.cli import app
from swarmfit.fitted.roles import DataSettings
from swarmfit.present.series import horizon_table
from swarmfit.study.saving import Saved, pack_study, unpack_study
from swarmfit.study.source import Source
from swarmfit.tuning.dataset import prepare
from swarmfit.use.what_if import dials
from tests.series.logs import fitted, plant, sales, steady
from tests.study.test_validation import run, study_of

SALES = sales(120)


@pytest.fixture
def saved(tmp_path):
    fitted(PSOGPR("fast"), SALES[:96], "sales").save(path := tmp_path / "model.swarmfit")
    return path


def command(*arguments):
    app(list(map(str, arguments)), standalone_mode=False)


def test_the_command_forecasts_checks_and_updates(saved, tmp_path, capsys):
    command("forecast", saved, "--steps", 6)
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), parse_dates=["month"])
    expected = swarmfit.load(saved).forecast(6)
    pd.testing.assert_frame_equal(printed.iloc[:, :4], expected.iloc[:, :4])
    assert list(printed) == list(expected)

    later = SALES[90:].assign(sales=SALES["sales"] - 20 * (SALES.index >= 108))
    later.to_csv(file := tmp_path / "later.csv", index=False)
    command("predict", saved, file)
    assert "has drifted since 2019-01-01: sales runs" in capsys.readouterr().err
    library = swarmfit.load(saved)
    with pytest.warns(UserWarning, match="re-tune is due"):
        library.update(later, later["sales"])
    command("update", saved, file, "--save", saved, "--json")
    assert json.loads(capsys.readouterr().out).items() >= {"rows": 24, "drifted": True, "retune": True}.items()
    pd.testing.assert_frame_equal(swarmfit.load(saved).forecast(3), library.forecast(3))
    with pytest.raises(InputError, match="no measurement that is new"):
        command("update", saved, file, "--save", saved)
    later.drop(columns="sales").to_csv(file, index=False)
    with pytest.raises(InputError, match="need the column 'sales'"):
        command("update", saved, file, "--save", saved)


def test_a_model_of_an_array_is_updated_by_position(tmp_path):
    old, new = steady(60, 0).to_numpy(), steady(20, 1)
    model = PSOGPR("fast", n_jobs=1).fit(old[:, :3], old[:, 3])
    model.save(path := tmp_path / "model.swarmfit")
    new.to_csv(tmp_path / "new.csv", index=False)
    command("update", path, tmp_path / "new.csv", "--save", path)
    expected = model.update(new.to_numpy()[:, :3], new.to_numpy()[:, 3]).predict(old[:, :3])
    assert swarmfit.load(path).predict(old[:, :3]) == pytest.approx(expected)


@pytest.mark.parametrize(("cell", "options"), [("201802", []), ("43132", []), ("2/1/2018", ["--month-first"])])
def test_a_month_may_be_written_in_several_ways(saved, tmp_path, capsys, cell, options):
    (tmp_path / "rows.csv").write_text(f"month\n{cell}\n")
    command("predict", saved, tmp_path / "rows.csv", *options)
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))["Predicted sales"]
    assert found[0] == pytest.approx(swarmfit.load(saved).forecast(2)["Predicted sales"][1])


def test_a_time_that_cannot_be_read_is_named(saved):
    with pytest.raises(InputError, match="'soon' in row 2 of 'month'"):
        swarmfit.load(saved).predict(pd.DataFrame({"month": ["2018-01-01", "soon"]}))


@pytest.mark.parametrize(("table", "delay"), [(sales(200), None), (plant(400, clock=False), 2)], ids=["time", "lags"])
def test_errors_and_intervals_grow_with_the_horizon_and_are_saved(table, delay):
    source = Source("series", table)
    study = study_of(source, validation="time", delay=delay).changed(models=["gpr"])
    results = unpack_study(pack_study(Saved(source, study, {"tuning": run(source, study)}))).results["tuning"]
    found = horizon_table(results.tuned[0][1].horizons, 0.95)
    assert found["first"][0] == (delay or 1)
    assert found["rmse"].iloc[-1] > 1.3 * found["rmse"][0]
    assert found["promised"].is_monotonic_increasing
    assert found["coverage"].mean() > 0.85


@pytest.mark.parametrize(("rows", "freq", "cycle"), [(288, "MS", 365.2425), (9000, "h", 1.0)])
def test_a_what_if_curve_follows_a_cycle_or_hides_it(rows, freq, cycle):
    data = DataSettings(target="sales", inputs=("month",), validation="time", time_column="month")
    (dial,) = dials(prepare(sales(rows, freq=freq), data, "nothing"), {})
    strides = np.diff(np.array(dial.values[1:-1], dtype="datetime64[s]")) / np.timedelta64(1, "D") / cycle
    assert len(strides) > 50
    assert strides.max() < 0.1 if freq == "MS" else strides == pytest.approx(strides.round())
