"""Workbooks that Swarmfit writes, opened by a real spreadsheet program and saved again in its own format."""

import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest

from swarmfit.data.examples import reference_problem
from swarmfit.jobs.tracker import Tracker
from swarmfit.present.exports import to_excel
from swarmfit.present.report.workbook import to_workbook
from swarmfit.study.checks.suggest import suggest, with_targets
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.running import execute
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

OFFICE = shutil.which("soffice") or shutil.which("libreoffice")
pytestmark = pytest.mark.skipif(OFFICE is None, reason="LibreOffice is not installed")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """A workbook's sheets as LibreOffice saw them, which must be as they were written and hold no formula."""
    folder = tmp_path_factory.mktemp("office")

    def sheets_of(path):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        line = [OFFICE, profile, "--headless", "--convert-to", "ods", "--outdir", folder, path]
        subprocess.run(line, check=True, capture_output=True, timeout=180)
        with zipfile.ZipFile(saved := folder / f"{path.stem}.ods") as archive:
            assert b"table:formula" not in archive.read("content.xml")
        seen, written = (pd.read_excel(each, sheet_name=None, engine="calamine") for each in (saved, path))
        assert list(seen) == list(written)
        for name, table in written.items():
            pd.testing.assert_frame_equal(seen[name], table, check_dtype=False, rtol=1e-12, obj=name)
        return seen

    return sheets_of


def test_numbers_dates_gaps_and_text_keep_their_kinds(opened, tmp_path):
    table = pd.DataFrame(
        {
            "=SUM(A1)": [1.25, np.nan, -3e-9, 32767.81],
            "day": pd.to_datetime(["2024-02-29 13:30", None, "2024-03-01 00:00", "1999-12-31 23:59"]),
            "强度 (µm)": ["=1+1", "{=A1}", "007", "<a> & ü"],
        }
    )
    (path := tmp_path / "kinds.xlsx").write_bytes(to_excel({"Sheet": table}))
    pd.testing.assert_frame_equal(opened(path)["Sheet"], table, check_dtype=False)


def test_the_workbook_of_a_study_with_two_targets_and_a_comparison(opened, tmp_path):
    source = Source("two", reference_problem(160).assign(z=lambda rows: rows["y"] * rows["x1"]))
    study = Study(data=with_targets(source, suggest(source, "y"), ["z"])).with_both_models(preset="fast")
    study = study.with_comparison(optimizers=["pso", "random"], repeats=2, budget=20, population=5)
    trackers = [Tracker(source, study, tasks, 1) for tasks in (plan(source, study, ["linear"]), plan_comparison(study))]
    for tracker in trackers:
        execute(source, tracker.missing, 1, tracker.hear)
    (path := tmp_path / "study.xlsx").write_bytes(to_workbook(*(tracker.results for tracker in trackers)))
    sheets = opened(path)
    assert sheets["Targets"]["Target"].tolist() == ["y", "z"]
    assert sheets["LS-SVM runs"]["repeat"].tolist() == [1, 2, 1, 2]


def test_the_predictions_of_the_command(opened, command, tmp_path):
    table, model, path = (tmp_path / name for name in ("table.csv", "model.swarmfit", "predictions.xlsx"))
    reference_problem(160).to_csv(table, index=False)
    command("fit", table, "--preset", "fast", "--jobs", 1, "--save", model).check_returncode()
    command("predict", model, table, "--output", path).check_returncode()
    rows = opened(path)["Predictions"]
    assert len(rows) == 160
    assert rows["Predicted y"].between(rows["Lower 95%"], rows["Upper 95%"]).all()
