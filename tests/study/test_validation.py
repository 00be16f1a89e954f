import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from swarmfit import BSALSSVM, PSOGPR, read_table
from swarmfit.data.examples import reference_problem
from swarmfit.jobs.tracker import Tracker
from swarmfit.present.findings import behind_the_headline, headline
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.planning import plan
from swarmfit.study.running import execute
from swarmfit.study.runs import FoldRun
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import FoldTask
from swarmfit.tuning.baselines import PLAIN
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.screening import screen

TABLE = reference_problem(160).assign(site=np.resize(["a", "b", "c"], 160), batch=np.arange(160) // 8)
TABLE.loc[::9, "x3"] = np.nan
SCHEMES = {
    "random": {},
    "groups": {"validation": "groups", "group_by": ["batch"]},
    "time": {"validation": "time", "delay": 3, "history": 2},
    "test file": {},
}


def study_of(source, preset="fast", **changes):
    return Study(data=suggest(source, changes.pop("target", None)).changed(**changes)).with_both_models(preset=preset)


def run(source, study):
    tracker = Tracker(source, study, plan(source, study, ["mean", "linear", "last"]), 1)
    execute(source, tracker.missing, -1, tracker.hear)
    return tracker.results


@pytest.mark.parametrize("scheme", SCHEMES)
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6))
def test_changing_test_rows_changes_nothing_in_the_scored_model(scheme, seed):
    source = Source("table", TABLE, test_rows=30 * (scheme == "test file"))
    study = study_of(source, target="y", inputs=["x1", "x2", "x3", "site"], **SCHEMES[scheme])
    test, random, changed = source.dataset(study.data).test, np.random.default_rng(seed), TABLE.copy()
    rows = random.choice(test, random.integers(1, len(test)), replace=False)
    changed.loc[rows, ["x1", "x2", "x3", "y"]] = random.normal(size=(len(rows), 4)) * 10.0 ** random.integers(7)
    changed.loc[rows[0], ["site", "x2"]] = "unheard of", np.nan

    before, after = run(source, study), run(Source("changed", changed, test_rows=source.test_rows), study)
    assert before.dataset.preparation == after.dataset.preparation
    assert before.best()[0].key == after.best()[0].key
    for (_, one), (_, other) in zip(before.finished, after.finished, strict=True):
        assert one.parts["test"].scores != other.parts["test"].scores
        for part in ("training", "validation"):
            assert np.array_equal(one.parts[part].distribution.interval(), other.parts[part].distribution.interval())


def test_groups_govern_the_split_and_the_folds():
    dataset = Source("table", TABLE).dataset(study_of(Source("table", TABLE), target="y", **SCHEMES["groups"]).data)
    batches = TABLE["batch"].to_numpy()
    assert not set(batches[dataset.train]) & set(batches[dataset.test])
    for rows, held in screen(pose([Request(dataset, PLAIN)]), "exact").folds:
        assert not set(batches[dataset.train[rows]]) & set(batches[dataset.train[held]])


def test_identical_inputs_stay_on_one_side():
    source = Source("twice", pd.concat([TABLE, TABLE.assign(y=-TABLE["y"])], ignore_index=True))
    dataset = source.dataset(study_of(source, target="y", validation="random").data)
    assert not set(dataset.train % 160) & set(dataset.test % 160)


def test_newest_first_rows_are_sorted_and_lags_read_only_what_is_known():
    frame = pd.DataFrame(
        {"date": pd.date_range("2020-01-01", periods=200), "u": np.arange(200.0) % 7, "y": np.arange(200.0) ** 1.5}
    )
    source = Source("series", frame[::-1].reset_index(drop=True))
    results = run(source, study_of(source, delay=4))
    dataset, test = results.dataset, results.finished[-1][1].parts["test"]
    assert source.frame["date"][dataset.train].max() + pd.Timedelta(days=4) == source.frame["date"][dataset.test].min()
    assert min(column.back for column in dataset.preparation.columns if column.source == "y") == 4
    assert test.distribution.mean == pytest.approx((199 - test.rows - 4) ** 1.5)
    assert "later rows" in headline(results)


def test_a_small_table_headlines_repeated_cross_validation():
    source = Source("small", reference_problem(60))
    results = run(source, study_of(source).changed(models=["gpr"]))
    assert headline(results).startswith("In repeated cross-validation")
    folds = [(task, run) for task, run in results.done(FoldTask, FoldRun) if not task.model.baseline]
    assert np.bincount(np.concatenate([run.test.rows for _, run in folds])).tolist() == [3] * 60
    assert results.cross_validation.query("model == 'gpr'")["rmse"].nunique() == 3


