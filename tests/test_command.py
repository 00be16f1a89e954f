import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression

from swarmfit import load
from swarmfit.analysis.metrics import covered
from swarmfit.cli import main
from swarmfit.data.examples import EXAMPLES, reference_problem
from swarmfit.fitted.roles import DataSettings
from swarmfit.tuning.dataset import prepare


@pytest.fixture
def swarmfit(monkeypatch, capsys, tmp_path):
    """Run the command in a folder that holds table.csv; give its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)
    reference_problem(150).to_csv("table.csv", index=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["swarmfit", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("model", ["gpr", "lssvm"])
def test_fit_prints_one_json_object(swarmfit, model):
    status, out, _ = swarmfit("fit", "table.csv", "--model", model, "--preset", "fast", "--json")
    result = json.loads(out)
    assert (status, result["rows"], result["target"], result["notes"]) == (0, 150, "y", [])
    assert 0.2 < result["mae"] < result["rmse"] < 0.5
    assert result["r2"] > 0.8
    assert result["coverage"] > 0.8


def test_fit_prints_a_headline_and_a_table_with_names_as_text(swarmfit):
    reference_problem(150).rename(columns={"y": "[bold]y[/x] (m)"}).to_csv("odd.csv", index=False)
    _, out, _ = swarmfit("fit", "odd.csv", "--preset", "fast")
    assert " m of the measured value" in out
    assert "Straight line" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv"),
        (["table.csv", "--target", "z"], "no column 'z'"),
        (["table.csv", "--model", "svm"], "'svm'"),
        (["table.csv", "--preset", "best"], "'best'"),
    ],
)
def test_bad_input_gives_one_line(swarmfit, arguments, cause):
    status, out, _ = swarmfit("fit", *arguments)
    assert cause in status
    assert "\n" not in status
    assert not out


def test_help_loads_no_numerics():
    script = "import sys, swarmfit.cli; print({'numpy', 'pandas', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_compare_gives_a_verdict_and_equal_budgets(swarmfit):
    _, out, _ = swarmfit(
        "compare", "table.csv", "--optimizers", "pso,ibsa,bayes", "--repeats", 3, "--budget", 40, "--json"
    )
    result = json.loads(out)
    assert "PSO" in result["verdict"]
    assert [(run["optimizer"], run["repeat"], run["evaluations"]) for run in result["runs"]] == [
        (name, repeat, 40) for name in ("pso", "ibsa", "bayes") for repeat in (1, 2, 3)
    ]
    assert all(0.2 < run["fitness"] < 1 and 0.2 < run["rmse"] < 1 for run in result["runs"])


def test_checks_reach_the_notes_and_options_overrule_them(swarmfit):
    table = reference_problem(150).round(3)
    table.insert(0, "copy", table["y"])
    table.insert(0, "date", pd.date_range("2020-01-13", periods=150))
    table.loc[5, "x1"] = -999
    table.to_csv("series.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    found = json.loads(swarmfit("fit", "series.csv", "--preset", "fast", "--missing", "-999", "--json")[1])
    assert (found["scheme"], "copy" in found["inputs"], "last" in found["models"]) == ("time", False, True)
    assert all(
        words in " ".join(found["notes"])
        for words in ("time order", "a single miss. It is switched off", "'x1' is empty")
    )
    overruled = json.loads(
        swarmfit("fit", "series.csv", "--preset", "fast", "--keep", "copy", "--validation", "random", "--json")[1]
    )
    assert overruled["r2"] > 0.999
    assert "flatters" in " ".join(overruled["notes"])


def test_a_test_file_takes_the_place_of_the_split(swarmfit):
    reference_problem(70, seed=1).iloc[:, ::-1].to_csv("test.csv", index=False)
    result = json.loads(swarmfit("fit", "table.csv", "--test-file", "test.csv", "--preset", "fast", "--json")[1])
    assert (result["rows"], result["test_rows"]) == (220, 70)
    assert result["r2"] > 0.8


def test_predict_matches_columns_by_name_and_flags_strange_rows(swarmfit):
    swarmfit("fit", "table.csv", "--preset", "fast", "--save", "model.swarmfit", "--refit")
    Path("new.csv").write_text("tag,X3,x2,x1\n=1+1,0,1.5,0.7\nfar,0,0,9\n")
    status, out, err = swarmfit("predict", "model.swarmfit", "new.csv", "--at-least", 1)
    table = pd.read_csv(io.StringIO(out))
    assert (status, table["tag"][0]) == (0, "'=1+1")
    assert table["Lower 95%"][0] < np.sin(1.4) + 0.6 * 1.5**2 < table["Upper 95%"][0]
    assert table["Chance of at least 1"][0] > 0.95
    assert table["Caution"].fillna("").tolist() == ["", "Outside the training range of 'x1'"]
    assert "'X3' was taken for 'x3'" in err
    assert len(load("model.swarmfit").models_[0].seen) == 150

    Path("short.csv").write_text("x1,x3\n0,1\n1,2\n")
    assert "needs 'x2'" in swarmfit("predict", "model.swarmfit", "short.csv")[0]
    assert "being read" in swarmfit("predict", "model.swarmfit", "new.csv", "--output", "new.csv")[0]


def test_several_targets_are_saved_together_and_warm_start_a_later_fit(swarmfit):
    reference_problem(150).assign(z=lambda rows: rows["y"] * rows["x1"]).to_csv("two.csv", index=False)
    options = ["--target", "y", "--target", "z", "--preset", "fast", "--json"]
    result = json.loads(
        swarmfit("fit", "two.csv", *options, "--joint", "--save", "two.swarmfit", "--report", "two.xlsx")[1]
    )
    assert [(each["target"], "joint" in each["models"]) for each in result["targets"]] == [("y", True), ("z", True)]
    assert {"Predicted y", "Predicted z"} <= set(
        pd.read_csv(io.StringIO(swarmfit("predict", "two.swarmfit", "table.csv")[1]))
    )
    later = json.loads(
        swarmfit(
            "fit", "table.csv", "--preset", "fast", "--warm-start", "two.swarmfit", "--select-inputs", 2, "--json"
        )[1]
    )
    assert later["front"][1]["inputs"] == ["x1", "x2"]
    assert "earlier optimum" in " ".join(later["notes"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit table.csv --save table.csv", "being read"),
        ("fit table.csv --report ./table.csv", "being read"),
        ("fit table.csv --report soft.csv", "being read"),
        ("fit table.csv --save hard.csv", "being read"),
        ("fit table.csv --test-file other.csv --save other.csv", "being read"),
        ("fit table.csv --warm-start other.csv --save other.csv", "being read"),
        ("fit table.csv --save new --report folder/../new", "Two outputs"),
        ("fit table.csv --save absent/model.swarmfit", "cannot be written"),
        ("fit table.csv --report folder", "cannot be written"),
        (f"fit table.csv --report {'x' * 300}", "cannot be written"),
        ("run study.toml --save study.toml", "being read"),
        ("run study.toml --report table.csv", "being read"),
        ("run study.toml --data other.csv --save other.csv", "being read"),
        ("run study.toml --save new --report new", "Two outputs"),
        ("predict other.csv table.csv --output other.csv", "being read"),
    ],
)
def test_an_output_that_would_lose_something_is_refused_before_any_work(swarmfit, monkeypatch, arguments, cause):
    Path("folder").mkdir()
    Path("soft.csv").symlink_to("table.csv")
    Path("hard.csv").hardlink_to("table.csv")
    Path("other.csv").write_bytes(Path("table.csv").read_bytes())
    Path("study.toml").write_text('[table]\nfile = "table.csv"\n[study.data]\ntarget = "y"\ninputs = ["x1"]')
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    monkeypatch.setattr("swarmfit.cli.output.execute", lambda *_, **__: pytest.fail("a fit began"))
    assert cause in swarmfit(*arguments.split())[0]
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_the_saved_model_has_seen_every_row_and_the_scores_have_not(swarmfit):
    table = reference_problem(150).assign(site="usual")
    test = prepare(table, DataSettings(target="y", inputs=("x1", "x2", "x3"))).test
    table.loc[test[:6], "site"] = "rare"
    table.loc[test[:6], "y"] += 2
    table.to_csv("sites.csv", index=False)
    options = ["fit", "sites.csv", "--target", "y", "--keep", "site", "--preset", "fast", "--json", "--save"]
    scores = [json.loads(swarmfit(*options, *more)[1])["test"] for more in (["all"], ["some", "--no-refit"])]
    assert scores[0] == scores[1]
    assert [len(load(name).models_[0].seen) for name in ("all", "some")] == [150, 120]
    effect = load("all").predict(table.assign(site="rare")) - load("all").predict(table.assign(site="usual"))
    assert effect.mean() == pytest.approx(2, abs=0.5)


def test_a_gross_error_among_the_test_rows_is_not_taken_in(swarmfit):
    table = reference_problem(150)
    row = prepare(table, DataSettings(target="y", inputs=("x1", "x2", "x3"))).test[3]
    table.assign(y=table["y"].mask(table.index == row, 500)).to_csv("slip.csv", index=False)
    assert f"(row {row + 1})" in swarmfit("fit", "slip.csv", "--preset", "fast", "--save", "model")[2]
    assert np.std(load("model").predict(table) - table["y"]) < 0.35


@pytest.mark.parametrize("model", ["gpr", "lssvm"])
def test_a_forecast_starts_from_the_end_of_the_table(swarmfit, model):
    table = EXAMPLES["co2"].load()
    table[:-48].to_csv("co2.csv", index=False)
    errors = []
    for option in ("--refit", "--no-refit"):
        swarmfit("fit", "co2.csv", "--model", model, "--save", "model", option)
        errors.append(np.sqrt(np.mean((load("model").predict(table[-48:-24]) - table["CO2 (ppm)"][-48:-24]) ** 2)))
    assert errors[0] < min(1.0, 0.7 * errors[1])


@pytest.mark.parametrize(
    ("use", "theirs"),
    [
        ("mean", DummyRegressor()),
        ("linear", LinearRegression()),
        ("boosting", HistGradientBoostingRegressor(max_iter=150, max_leaf_nodes=15, min_samples_leaf=3)),
    ],
)
def test_a_baseline_is_saved_and_agrees_with_scikit_learn(swarmfit, use, theirs):
    swarmfit("fit", "table.csv", "--preset", "fast", "--save", "model", "--use", use)
    table, new = reference_problem(150), reference_problem(400, seed=1)
    X, y = table.drop(columns="y"), table["y"]
    expected = theirs.fit(X, y).predict(new[X.columns])
    assert load("model").predict(new) == pytest.approx(expected, abs=1e-5)
    assert clone(load("model")).fit(X, y).predict(new) == pytest.approx(expected, abs=1e-5)
    assert 0.85 < covered(new["y"], load("model").predict_interval(new)).mean() <= 1


def test_the_users_columns_come_back_as_written_and_are_read_as_in_training(swarmfit):
    random = np.random.default_rng(0)
    line, day = (
        random.choice(["01", "02", "A1"], 120),
        pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(300, size=120), "D"),
    )
    cure = random.integers(10, 200, 120)
    y = 5.0 * (line == "02") + day.month + cure / 60 + random.normal(0, 0.05, 120)
    cells = {
        "line": line,
        "day": day.strftime("%d/%m/%Y"),
        "cure": [f"{each // 60} h {each % 60} min" for each in cure],
        "y": y,
    }
    pd.DataFrame(cells).to_csv("lines.csv", index=False)
    swarmfit("fit", "lines.csv", "--preset", "fast", "--save", "model")
    Path("new.csv").write_text(
        "tag,barcode,line,day,cure\n"
        "007,123456789012345671,02,03/09/2024,30 min\n010,123456789012345672,01,03/09/2024,30 min\n"
    )
    out = swarmfit("predict", "model", "new.csv")[1]
    swarmfit("predict", "model", "new.csv", "--output", "new.xlsx")
    for table in (pd.read_csv(io.StringIO(out), dtype=str), pd.read_excel("new.xlsx", engine="calamine", dtype=str)):
        assert table.iloc[:, :3].to_numpy().tolist() == [
            ["007", "123456789012345671", "02"],
            ["010", "123456789012345672", "01"],
        ]
        assert table["Predicted y"].astype(float).tolist() == pytest.approx([14.2, 9.2], abs=0.7)


def test_one_row_with_one_empty_cell_is_predicted_and_marked(swarmfit):
    swarmfit("fit", "table.csv", "--preset", "fast", "--save", "model")
    Path("one.csv").write_text("x1,x2,x3\n0.5,,1\n")
    (row,) = pd.read_csv(io.StringIO(swarmfit("predict", "model", "one.csv")[1])).to_dict("records")
    assert row["Caution"] == "No value of 'x2'"
    assert row["Upper 95%"] - row["Lower 95%"] > 2.4


def test_a_test_file_that_repeats_training_rows_is_not_scored_on_them(swarmfit):
    assert "tests nothing" in swarmfit("fit", "table.csv", "--test-file", "table.csv")[0]
    pd.concat([reference_problem(150)[:30], reference_problem(20, seed=1)]).to_csv("mixed.csv", index=False)
    result = json.loads(swarmfit("fit", "table.csv", "--test-file", "mixed.csv", "--preset", "fast", "--json")[1])
    assert result["test_rows"] == 20
    assert "repeats 30 training rows" in result["notes"][0]


def test_a_question_comes_with_the_option_that_answers_it(swarmfit):
    reference_problem(150).assign(**{"log life": lambda rows: np.exp(rows["y"])}).to_csv("life.csv", index=False)
    err = swarmfit("fit", "life.csv", "--target", "y", "--preset", "fast")[2]
    assert re.search("Will you know 'log life' before you measure 'y'.* add --keep 'log life'", err)


def test_a_target_over_several_decades_is_judged_on_the_log_scale(swarmfit):
    table = reference_problem(200)
    table.assign(y=10 ** (3 + 1.5 * table["y"])).to_csv("life.csv", index=False)
    _, out, err = swarmfit("fit", "life.csv")
    assert re.search(r"within a factor of [234]\.\d", out)
    assert "nothing to learn" not in err


def test_a_column_of_errors_is_named_or_declined(swarmfit):
    reference_problem(60).assign(doubt=np.resize([1, 2], 60), y_sd=np.resize([1, 2, 3], 60)).to_csv(
        "e.csv", index=False
    )
    for options, column in (((), "y_sd"), (("--errors", "doubt"), "doubt"), (("--errors", ""), None)):
        assert swarmfit("fit", "e.csv", "--target", "y", "--preset", "fast", "--save", "model", *options)[0] == 0
        data = load("model").models_[0].data
        assert data.error_column == column
        assert not {column, "y_sd"} & set(data.inputs)


@pytest.mark.parametrize("model", ["gpr", "lssvm"])
def test_levels_that_only_test_rows_have_join_their_category(swarmfit, model):
    table = reference_problem(150).assign(rig=np.resize(["b", "c", "d"], 150))
    table["y"] *= table["rig"].map({"b": 1, "c": 2, "d": 3})
    rows = prepare(table, DataSettings(target="y", inputs=("x1", "x2", "x3", "rig"))).test[:6]
    table.loc[rows, "rig"], table.loc[rows, "y"] = "a", table.loc[rows, "y"] + 4
    table.to_csv("rigs.csv", index=False)
    assert swarmfit("fit", "rigs.csv", "--target", "y", "--model", model, "--save", "model")[0] == 0
    misses = load("model").predict(table) - table["y"]
    assert abs(misses[rows].mean()) < 1
    assert misses.std() < 1
