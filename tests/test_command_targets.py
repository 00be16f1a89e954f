"""The command with a model of several targets."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from swarmfit import PSOGPR, load
from swarmfit.cli import app
from swarmfit.data.examples import reference_problem

TABLE = reference_problem(160).assign(z=lambda rows: 100 + rows["y"] * rows["x1"])
X = TABLE.drop(columns=["y", "z"])
MODEL = PSOGPR("fast", n_jobs=1)
FIT = "fit two.csv --preset fast --jobs 1 --warm-start two.swarmfit"


@pytest.fixture
def swarmfit(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("two.csv", index=False)
    MODEL.fit(X, TABLE[["y", "z"]]).save("two.swarmfit")
    return lambda line: CliRunner().invoke(app, line)


def test_a_further_targets_columns_are_named_for_it(swarmfit):
    swarmfit("predict two.swarmfit two.csv --at-least 2 --output out.csv")
    table = pd.read_csv("out.csv")
    patterns = ["Predicted {}", "Lower 95% ({})", "Upper 95% ({})", "Chance of at least 2 ({})", "Caution ({})"]
    first = ["Predicted y", "Lower 95%", "Upper 95%", "Chance of at least 2", "Caution"]
    assert list(table) == [*TABLE, *first, *(pattern.format("z") for pattern in patterns)]
    assert table[["Lower 95%", "Lower 95% (z)"]].to_numpy() == pytest.approx(MODEL.predict_interval(X)[:, :, 0])


def test_a_warm_start_comes_from_the_model_of_the_same_target(swarmfit):
    assert swarmfit(f"{FIT} --target z --drop y --save z.swarmfit").exit_code == 0
    assert load("z.swarmfit").models_[0].settings.start == MODEL.models_[1].hyperparameters


@pytest.mark.parametrize(
    ("options", "cause"), [("--target x1", "not of 'x1'"), ("--target y --model lssvm", "needs a saved LS-SVM")]
)
def test_a_warm_start_that_cannot_be_used_is_refused(swarmfit, options, cause):
    assert cause in str(swarmfit(f"{FIT} {options}").exception)


def test_every_target_is_started_warm_and_limits_say_which_they_are_for(swarmfit):
    result = swarmfit(f"{FIT} --target z --target y --lowest 0 --save both.swarmfit")
    assert "The limits are for the first target, 'z'." in result.stderr
    starts = {model.target: model.settings.start for model in load("both.swarmfit").models_}
    assert starts == {model.target: model.hyperparameters for model in MODEL.models_}
