import json
import re

import numpy as np
import pytest

import swarmfit
from swarmfit import cli
from swarmfit.cli import commands
from swarmfit.data.examples import reference_problem
from swarmfit.present.report.html import to_html
from swarmfit.study.saving import pack_study, unpack_study
from swarmfit.study.settings_file import SettingsFile
from tests.dashboard.visit import APP, Visit
from ui.navigation import SCREENS


@pytest.fixture
def visit():
    return Visit()


@pytest.mark.parametrize("screen", ["run", "compare", "uncertainty", "predict"])
def test_a_screen_opened_too_early_offers_the_run(visit, screen):
    assert visit.go(screen).button(key="run").label == "Run both models"
    assert visit.finding == "There are no results yet."


def test_settings_outlive_a_page_switch(visit):
    visit.go("search_space").selectbox(key="gpr_kernel").select("Matern 3/2").run()
    visit.go("data")
    assert visit.go("search_space").selectbox(key="gpr_kernel").value == "Matern 3/2"
    assert visit.visitor.study.gpr.kernel == "matern32"


def test_a_refused_change_springs_back(visit):
    app = visit.go("search_space")
    app.button_group(key="study_models").set_value([]).run()
    assert "at least one model" in app.error[0].value
    assert app.button_group(key="study_models").value == ["gpr", "lssvm"]


def test_a_bad_file_loses_nothing_and_a_change_marks_results_out_of_date(visit):
    visit.upload(reference_problem(60))
    visit.run()
    headline = visit.finding
    visit.upload(b"a,b\n1,2\n3,4,5\n6,7\n")
    assert "3" in visit.app.error[0].value
    visit.app.button(key="go_back").click().run()
    assert not visit.go("compare").warning
    assert visit.finding == headline

    visit.go("data")
    visit.unfold("split_settings").slider(key=visit.key("test_share")).set_value(0.3).run()
    for screen in ("run", "compare", "uncertainty"):
        assert "Out of date" in visit.go(screen).warning[0].value


def test_a_failed_run_keeps_the_earlier_results(visit):
    visit.upload(reference_problem(60))
    visit.run()
    visit.visitor.study = visit.visitor.study.with_both_models(target_transform="log")
    assert "above zero" in visit.run().error[0].value
    assert "typically within" in visit.finding


@pytest.mark.parametrize(
    "table",
    [
        reference_problem(7),
        reference_problem(40).assign(y=2.5),
        reference_problem(40).assign(y=lambda rows: 1e9 + rows["x1"], x2="same"),
        reference_problem(40).assign(x1=lambda rows: rows["x1"].mask(rows.index % 7 == 0), x3=list("abcd") * 10),
    ],
    ids=["seven rows", "constant target", "huge linear target", "gaps and text"],
)
def test_awkward_tables_show_on_every_screen(visit, table):
    visit.upload(table)
    visit.visitor.retarget("y")
    visit.run()
    assert visit.visitor.tuning.job.state == "done"
    for screen in SCREENS:
        assert not visit.go(screen).error
    for screen, key, tabs in (
        ("run", "details_gpr", ["Inputs", "What was chosen", "Gains"]),
        ("compare", "compare_chart", ["Errors by bin", "Importance of each input"]),
        ("uncertainty", "interval_view", ["Calibration and residuals", "Rows to treat with care", "Residuals by bin"]),
    ):
        visit.go(screen)
        for tab in tabs:
            visit.show_tab(key, tab)
    for by in ("predicted", *((name,) for name in visit.visitor.study.data.inputs)):
        assert not visit.go("uncertainty").selectbox(key="bin_by").set_value(by).run().exception


def test_a_leak_starts_off_and_one_click_overrules_it(visit):
    table = reference_problem(160)
    visit.upload(table.assign(y_predicted=table["y"] + 0.1 * table["x1"]))
    assert visit.visitor.study.data.inputs == ("x1", "x2", "x3")
    visit.app.button(key="remedy_0").click().run()
    assert "y_predicted" in visit.visitor.study.data.inputs


def test_an_ambiguous_file_can_be_corrected_and_a_missing_code_kept(visit):
    rows = "".join(
        f"0{1 + row % 9}/0{1 + row % 7}/2024,{-999 if row % 10 == 0 else row % 13},{row % 5 + 0.5}\n"
        for row in range(60)
    )
    visit.upload(f"day,a,y\n{rows}".encode())
    assert "day" in visit.app.error[0].value
    visit.app.selectbox(key="read_day_first").select("Day first: 31/12").run()
    assert visit.visitor.dataset().cells["a"].isna().sum() == 6
    visit.app.button(key="toggle_codes").click().run()
    assert (visit.visitor.dataset().cells["a"] == -999).sum() == 6


