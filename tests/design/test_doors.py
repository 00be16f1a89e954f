"""A goal as a file, and the command."""

import io

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from swarmfit.cli import app
from swarmfit.use.design.goal import Goal, Limit
from swarmfit.use.design.goal_file import goal_to_toml, read_goal
from tests.design.problems import INPUTS, PRICES, fitted, table

GOAL = {
    "minimize": PRICES,
    "require": {"strength": (22, None), "flow": (5, 15)},
    "bounds": {"heat": (None, 160)},
    "constraints": [({"water": 1, "binder": -0.6}, None, 0)],
}


@pytest.fixture
def swarmfit(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    fitted(targets=("strength", "flow")).save("model")
    (tmp_path / "goal.toml").write_bytes(goal_to_toml(Goal.checked(GOAL)))
    table(40, seed=3)[INPUTS].to_csv("listed.csv", index=False)
    return lambda line: CliRunner().invoke(app, line)


def printed(result):
    assert result.exit_code == 0, result.exception
    return pd.read_csv(io.StringIO(result.stdout))


def test_a_goal_outlives_toml_and_may_be_written_in_several_ways():
    goal = Goal.checked(
        GOAL | {"hit": {"a.b": 1}, "fixed": {"on": True}, "pending": table(2)[INPUTS], "mixture": False}
    )
    assert read_goal(goal_to_toml(goal)) == goal
    typed = b"""minimize = {a = 2}
        require = {y = [50, inf], z = {max = 3}}
        constraints = [[{a = 1}, "none", 4], {weights = {b = 1}, min = 2}]"""
    same = {"minimize": {"a": 2}, "require": {"y": (50, None), "z": (None, 3)}}
    assert read_goal(typed) == Goal.checked(same | {"constraints": [({"a": 1}, None, 4), ({"b": 1}, 2, None)]})


def test_a_ratio_reads_as_it_was_given():
    low, high = Limit.of_ratio({"water": 1}, ["cement", "slag"], 0.3, 0.45)
    assert (str(low), high.weights["slag"], high.high) == ("water ÷ (cement + slag) is at least 0.3", -0.45, 0)


def test_the_command_gives_the_librarys_recipes(swarmfit):
    result, ours = swarmfit("design model goal.toml"), fitted(targets=("strength", "flow")).design(**GOAL)
    numbers = list(ours.select_dtypes("number"))
    assert printed(result)[numbers].to_numpy() == pytest.approx(ours[numbers].to_numpy())
    assert "The best recipe has Cost of" in result.stderr


@pytest.mark.filterwarnings("ignore:Left out")
def test_the_command_gives_the_librarys_batch_as_a_run_sheet(swarmfit):
    sheet = printed(swarmfit("design model goal.toml --next 3 --candidates listed.csv"))
    ours = fitted(targets=("strength", "flow")).suggest(3, candidates=table(40, seed=3)[INPUTS], **GOAL)
    assert sheet["binder"].to_numpy() == pytest.approx(ours["binder"].to_numpy())
    assert list(sheet)[:6] == [*INPUTS, "strength", "flow"]
    assert sheet[["strength", "flow"]].isna().all(axis=None)
    sheet.to_csv("sheet.csv", index=False)
    following = printed(swarmfit("design model goal.toml --next 3 --candidates listed.csv --pending sheet.csv"))
    assert not set(following["binder"]) & set(sheet["binder"])


def test_a_goal_alone_plans_the_first_experiments(swarmfit, tmp_path):
    (tmp_path / "new.toml").write_text('maximize = "yield"\nbounds = {a = [0, 10], b = [1, 2]}\nsteps = {a = 1}')
    sheet = printed(swarmfit("design new.toml --next 6"))
    assert (list(sheet), sheet["a"].nunique(), sheet["yield"].count()) == (["a", "b", "yield"], 6, 0)


def test_predict_takes_a_range_and_a_goals_requirements(swarmfit):
    each = fitted(targets=("strength", "flow")).predict_distribution(table(40, seed=3))
    ranged = printed(swarmfit("predict model listed.csv --at-least 15 --at-most 20"))["Chance of 15 to 20"]
    assert ranged.to_numpy() == pytest.approx(each[0].cdf(20) - each[0].cdf(15))
    draws = fitted(targets=("strength", "flow")).sample_y(table(40, seed=3), 5000)
    met = np.mean((draws[:, 0] >= 22) & (draws[:, 1] >= 5) & (draws[:, 1] <= 15), axis=1)
    assert printed(swarmfit("predict model listed.csv --goal goal.toml"))["Chance of all"].to_numpy() == pytest.approx(
        met, abs=0.03
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("design model listed.csv", "cannot be read as TOML"),
        ("design model goal.toml --candidates listed.csv", "with --next"),
        ("design model goal.toml --output goal.toml", "being read"),
        ("design goal.toml", "Recipes need a model"),
        ("design model far.toml", "binds is 'strength'"),
        ("predict model listed.csv --at-least 3 --at-most 2", "Nothing is at least 3 and at most 2"),
    ],
)
def test_what_the_command_cannot_do_is_refused_with_its_cause(swarmfit, tmp_path, line, cause):
    (tmp_path / "far.toml").write_text("require = {strength = [99, inf]}")
    assert cause in str(swarmfit(line).exception)
