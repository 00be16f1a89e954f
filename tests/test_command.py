import json
import subprocess
import sys

import pytest

from swarmfit.cli import main
from swarmfit.data.examples import reference_problem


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
