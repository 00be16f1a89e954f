import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
from functools import partial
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
from swarmfit.notes import note, sentences
from swarmfit.present.report.html import to_html
from swarmfit.present.report.workbook import to_workbook
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.running import execute
from swarmfit.study.saving import Saved, pack_study, unpack_study
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.tuning.baselines import BASELINES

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
    source = Source("<i>table</i>.csv", TABLE.rename(columns={"y": NASTY}), (note("text", text="A <u>note</u>."),))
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
    assert sentences(after.notes()) == sentences(before.notes())
    pd.testing.assert_frame_equal(
        *(contests(each.results["comparison"])[0].runs for each in (saved, again)), check_exact=True
    )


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
        unpack_models(rewritten(content, lambda _, old: old.replace(b'"version": 2', b'"version": 3')))
    with pytest.raises(InputError, match="do not fit together"):
        unpack_models(rewritten(content, lambda _, old: old.replace(b'"matern52"', b'"other"')))
    with pytest.raises(InputError, match="holds a study"):
        unpack_models(pack_study(saved))
    monkeypatch.setattr(container, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        unpack_models(content)


def test_a_study_whose_ids_hold_markup_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        unpack_study(
            rewritten(pack_study(saved), lambda _, old: old.replace(b'"method": "gpr"', b'"method": "![x](/leak)"'))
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


def test_loading_restores_every_parameter(tmp_path):
    given = {"validation": "time", "gap": 2, "categories": ["runs"], "random_state": 7, "delay": 1, "history": 2}
    model = swarmfit.BSALSSVM("fast", kernel="matern32", bounds={"gam": (0, 4)}, n_jobs=1, **given).fit(X, Y)
    model.save(tmp_path / "model.swarmfit")
    assert swarmfit.load(tmp_path / "model.swarmfit").get_params() == model.get_params()


def test_a_reopened_study_keeps_its_split_and_encoding_whatever_would_be_drawn_now(saved, monkeypatch):
    content, before = pack_study(saved), saved.results["tuning"].dataset
    monkeypatch.setattr("swarmfit.study.source.prepare", lambda *_: pytest.fail("the split was drawn again"))
    after = unpack_study(content).results["tuning"].dataset
    assert (after.test.tolist(), after.train.tolist()) == (before.test.tolist(), before.train.tolist())
    assert np.array_equal(after.x, before.x)


def test_a_file_holds_no_label_and_no_sentence(saved, monkeypatch):
    content = pack_study(saved)
    text = zipfile.ZipFile(io.BytesIO(content)).read("swarmfit.json").decode()
    assert not any(words in text for words in ("PSO-GPR", "Straight line", "length scale", "is constant", "RMSE"))
    monkeypatch.setitem(BASELINES, "linear", BASELINES["linear"]._replace(label="Régression (linéaire)"))
    assert unpack_study(content).results["tuning"].labels["linear"] == "Régression (linéaire)"


def edited(content, edit, **arrays):
    """The file after a change to its content, with more arrays."""
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("swarmfit.json"))
    edit(manifest["content"])
    buffer = io.BytesIO(rewritten(content, lambda name, old: json.dumps(manifest) if name.endswith("json") else old))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            with archive.open(name, "w") as file:
                np.save(file, array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("rows", "members", "form"),
    [(100_000, 1, {}), (12_000, 20, {}), (100, 5000, {}), (100, 1, {"inputs": 10**10}), (100, 1, {"tasks": 10**5})],
)
def test_a_model_edited_to_exhaust_memory_is_refused(model, content, rows, members, form):
    def edit(file, members=members, form=form):
        response = file["models"][0]["predictor"]["response"]
        response["rows"] = {"x": "x", "y": "y", "weights": "y"}
        response["members"] = [response["members"][0] | {"form": response["members"][0]["form"] | form}] * members

    inputs = model.models_[0].predictor.known.shape[1]
    assert unpack_models(edited(content, partial(edit, members=1, form={}), x=np.ones((100, inputs)), y=np.ones(100)))
    with pytest.raises(InputError, match="damaged"):
        unpack_models(edited(content, edit, x=np.ones((rows, inputs)), y=np.ones(rows)))


@pytest.mark.parametrize(
    "columns",
    [
        [{"name": f"c{j}", "integers": "many"} for j in range(5000)],
        [{"name": "a", "codes": "many", "texts": ["a" * 10**6]}],
    ],
    ids=["one array many times", "one text many times"],
)
def test_a_study_edited_to_exhaust_memory_is_refused(saved, columns):
    with pytest.raises(InputError, match=r"damaged|too large"):
        unpack_study(
            edited(pack_study(saved), lambda file: file["tables"][0].update(columns=columns), many=np.zeros(10**6, int))
        )


def test_a_model_too_large_for_this_machine_says_so(content, monkeypatch):
    monkeypatch.setattr("swarmfit.fitted.blend.SMALL_BYTES", 0)
    monkeypatch.setattr("swarmfit.fitted.blend.memory_at_hand", lambda: 1000)
    with pytest.raises(InputError, match="GB of memory"):
        unpack_models(content).models[0].predict(X)
