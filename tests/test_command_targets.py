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


def test_each_targets_columns_are_named_for_it(swarmfit):
    swarmfit("predict two.swarmfit two.csv --at-least 2 --output out.csv")
    table = pd.read_csv("out.csv")
    patterns = ["Predicted {}", "Lower 95% ({})", "Upper 95% ({})", "Chance of at least 2 ({})", "Caution ({})"]
    assert list(table) == [*TABLE, *(pattern.format(target) for target in "yz" for pattern in patterns)]
    assert table[["Lower 95% (y)", "Lower 95% (z)"]].to_numpy() == pytest.approx(MODEL.predict_interval(X)[:, :, 0])


def test_a_warm_start_comes_from_the_model_of_the_same_target(swarmfit):
    assert swarmfit(f"{FIT} --target z --drop y --save z.swarmfit").exit_code == 0
    assert load("z.swarmfit").models_[0].settings.start == MODEL.models_[1].hyperparameters


@pytest.mark.parametrize(
    ("options", "cause"), [("--target x1", "not of 'x1'"), ("--target y --model lssvm", "needs a saved LS-SVM")]
)
def test_a_warm_start_that_cannot_be_used_is_refused(swarmfit, options, cause):
    assert cause in str(swarmfit(f"{FIT} {options}").exception)


def test_options_that_reach_one_target_say_so(swarmfit):
    result = swarmfit(f"{FIT} --target z --target y --lowest 0")
    assert "Only the first target, 'z', takes --lowest and --warm-start." in result.stderr