def test_a_comparison_is_extended_narrowed_and_kept_after_a_cancel(visit):
    visit.upload(reference_problem(160))
    visit.visitor.study = visit.visitor.study.with_comparison(optimizers=["pso", "random"], repeats=3, budget=45)
    visit.go("compare").button_group(key="compare_view").set_value("Optimisers").run()

    def compare():
        visit.app.button(key="compare").click().run()
        visit.wait()
        assert not visit.go("compare").exception
        return visit.visitor.comparison.job

    compare()
    assert "PSO" in visit.finding
    for tab in ("The repeats", "Pair by pair", "Methods and citations"):
        visit.show_tab("comparison_chart", tab)
    assert "Kennedy" in visit.app.code[-1].value
    visit.app.number_input(key="comparison_repeats").set_value(4).run()
    assert compare().cached == 6
    visit.show_tab("comparison_chart", "The search itself").button(key="narrow").click()
    visit.show_tab("comparison_chart", "The search itself")
    assert all(each.high - each.low < 4 for each in next(iter(compare().results.runs.values())).searched)

    visit.app.number_input(key="comparison_repeats").set_value(100).run()
    visit.visitor.compare()
    visit.visitor.comparison.job.cancel()
    visit.wait()
    assert "Cancelled" in visit.go("compare").warning[0].value
    assert len(visit.visitor.comparison.results.runs) >= 8


def test_predict_follows_its_controls_with_a_model_that_has_seen_every_row(visit):
    table = reference_problem(160)
    visit.upload(table.assign(y=table["y"].mask(table.index > 156)))
    visit.run()
    app = visit.go("predict")
    for slider in app.slider:
        slider.set_value({"x1": 0.7, "x2": 1.5, "x3": 0.0}[slider.label])
    app.number_input(key="requirement").set_value(1.0).run()
    assert re.search(r"predicted at 2\.[1-5].* at least 1 is over 99%", visit.finding)

    assert any("Fitted on all 157 rows" in caption.value for caption in visit.go("predict").caption)
    for view in ("Map of two inputs", "New rows"):
        app.session_state["predict_view"] = view
        assert not app.run().exception
    assert len(app.dataframe[0].value) == 3


def test_a_saved_study_reopens_on_every_screen_and_its_settings_run_again(visit, tmp_path, monkeypatch, capsys):
    reference_problem(160).to_csv(tmp_path / "table.csv", index=False)
    visit.upload((tmp_path / "table.csv").read_bytes())
    visit.visitor.study = visit.visitor.study.with_both_models(limits=(-9, None)).with_data(split_seed=5)
    visit.run()
    visitor, headline = visit.visitor, visit.finding
    (tmp_path / "study.swarmfit").write_bytes(pack_study(visitor.saved()))

    monkeypatch.setenv("SWARMFIT_STUDY", str(tmp_path / "study.swarmfit"))
    demo = Visit()
    for screen in SCREENS:
        assert not demo.go(screen).warning
    demo.go("compare")
    assert (demo.finding, demo.visitor.tuning.job) == (headline, None)

    (tmp_path / "study.toml").write_bytes(SettingsFile(table=visitor.origin(), study=visitor.study).to_toml())
    commands.run(tmp_path / "study.toml", None, None, None, None, 1, as_json=True)
    again = json.loads(capsys.readouterr().out)["models"]
    assert {task.method: run.parts["test"].scores for task, run in visitor.tuning.results.finished} == again


def test_a_shared_server_refuses_long_work_and_large_files(visit, monkeypatch):
    monkeypatch.setenv("SWARMFIT_SHARED", "1")
    monkeypatch.setenv("SWARMFIT_MAX_MEGABYTES", "0.001")
    visit.upload(reference_problem(160))
    assert "takes files of up to" in visit.app.error[0].value
    visit.app.button(key="go_back").click().run()
    visit.visitor.study = visit.visitor.study.with_both_models(preset="classic", population=500, generations=2000)
    assert "this server allows 10 min" in visit.go("data").button(key="run").click().run().error[0].value


