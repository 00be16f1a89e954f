import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmfit
from swarmfit.data.examples import reference_problem
from swarmfit.errors import InputError
from swarmfit.formats import container
from swarmfit.formats.model_file import unpack_models
from swarmfit.jobs.tracker import Tracker
from swarmfit.present.findings import headline
from swarmfit.present.report.html import to_html
from swarmfit.present.report.workbook import to_workbook
from swarmfit.present.verdict import verdict
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.execute import execute
from swarmfit.study.planning import plan, plan_comparison
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.study_file import Saved, pack_study, unpack_study

FIXTURES = Path(__file__).parent / "version_1"
NASTY = "=1+1 <b>x</b> </script>$x$ %{y}"
TABLE = reference_problem(160).assign(
    site=pd.Series(["北", "b", None, "=2+2"] * 40, dtype="str"),
    day=pd.Timestamp("2024-01-01").as_unit("us") + pd.to_timedelta(np.arange(160) * 37 % 11, unit="D"),
    runs=np.arange(160) % 5,
    rig=1,
)
X, Y = TABLE.drop(columns="y"), np.exp(TABLE["y"] / 2)


@pytest.fixture(scope="module")
def model():
    return swarmfit.PSOGPR(limits=(0, None)).fit(X, Y)


@pytest.fixture(scope="module")
def content(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model.swarmfit"
    model.save(path)
    return path.read_bytes()


def carry_out(source, study, tasks):
    tracker = Tracker(source, study, tasks, 1)
    execute(source, tasks, 1, tracker.hear)
    return tracker.results


@pytest.fixture(scope="module")
def saved():
    source = Source("<i>table</i>.csv", TABLE.rename(columns={"y": NASTY}), ("A <u>note</u>.",))
    study = Study(data=suggest(source, NASTY)).with_both_models(preset="fast").with_comparison(repeats=3, budget=30)
    tasks = {"tuning": plan(source, study, ["mean", "linear"]), "comparison": plan_comparison(study)}
    return Saved(source, study, {kind: carry_out(source, study, each) for kind, each in tasks.items()})


@pytest.mark.filterwarnings("ignore:'site' is empty")
def test_a_model_predicts_identically_in_a_new_process_with_columns_in_any_order(model, tmp_path):
    model.save(tmp_path / "model.swarmfit")
    TABLE[TABLE.columns[::-1]].to_parquet(tmp_path / "rows.parquet")
    script = (
        "import numpy, pandas, swarmfit; numpy.save('out', "
        "swarmfit.load('model.swarmfit').predict_interval(pandas.read_parquet('rows.parquet')))"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], cwd=tmp_path, check=True)
    assert np.array_equal(np.load(tmp_path / "out.npy"), model.predict_interval(X))
    assert swarmfit.load(tmp_path / "model.swarmfit").get_params()["limits"] == (0, None)


def test_a_study_reopens_whole(saved):
    again = unpack_study(pack_study(saved))
    pd.testing.assert_frame_equal(again.source.frame, saved.source.frame)
    assert (again.study, again.source.checks) == (saved.study, saved.source.checks)
    before, after = saved.results["tuning"], again.results["tuning"]
    assert after.answers(saved.source, before.tasks)
    pd.testing.assert_frame_equal(after.scores(), before.scores(), check_exact=True)
    assert after.notes() == before.notes()
    pd.testing.assert_frame_equal(
        *(contests(each.results["comparison"])[0].runs for each in (saved, again)), check_exact=True
    )


def test_version_1_files_still_open():
    expected = json.loads((FIXTURES / "version_1.json").read_text())
    rows = pd.DataFrame(expected["rows"])
    assert swarmfit.load(FIXTURES / "model_1.swarmfit").predict_interval(rows) == pytest.approx(
        np.array(expected["intervals"]), rel=1e-8
    )
    results = unpack_study(FIXTURES / "study_1.swarmfit").results
    assert headline(results["tuning"]) == expected["headline"]
    assert verdict(contests(results["comparison"])[0]) == expected["verdict"]
    assert b"Predicting y" in to_html(results["tuning"], results["comparison"])


def rewritten(content, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return buffer.getvalue()


@given(st.data())
def test_a_damaged_file_is_refused_or_is_still_the_same_model(content, data):
    place = data.draw(st.integers(0, len(content) - 1))
    for damaged in (content[:place], content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :]):
        try:
            (opened,) = unpack_models(damaged).models
        except InputError:
            continue
        assert pickle.dumps(opened) == pickle.dumps(unpack_models(content).models[0])


def test_a_pickled_array_is_never_unpickled(content, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    trap = io.BytesIO()
    np.save(trap, np.array([Trap()]))
    with pytest.raises(InputError, match="damaged"):
        unpack_models(rewritten(content, lambda name, old: trap.getvalue() if name.endswith(".npy") else old))
    assert not (tmp_path / "sprung").exists()


def test_newer_oversized_mismatched_and_wrong_kinds_of_file_are_named(content, saved, monkeypatch):
    with pytest.raises(InputError, match="newer Swarmfit"):
        unpack_models(rewritten(content, lambda _, old: old.replace(b'"version": 1', b'"version": 2')))
    with pytest.raises(InputError, match="do not fit together"):
        unpack_models(rewritten(content, lambda _, old: old.replace(b'"matern52"', b'"other"')))
    with pytest.raises(InputError, match="holds a study"):
        unpack_models(pack_study(saved))
    monkeypatch.setattr(container, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        unpack_models(content)


def test_a_study_whose_labels_hold_markup_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        unpack_study(
            rewritten(pack_study(saved), lambda _, old: old.replace(b'"label": "PSO-GPR"', b'"label": "![x](/leak)"'))
        )


def test_a_failed_write_leaves_the_old_file(model, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model.swarmfit").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        model.save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_the_report_and_the_workbook_hold_the_findings_and_keep_text_as_text(saved):
    results, comparison = saved.results.values()
    page = to_html(results, comparison).decode().partition("<body>")[2]
    for words in (
        "typically within",
        "is constant",
        "A &lt;u&gt;note",
        "Optimisers compared on LS-SVM",
        "split_seed = 42",
        "scikit-learn 1",
    ):
        assert words in page
    assert not any(tag in page for tag in ("<b>x", "</script>$", "<i>table", "<u>", 'src="http'))

    sheets = pd.read_excel(io.BytesIO(to_workbook(results, comparison)), sheet_name=None, engine="calamine")
    assert len(sheets["Predictions"]) == 160
    assert NASTY in sheets["Predictions"]
    assert "=2+2" in set(sheets["Predictions"]["site"])
