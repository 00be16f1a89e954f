"""Files of format version 1. Commit 63891fd wrote them, and what it made of them; they are never made again."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import swarmfit
from swarmfit.cli import app
from swarmfit.notes import sentences
from swarmfit.present import tables
from swarmfit.present.findings import headline
from swarmfit.present.report.html import to_html
from swarmfit.present.report.workbook import to_workbook
from swarmfit.present.verdict import verdict
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.saving import pack_study, unpack_study
from swarmfit.study.settings_file import SettingsFile
from swarmfit.tuning.baselines import BASELINES

pytestmark = pytest.mark.filterwarnings("ignore:The model looks back")

FOLDER = Path(__file__).parent / "version_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def test_the_fixtures_are_the_ones_that_the_release_wrote():
    listing = FOLDER.with_suffix(".sha256").read_text().splitlines()
    found = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in FOLDER.iterdir()]
    assert sorted(found) == sorted(listing)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_predicts_as_it_did_and_again_once_saved_anew(name, tmp_path):
    expected = EXPECTED["models"][name]
    rows = swarmfit.read_table(FOLDER / expected["rows"]).frame
    rows = rows.iloc[:, :2].to_numpy() if name == "array" else rows
    (old := swarmfit.load(FOLDER / f"{name}.swarmfit")).save(tmp_path / "new.swarmfit")
    for model in (old, swarmfit.load(tmp_path / "new.swarmfit")):
        assert model.predict(rows) == pytest.approx(np.array(expected["mean"]), rel=1e-8)
        # Rows whose history is missing had intervals as narrow as any other.
        intervals, was, first = model.predict_interval(rows), np.array(expected["intervals"]), 4 * (name == "lagged")
        assert intervals[first:] == pytest.approx(was[first:], rel=1e-8)
        assert np.all(np.diff(intervals[:first]) > np.diff(was[:first]))
        assert (model.hyperparameters_, model.notes_) == (expected["hyperparameters"], expected["notes"])


@pytest.mark.parametrize("name", EXPECTED["studies"])
def test_a_study_shows_what_it_did_and_again_once_saved_anew(name):
    expected, old = EXPECTED["studies"][name], unpack_study(FOLDER / f"{name}.swarmfit")
    for saved in (old, unpack_study(pack_study(old))):
        tuning, comparison = saved.results["tuning"], saved.results.get("comparison")
        assert [verdict(each) for each in (contests(comparison) if comparison else [])] == expected["verdicts"]
        assert tuning.answers(
            saved.source, plan(saved.source, saved.study, [key for key in tuning.labels if key in BASELINES])
        )
        assert not comparison or comparison.answers(saved.source, plan_comparison(saved.study))
        assert not tuning.reusable()
        assert list(tuning.by_target) == list(expected["targets"])
        for view, was in zip(tuning.by_target.values(), expected["targets"].values(), strict=True):
            assert (headline(view), view.scores()["rmse"].tolist()) == (was["headline"], was["rmse"])
            assert (view.dataset.train.tolist(), view.dataset.test.tolist()) == (was["train"], was["test"])
            assert view.dataset.encoded.x[:12] == pytest.approx(np.array(was["x"]), abs=1e-12)
            assert sorted(sentences(view.notes())) == sorted(was["notes"])
            for place, (task, run) in enumerate(view.tuned):
                assert tables.choice_table(run.report, task.settings.model).to_numpy().tolist() == was["choices"][place]
                assert tables.found_table(run.report).to_numpy().tolist() == was["found"][place]
                assert tables.gain_table(run.report).to_numpy().tolist() == was["gains"][place]
                if len(run.model.seen) == len(was["train"]):
                    test = run.parts["test"]
                    assert run.model.predict(saved.source.frame)[0].mean[test.rows] == pytest.approx(
                        test.distribution.mean
                    )
        assert b"Predicting" in to_html(tuning, comparison)
        assert to_workbook(tuning, comparison).startswith(b"PK")


def test_a_study_keeps_the_model_that_was_refitted():
    model = unpack_study(FOLDER / "series_study.swarmfit").results["tuning"].model("lssvm")
    predicted, _ = model.predict(swarmfit.read_table(FOLDER / "tank.new.csv").frame)
    assert predicted.mean == pytest.approx(EXPECTED["models"]["lagged"]["mean"], rel=1e-8)


def test_settings_run_with_their_warm_start(capsys):
    assert SettingsFile.read(FOLDER / "study.toml").study.gpr.start["length_scale:rig = B"] == pytest.approx(
        7.5369, abs=1e-4
    )
    app(["run", str(FOLDER / "study.toml"), "--json"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["rmse"] < 1.1 * EXPECTED["settings_rmse"]


def test_the_earliest_files_still_open():
    expected = json.loads((FOLDER / "version_1.json").read_text())
    intervals = swarmfit.load(FOLDER / "model_1.swarmfit").predict_interval(pd.DataFrame(expected["rows"]))
    assert intervals == pytest.approx(np.array(expected["intervals"]), rel=1e-8)
    results = unpack_study(FOLDER / "study_1.swarmfit").results
    assert headline(results["tuning"]) == expected["headline"]
    assert verdict(contests(results["comparison"])[0]) == expected["verdict"]
    assert b"Predicting y" in to_html(results["tuning"], results["comparison"])


def test_the_published_files_of_the_release(shared, tmp_path):
    folder = shared / "released"
    for path in folder.glob("*.expected.csv"):
        name = path.name.partition(".")[0]
        rows = folder / ("log.new.csv" if name in ("forecast", "lagged") else "mixes.new.csv")
        app(
            ["predict", str(folder / f"{name}.swarmfit"), str(rows), "--output", str(tmp_path / "out.csv")],
            standalone_mode=False,
        )
        found, expected = (
            pd.read_csv(each).select_dtypes("number").dropna(axis=1) for each in (tmp_path / "out.csv", path)
        )
        if name == "two_targets":  # the release did not name the second target's columns for it
            found.columns = found.columns.str.replace("% (purity)", "% (new)")
        pd.testing.assert_frame_equal(
            *(each.drop(columns=["Lower 95%", "Upper 95%"]) for each in (found, expected)), rtol=1e-8
        )
        widening = (found["Upper 95%"] - found["Lower 95%"]) / (expected["Upper 95%"] - expected["Lower 95%"])
        assert widening.min() > 1 - 1e-8
        assert name == "lagged" or widening.max() < 1 + 1e-8
    saved = unpack_study(folder / "study.swarmfit")
    assert saved.results["tuning"].answers(saved.source, plan(saved.source, saved.study))
    assert len(contests(saved.results["comparison"])[0].entries) == 3