def test_several_targets_a_joint_model_a_race_and_a_front_show_on_every_screen(visit):
    table = reference_problem(160)
    visit.upload(table.assign(z=(table["x1"] * table["y"]).mask(table.index % 20 == 0)))
    visit.app.multiselect(key=visit.key("other_targets")).select("y").run()
    visit.go("search_space").toggle(key="gpr_joint").set_value(True).run()
    visit.unfold("lssvm_form").selectbox(key="lssvm_select_inputs").select("Trade error against number").run()
    visit.app.selectbox(key="gpr_kernel").select("Race: try each, keep the best").run()
    assert any("Learned correlation" in text.value for text in visit.run().markdown)
    results = visit.visitor.tuning.results
    tests = [set(view.dataset.test) for view in results.by_target.values()]
    assert tests[0] <= tests[1]
    for target in ("z", "y"):
        visit.go("run").selectbox(key="shown_target").select(target).run()
        for screen in ("run", "compare", "uncertainty", "predict"):
            assert not visit.go(screen).error
        assert visit.finding.startswith(f"{target} is predicted")
    assert b"Joint GPR" in to_html(unpack_study(pack_study(visit.visitor.saved())).results["tuning"])


def test_a_longer_table_offers_a_warm_start(visit):
    visit.upload(reference_problem(176).head(160))
    visit.run()
    visit.upload(reference_problem(176))
    visit.go("search_space").toggle(key="gpr_start").set_value(True).run()
    assert "earlier optimum" in visit.run().info[0].value


def test_folded_settings_open_and_take_effect(visit):
    visit.go("search_space")
    visit.unfold("gpr_search").number_input(key="gpr_population").set_value(12).run()
    visit.unfold("lssvm_scoring").selectbox(key="lssvm_folds").select("Leave one out").run()
    visit.unfold("optimizers").number_input(key="all_pso_c1").set_value(2.0).run()
    study = visit.visitor.study
    assert (study.gpr.population, study.lssvm.folds, study.optimizer_settings) == (12, "loo", {"pso": {"c1": 2.0}})


def test_a_wide_table_lists_the_columns_left_out(visit):
    table = reference_problem(160)
    visit.upload(table.assign(**{f"w{j}": table["x1"].sample(frac=1, random_state=j).to_numpy() for j in range(20)}))
    visit.visitor.retarget("y")
    visit.go("data").multiselect(key=visit.key("left_out")).select("w3").run()
    assert set(visit.visitor.source.frame) - set(visit.visitor.study.data.inputs) == {"y", "w3"}


def test_the_series_example_is_tested_on_later_rows(visit):
    visit.app.selectbox(key="example").select("co2").run()
    assert "time order" in visit.run().info[0].value
    assert re.match(r"On 72 later rows, .* within [012]\.\d+ ppm", visit.finding)


def test_a_stand_in_date_of_year_9999_breaks_no_screen(visit):
    due = ["9999-12-31" if row % 7 == 0 else f"2024-0{1 + row * row % 9}-{10 + row % 11}" for row in range(160)]
    visit.upload(reference_problem(160).assign(due=due))
    assert "due" in visit.visitor.study.data.inputs
    visit.run()
    for screen in SCREENS:
        assert not visit.go(screen).error


def test_back_to_the_preset_undoes_a_change(visit):
    visit.go("search_space").selectbox(key="gpr_kernel").select("Matern 3/2").run()
    assert not visit.app.button(key="reset_gpr").click().run().exception
    assert visit.visitor.study.gpr.kernel is None


def test_a_table_is_pasted_and_new_rows_are_pasted_or_uploaded(visit):
    visit.app.text_area(key="pasted_table").set_value(reference_problem(155).to_csv(sep="\t", index=False))
    visit.app.button(key="use_table").click().run()
    assert visit.finding.startswith("Predict y from 3 inputs")
    visit.run()
    visit.go("predict")

    def predicted():
        return visit.show_tab("predict_view", "New rows").dataframe[0].value["Predicted y"].tolist()

    visit.show_tab("predict_view", "New rows").text_area(key="pasted_new").set_value("x3\tx2\tx1\n0\t1,5\t0,7\n1\t0\t0")
    visit.app.button(key="use_new").click()
    assert predicted() == pytest.approx([np.sin(1.4) + 0.6 * 1.5**2, 0.3], abs=0.3)
    visit.app.file_uploader(key="new_rows").set_value(("new.csv", b"x1,x2,x3\n-0.7,0,-1\n", "text/csv"))
    assert predicted() == pytest.approx([-np.sin(1.4) - 0.3], abs=0.3)