def test_trend_and_season_are_carried_forward():
    months = np.arange(300)
    y = 0.0004 * months**2 + 3 * np.sin(2 * np.pi * months / 17.3) + np.random.default_rng(0).normal(0, 0.3, 300)
    source = Source("series", pd.DataFrame({"time": 100 + months, "y": y}))
    results = run(source, study_of(source, "accurate"))
    assert all(run.parts["test"].scores["rmse"] < 0.6 for _, run in results.tuned)
    assert any("repeats every 17.3" in note or "repeats every 17.29" in note for note in map(str, results.notes()))


def test_intervals_that_do_not_hold_far_ahead_are_widened():
    steps = np.random.default_rng(1).normal(size=(2, 400))
    frame = pd.DataFrame({"u": steps[0], "y": steps[0] + 0.1 * steps[1] + 2e-7 * np.arange(400.0) ** 3})
    source = Source("drift", frame)
    assert any("widened" in str(note) for note in run(source, study_of(source, validation="time")).notes())


@pytest.mark.parametrize(
    ("name", "changes", "reached"),
    [
        ("mauna_loa_co2", {}, lambda scores: scores["rmse"] < 3),
        ("debutanizer", {"delay": 8}, lambda scores: scores["r2"] > 0.93),
    ],
)
def test_published_series(shared, name, changes, reached):
    source = Source.of(name, read_table(shared / "data" / f"{name}.csv"))
    results = run(source, study_of(source, **changes).changed(models=["gpr"]))
    assert reached(results.tuned[0][1].parts["test"].scores)


def test_a_kind_split_is_pointed_out():
    noisy, quiet = (reference_problem(rows, seed) for rows, seed in ((200, 1), (50, 2)))
    noisy["y"] += np.random.default_rng(0).normal(0, 0.8, 200)
    for tables, is_said in (((noisy, quiet), True), ((quiet, noisy), False)):
        source = Source("two files", pd.concat(tables, ignore_index=True), test_rows=len(tables[1]))
        assert ("kinder than most" in behind_the_headline(run(source, study_of(source)))) == is_said


def test_a_late_target_and_the_inputs_past_predict_a_slow_process():
    feed, noise = np.random.default_rng(0).normal(size=(2, 400))
    level = lfilter([0, 0.3], [1, -0.9], feed) + 0.02 * noise
    source = Source("log", pd.DataFrame({"feed": feed, "level": level}))
    blind, lagged = (
        run(source, study_of(source, validation="time", delay=delay).changed(models=["gpr"])).tuned[0][1].parts["test"]
        for delay in (None, 2)
    )
    assert blind.scores["r2"] < 0.3 < 0.98 < lagged.scores["r2"]


def specimens(mixes, seed):
    random = np.random.default_rng(seed)
    mix, own = np.repeat(random.uniform(size=(mixes, 3)), 6, axis=0), np.repeat(random.normal(0, 2, mixes), 6)
    age = np.tile([2.0, 4, 7, 14, 28, 60], mixes)
    y = 30 * mix[:, 0] - 12 * mix[:, 1] + 4 * np.log(age) + own + random.normal(0, 0.3, len(age))
    return pd.DataFrame(mix, columns=list("abc")).assign(age=age, y=y)


def test_specimens_of_few_mixes_are_scored_and_calibrated_as_new_and_as_known():
    new, held = specimens(200, 99), []
    for seed in range(4):
        source = Source("mixes", specimens(16, seed))
        results = run(source, study_of(source))
        assert results.study.data.group_by == ("a", "b", "c")
        assert re.search("on new groups.* already measured", headline(results))
        for task, scored in results.tuned:
            predict = results.model(task.method).predict
            assert scored.other_kind.scores["rmse"] < 0.7 * results.repeated_scores(task.method)["rmse"].mean()
            known, unknown = (np.diff(predict(rows)[0].interval()).mean() for rows in (source.frame, new))
            assert known < 0.4 * unknown
            held.append(new["y"].between(*predict(new)[0].interval().T).mean())
    assert np.mean(held) > 0.92


@pytest.mark.parametrize("kind", [PSOGPR, BSALSSVM])
def test_an_estimator_finds_the_mixes_without_being_told(kind):
    new, tables = specimens(200, 99), [specimens(12, seed) for seed in range(4)]
    models = [kind().fit(table.drop(columns="y"), table["y"]) for table in tables]
    assert np.mean([new["y"].between(*model.predict_interval(new).T).mean() for model in models]) > 0.9
