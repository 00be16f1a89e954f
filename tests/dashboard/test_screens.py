import time
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from swarmfit.data.examples import reference_problem
from ui.navigation import SCREENS

APP = Path(__file__).resolve().parents[2] / "app.py"


class Visit:
    def __init__(self):
        self.app = AppTest.from_file(str(APP), default_timeout=120).run()
        self.go("data")

    @property
    def visitor(self):
        return self.app.session_state["visitor"]

    @property
    def finding(self):
        return self.app.header[0].value.replace("\\", "").replace("\u2060", "")

    def go(self, screen):
        self.app.switch_page(f"pages/{screen}.py").run()
        assert not self.app.exception
        return self.app

    def upload(self, table, name="table.csv"):
        content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        self.go("data").file_uploader(key="upload").set_value((name, content, "text/csv")).run()
        assert not self.app.exception

    def wait(self):
        while self.visitor.tuning.running or self.visitor.comparison.running:
            time.sleep(0.05)

    def run(self, preset="fast"):
        self.visitor.study = self.visitor.study.with_both_models(preset=preset)
        self.go("data").button(key="run").click().run()
        self.wait()
        return self.go("run")


@pytest.fixture
def visit():
    return Visit()


@pytest.mark.parametrize("screen", ["run", "compare", "uncertainty"])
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
    assert not visit.go("compare").warning
    assert visit.finding == headline

    visit.go("data").slider(key="data_test_share").set_value(0.3).run()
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
    visit.run()
    assert visit.visitor.tuning.job.state == "done"
    for screen in SCREENS:
        assert not visit.go(screen).error
    for by in ("predicted", ("x1",), ("x3",)):
        assert not visit.go("uncertainty").selectbox(key="bin_by").set_value(by).run().exception