def test_the_three_doors_give_the_same_predictions(visit, tmp_path):
    """A year column, a late target, a category and gaps: each door prepared these in its own way once."""
    table = reference_problem(200).round(3).assign(site=np.random.default_rng(0).choice(["a", "b", "c"], 200))
    table = table.assign(
        year=1800 + table.index, y=table["y"] + table.index / 100, x3=table["x3"].mask(table.index == 9)
    )
    table = table[["year", "x1", "x2", "x3", "site", "y"]]
    old, new = table[:160], table[160:]
    old.to_csv(tmp_path / "old.csv", index=False)

    def command(*options):
        arguments = ["fit", tmp_path / "old.csv", "--target", "y", "--preset", "fast", "--delay", 2, *options]
        cli.app([*map(str, arguments), "--save", str(tmp_path / "model.swarmfit")], standalone_mode=False)
        return swarmfit.load(tmp_path / "model.swarmfit").predict_interval(new)

    def library(rows):
        return swarmfit.PSOGPR("fast", delay=2).fit(rows.drop(columns="y"), rows["y"]).predict_interval(new)

    visit.upload(old)
    visit.visitor.study = visit.visitor.study.with_data(delay=2)
    visit.run()
    results = visit.visitor.tuning.results
    saved, whole = command(), library(old)
    with pytest.warns(UserWarning, match="older than usual"):  # these never had the test rows, just before the new ones
        scored, trained = command("--no-refit"), library(old[: results.dataset.train[-1] + 1])
    assert np.array_equal(results.model("gpr").predict(new)[0].interval(), saved)
    assert np.array_equal(scored, trained)
    # The library has no test rows to take in, so it reaches much the same optimum by a search of its own.
    assert np.abs(saved.mean(axis=1) - whole.mean(axis=1)).mean() < 0.1 * np.diff(whole).mean()


def test_a_baseline_that_wins_is_the_one_offered(visit):
    steps = reference_problem(200).assign(y=lambda rows: 1.0 * (rows["x1"] > 0) + (rows["x2"] > 0) + (rows["x3"] > 0))
    visit.upload(steps.assign(y=steps["y"] + np.random.default_rng(0).normal(0, 0.01, 200)))
    visit.run()
    assert visit.go("predict").selectbox(key="predict_model").value == "boosting"
    assert visit.finding.startswith("y is predicted at")


@pytest.mark.parametrize("name", ["series_study", "two_target_study", "small_study"])
def test_a_study_of_version_1_shows_on_every_screen(visit, name):
    visit.upload((APP.parent / f"tests/saving/version_1/{name}.swarmfit").read_bytes(), "study.swarmfit")
    for screen in SCREENS:
        assert not visit.go(screen).error
    visit.go("predict")
    assert "is predicted at" in visit.finding


def test_the_target_is_a_guess_until_it_is_confirmed(visit):
    assert not visit.visitor.memory.target_is_a_guess
    visit.upload(reference_problem(160))
    assert "confirm_target" not in [
        button.key for button in visit.app.button(key="confirm_target").click().run().button
    ]


def test_how_blanks_are_read_can_be_overruled(visit):
    table = reference_problem(160).assign(fibre=np.random.default_rng(0).uniform(0, 2, 160) * (np.arange(160) % 3 > 0))
    visit.upload(table.assign(y=table["y"] + 3 * table["fibre"], fibre=table["fibre"].replace(0, np.nan)))
    visit.visitor.retarget("y")
    box = visit.unfold("split_settings").multiselect(key=visit.key("blank_is_zero"))
    assert box.value == ["fibre"]
    box.unselect("fibre").run()
    assert visit.visitor.dataset().preparation.zeros == ()


def test_the_time_column_or_a_group_column_can_become_the_target(visit):
    visit.upload(reference_problem(160).assign(batch=np.arange(160) // 8))
    for changes in ({"validation": "time", "time_column": "x1"}, {"validation": "groups", "group_by": ["x2"]}):
        visit.visitor.study = visit.visitor.study.with_data(**changes)
        visit.go("data").selectbox(key=visit.key("target")).select(changes.get("time_column", "x2")).run()
        assert not visit.app.exception
        assert not visit.app.error
