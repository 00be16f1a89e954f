"""Random visits. After each step the visitor's choices stand, and what is shown belongs to what is named beside it."""

import io
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from swarmfit.data.examples import reference_problem
from swarmfit.errors import InputError
from swarmfit.formats.model_file import unpack_models
from swarmfit.present.exports import to_excel
from swarmfit.study.planning import plan
from swarmfit.study.saving import pack_study
from swarmfit.study.settings_file import SettingsFile
from tests.dashboard.visit import Visit


def table(rows, seed):
    frame, random = reference_problem(rows, seed), np.random.default_rng(seed)
    frame.insert(0, "batch", [f"b{number}" for number in random.integers(8, size=rows)])
    return frame.assign(z=50 + 4 * frame["x2"] + random.normal(size=rows)).round(3)


OTHER = table(160, 2).rename(columns={"x1": "a", "x2": "b", "x3": "c"}).eval("y = y + 20")
TABLES = {"first.csv": table(160, 0), "longer.csv": table(170, 1), "other.csv": OTHER}


class Visits(RuleBasedStateMachine):
    @initialize()
    def arrive(self):
        self.visit, self.chosen = Visit(), {}
        self.visitor = self.visit.visitor
        self.visitor.study = self.visitor.study.with_both_models(preset="fast")
        self.upload("first.csv")

    @property
    def own(self):
        """What the visitor has chosen for tables with these columns."""
        return self.chosen.setdefault(tuple(self.visitor.source.frame), {"off": set(), "limits": {}})

    @property
    def data(self):
        return self.visitor.study.data

    @rule(name=some.sampled_from(list(TABLES)))
    def upload(self, name):
        self.visit.upload(TABLES[name], name)
        assert self.visitor.source.name == name

    @rule()
    def upload_a_bad_file(self):
        self.visit.upload(b"a,b\n1,2\n3,4,5\n6,7\n", "bad.csv")
        assert self.visit.go("data").error
        assert self.visit.finding == "bad.csv could not be opened."
        self.visitor.forget_refused()

    @rule(place=some.integers(1, 2))
    def switch_an_input(self, place):
        name, pills = (
            self.visitor.source.frame.columns[place],
            self.visit.go("data").button_group(key=self.visit.key("inputs")),
        )
        pills.set_value(sorted(set(self.data.inputs) ^ {name})).run()
        self.own["off"] ^= {name}

    @rule(groups=some.booleans())
    def choose_the_split(self, groups):
        split = {"validation": "groups", "group_by": ("batch",)} if groups else {"validation": "time", "delay": 2}
        self.visitor.study, self.own["split"] = self.visitor.study.with_data(**split), split

    @rule(name=some.sampled_from(["y", "z"]))
    def switch_target(self, name):
        self.visit.go("data").selectbox(key=self.visit.key("target")).select(name).run()
        self.own["target"] = name

    @rule(both=some.booleans())
    def choose_more_targets(self, both):
        self.visitor.add_targets(sorted({"y", "z"} - {self.data.target}) if both else [])

    @rule(value=some.sampled_from([-30.0, -20.0]))
    def set_a_limit(self, value):
        self.visitor.set_limit(self.data.targets[-1], 0, value)
        self.own["limits"][self.data.targets[-1]] = value

    @rule()
    def add_or_drop_a_test_file(self):
        if self.visitor.source.test_rows:
            self.visitor.drop_test_file()
        else:
            rows = table(30, 9).set_axis(self.visitor.source.frame.columns, axis=1)
            self.visitor.open_test_file("test.csv", rows.to_csv(index=False).encode())

    @rule(cancel=some.booleans())
    def run(self, cancel):
        self.visit.go("data").button(key="run").click().run()
        if cancel:
            self.visitor.tuning.cancel()
        self.visit.wait()
        assert cancel or self.visitor.tuning.job.state == "done"

    @rule()
    def save_and_reopen(self):
        before = self.visitor.study
        self.visit.upload(pack_study(self.visitor.saved()), "study.swarmfit")
        assert self.visitor.study == before

    @precondition(lambda self: self.visitor.tuning.results)
    @rule(screen=some.sampled_from(["run", "compare", "uncertainty", "predict"]))
    def look_and_download(self, screen):
        results, study = self.visitor.tuning.results, self.visitor.study
        said = " ".join(warning.value for warning in self.visit.go(screen).warning)
        is_same = results.source.digest == self.visitor.source.digest
        is_same &= all(
            task.data == study.data.for_target(task.target)
            for task, _ in results.tuned
            if task.target in study.data.targets
        )
        assert is_same or "Out of date" in said
        assert results.is_whole == ("Stopped early" not in said)
        self.visit.go("predict" if screen == "predict" else "data")
        assert ("Out of date" in said) == (b"Out of date" in self.visit.downloads["report.html"]())
        if screen == "predict":
            models = unpack_models(self.visit.downloads["model.swarmfit"]()).models
            assert [model.target for model in models] == list(results.by_target)
            assert all(set(model.preparation.needs) <= set(results.source.frame) for model in models)

    @invariant()
    def choices_stand(self):
        assert not self.visit.go("data").error
        assert not self.own["off"] & set(self.data.inputs)
        assert set(self.visitor.source.frame.columns[1:4]) - self.own["off"] <= set(self.data.inputs)
        assert self.data.target == self.own.get("target", self.data.target)
        assert self.own.get("split", {"validation": "random"}).items() <= dict(self.data).items()
        for target in self.data.targets:
            assert self.visitor.study.for_target(target).lssvm.limits[0] == self.own["limits"].get(target)


@pytest.mark.usefixtures("recorded_downloads")
class TestVisits(Visits.TestCase):
    settings = settings(
        max_examples=6,
        stateful_step_count=16,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


@pytest.fixture
def visit(recorded_downloads):
    visit = Visit()
    visit.upload(TABLES["first.csv"], "first.csv")
    visit.visitor.retarget("y")
    return visit


def test_what_was_set_for_one_table_or_target_reaches_no_other(visit):
    visitor = visit.visitor
    visitor.study = visitor.study.with_model("lssvm", select_inputs=1, bounds={"gam": (0, 2), "sig2:x1": (0, 1)})
    visitor.narrow({"lssvm": {"gam": (1, 2)}})
    visitor.add_targets(["z"])
    chosen = visitor.study
    picks = {
        task.target: task.settings.select_inputs for task in plan(visitor.source, chosen) if task.key[1:] == ("lssvm",)
    }
    assert picks == {"y": 1, "z": "pareto"}
    visitor.shown_target = "z"
    assert (visitor.compared.data.target, visitor.compared.comparison.bounds) == ("z", {})
    visitor.open_example("concrete")
    now = visitor.study
    assert (now.lssvm.select_inputs, now.lssvm.bounds, now.comparison.bounds) == ("pareto", {"gam": (0, 2)}, {})
    visit.upload(TABLES["longer.csv"], "longer.csv")
    assert visitor.study == chosen


def test_each_target_keeps_its_question_and_files_hold_every_target(visit):
    visit.visitor.add_targets(["z"])
    visit.visitor.set_limit("z", 1, 90.0)
    visit.run()
    visit.go("predict").number_input(key="requirement").set_value(1.0).run()
    visit.app.selectbox(key="predict_model").select("linear").run()
    app = visit.app.selectbox(key="shown_target").select("z").run()
    assert app.number_input(key="requirement").value is None
    assert visit.visitor.asked("z").method is None
    saved = visit.downloads["model.swarmfit"]()
    y, z = unpack_models(saved).models
    assert (y.baseline, y.settings.limits, z.settings.limits) == ("linear", (None, None), (None, 90))

    other = Visit()
    other.upload(saved, "model.swarmfit")
    assert other.finding == "Give some rows to predict y and z for."
    rows = TABLES["longer.csv"].head(3).drop(columns=["y", "z"])
    other.go("predict").file_uploader(key="new_rows").set_value(
        ("new.csv", rows.to_csv(index=False).encode(), "text/csv")
    ).run()
    predicted = pd.read_csv(io.BytesIO(other.downloads["predictions.csv"]()))
    np.testing.assert_allclose(predicted["Predicted z"], z.predict(rows)[0].mean)
    np.testing.assert_allclose(predicted["Predicted y"], y.predict(rows)[0].mean)
    other.app.file_uploader(key="new_rows").set_value(None).run()
    assert other.finding == "Give some rows to predict y and z for."


def test_a_limit_that_the_table_breaks_is_refused_at_once(visit):
    visit.go("data")
    visit.unfold("split_settings").number_input(key="limit_0").set_value(1.0)
    assert "breaks the limits" in visit.unfold("split_settings").expander[-1].error[0].value
    assert visit.visitor.study.gpr.limits == (None, None)


def test_a_reopened_study_takes_any_sheet_as_its_test_file_which_may_lack_a_column_that_is_off(visit):
    visitor = visit.visitor
    visitor.study = visitor.study.with_data(inputs=["x1", "x2"])
    visit.upload(pack_study(visitor.saved()), "study.swarmfit")
    book = to_excel({"Old": TABLES["first.csv"], "New": table(30, 5)[["x1", "x2", "y"]]})
    with pytest.raises(InputError, match="training row"):
        visitor.open_test_file("book.xlsx", book)
    visit.go("data")
    visit.unfold("split_settings").selectbox(key="test_sheet").select("New")
    visit.unfold("split_settings")
    assert (len(visitor.dataset().test), visitor.origin().test_sheet) == (30, "New")
    assert "160 rows to learn from" in visit.finding
    with pytest.raises(InputError, match="test file has no column 'x3'"):
        visitor.source.dataset(visitor.study.data.changed(inputs=["x1", "x3"]))
    visitor.drop_test_file()
    assert len(visitor.source.frame) == 160


def test_the_settings_of_a_reopened_example_run(tmp_path):
    visit = Visit()
    visit.upload(pack_study(visit.visitor.saved()), "study.swarmfit")
    settings = SettingsFile(table=visit.visitor.origin(), study=visit.visitor.study)
    assert settings.source(tmp_path).digest == visit.visitor.source.digest


def test_back_to_the_preset_resets_the_optimiser_too(visit):
    usual = visit.visitor.study
    visit.visitor.study = usual.with_model("gpr", kernel="rbf").with_optimizer("pso", c1=2.0)
    visit.go("search_space").button(key="reset_gpr").click().run()
    assert visit.visitor.study == usual


def test_a_cancelled_run_says_so_everywhere_and_the_complete_one_can_be_had_back(visit):
    visit.run()
    visitor, complete = visit.visitor, visit.visitor.tuning.results
    visitor.study = visitor.study.with_both_models(preset="classic", population=500, generations=2000)
    visitor.run()
    visitor.copy().tuning.cancel(at_once=True)  # whoever opens the same address only stops watching
    while not visitor.tuning.job.curves:
        assert visitor.tuning.running
        time.sleep(0.05)
    visitor.tuning.cancel()
    visit.wait()
    for screen in ("run", "uncertainty", "predict", "compare"):
        assert "half tuned" in visit.go(screen).warning[0].value
        assert "LSSVM never ran" in visit.app.warning[0].value
        assert screen != "uncertainty" or "are those of a half-tuned model" in visit.finding
    assert not any("recommended" in caption.value for caption in visit.app.caption)
    visit.app.button(key="last_complete").click().run()
    assert visitor.tuning.results is complete


def test_the_verdict_follows_the_margin_and_a_fixed_split_is_not_redrawn(visit):
    visitor = visit.visitor
    comparison = {"optimizers": ["pso", "random"], "repeats": 3, "budget": 30, "redraw_split": True}
    visitor.study = visitor.study.with_comparison(**comparison).with_data(validation="time")
    visitor.compare()
    visit.wait()
    visitor.study = visitor.study.with_comparison(margin=0.4)
    ran = visitor.contest_results.study.comparison
    assert (ran.margin, ran.redraw_split) == (0.4, False)
    assert not visit.go("compare").warning


def test_a_refusal_names_the_control_and_stays_until_the_file_is_read(visit):
    visit.upload(
        b"when,x,y\n01/02/2024,1,2\n03/04/2024,2,3\n02/01/2024,3,5\n04/03/2024,3,4\n01/03/2023,1,1\n05/05/2021,2,2\n"
    )
    assert "“Dates”" in visit.go("data").error[0].value
    visit.app.selectbox(key="read_day_first").select("Day first: 31/12").run()
    assert visit.finding.startswith("Predict y")


def test_the_point_chosen_on_a_front_is_the_model_that_is_used_for_that_target_alone(visit):
    visitor = visit.visitor
    visitor.add_targets(["z"])
    visitor.study = visitor.study.with_model("lssvm", select_inputs="pareto")
    app = visit.run()
    next(pills for pills in app.button_group if pills.key.startswith("tappable_front")).set_value(1).run()
    visit.wait()
    assert visit.go("predict").selectbox(key="predict_model").value == "lssvm"
    assert len(visitor.tuning.results.by_target["y"].model("lssvm").preparation.needs) == 1
    assert visitor.study.for_target("z").lssvm.select_inputs == "pareto"


def test_rows_whose_target_is_a_code_are_neither_counted_nor_charted(visit):
    frame = reference_problem(160)
    visit.upload(frame.assign(y=frame["y"].mask(frame.index < 4, -999)))
    assert "156 rows to learn from" in visit.finding
    assert visit.visitor.source.cleaned(visit.visitor.study.data)["y"].min() > -9


def test_why_a_download_was_refused_is_shown_when_the_page_is_next_drawn(monkeypatch):
    def too_large(saved):
        raise InputError("The file is too large")

    makers = {}
    monkeypatch.setattr("ui.widgets.saving.pack_study", too_large)
    monkeypatch.setattr("streamlit.download_button", lambda label, make, name, **_: makers.update({name: make}))
    visit = Visit()
    with pytest.raises(InputError):
        makers["study.swarmfit"]()
    assert visit.go("data").error[0].value == "The file is too large"
