"""The Design screen, and what it shares with Predict, the report and saved files."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from swarmfit.cli import commands
from swarmfit.formats.model_file import unpack_models
from swarmfit.study.saving import unpack_study
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.goal_file import goal_to_toml
from swarmfit.use.design.recipes import best_recipes
from tests.dashboard.visit import Visit
from tests.design.problems import INPUTS, PRICES, strength, table
from ui.state.first_plan import FirstPlan
from ui.widgets.controls import key_of

pytestmark = pytest.mark.usefixtures("recorded_downloads")
STRENGTH = f"aim_{key_of('strength')}"


@pytest.fixture
def visit():
    visit = Visit()
    visit.upload(table(160)[[*INPUTS, "flow", "strength"]].round(3))
    visit.visitor.add_targets(["flow"])
    visit.visitor.study = visit.visitor.study.changed(models=["gpr"])
    visit.run()
    return visit


def give(visit, box, name, content):
    next(each for each in visit.app.file_uploader if each.key.startswith(box)).set_value(
        (name, content, "text/csv")
    ).run()
    assert not visit.app.exception


def downloaded(name):
    return pd.read_csv(io.BytesIO(Visit.downloads[name]()))


def test_a_goal_leads_to_recipes_the_profiler_the_report_and_saved_files(visit, tmp_path):
    assert b"best recipe" not in Visit.downloads["report.html"]().partition(b"<body>")[2]
    app = visit.go("design")
    assert re.search(r"best recipe has strength predicted at 3\d", visit.finding)
    give(visit, "goal_file", "goal.toml", goal_to_toml(Goal.checked({"fixed": {"sand": 1}})))
    assert "sand" in app.error[0].value
    goal = Goal.checked({"minimize": PRICES, "require": {"flow": (5, 15)}})
    give(visit, "goal_file", "goal.toml", goal_to_toml(goal))
    app.number_input(key=f"{STRENGTH}_range").set_value(99.0).run()
    assert "What binds is 'strength'" in visit.finding
    app.number_input(key=f"{STRENGTH}_range").set_value(22.0).run()
    goal, recipes, headline = (
        goal.with_entry("require", "strength", (22, None)),
        downloaded("recipes.csv"),
        visit.finding,
    )

    app.button_group[0].set_value(1).run().button(key="to_profiler").click().run()
    visit.go("predict")
    assert re.search(r"chance of meeting every requirement is (over )?9\d%", visit.finding)
    assert visit.visitor.what_if == recipes[INPUTS].iloc[1].to_dict()
    assert len(visit.app.get("plotly_chart")) == 2 * len(INPUTS)
    theirs = best_recipes(unpack_models(Visit.downloads["model.swarmfit"]()).models, goal).table
    assert theirs["Cost"].to_numpy() == pytest.approx(recipes["Cost"].to_numpy())

    assert re.search(r'class="finding">(.*?)<', Visit.downloads["report.html"]().decode())[1] == headline
    assert unpack_study(Visit.downloads["study.swarmfit"]()).goal == goal
    (tmp_path / "study.toml").write_bytes(Visit.downloads["study.toml"]())
    (tmp_path / "table.csv").write_bytes(visit.visitor.upload.content)
    commands.run(tmp_path / "study.toml", None, None, tmp_path / "report.html", None, 1, False)
    assert headline in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_filled_run_sheet_continues_the_study(visit):
    visit.go("design")
    visit.visitor.designing.shows_runs = True
    app = visit.show_tab("design_view", "Next experiments")
    sheet = downloaded("run_sheet.csv")
    give(visit, "filled_sheet", "sheet.csv", sheet.to_csv(index=False).encode())
    assert "Fill it in first" in app.error[0].value

    filled = sheet.assign(strength=strength(sheet).where(sheet.index < 3)).to_csv(index=False).encode()
    give(visit, "filled_sheet", "sheet.csv", filled)
    visit.wait()
    assert not visit.go("design").warning
    visitor = visit.visitor
    assert len(visitor.tuning.results.by_target["strength"].model("gpr").seen) == len(visitor.source.frame) == 163
    assert list(visitor.designing.goal.pending) == sheet[INPUTS].tail(1).to_dict("records")
    assert f"so far is {strength(sheet)[:3].max():.2f}" in app.caption[0].value.replace("\\", "")
    assert downloaded("run_sheet.csv")[INPUTS].merge(sheet[INPUTS].tail(1)).empty

    give(visit, "filled_sheet", "sheet.csv", filled)
    assert "already" in app.error[0].value
    give(visit, "filled_sheet", "sheet.csv", sheet.assign(strength=strength(sheet)).to_csv(index=False).encode())
    visit.wait()
    assert (len(visitor.source.frame), visitor.designing.goal.pending) == (164, ())


def test_a_study_starts_from_nothing_and_goes_on_from_a_few_rows():
    visit = Visit()
    rows = {"Input": "a", "Lowest": 0.0, "Highest": 50.0, "Step": 5.0}, {"Input": "kind", "Or levels": "x, y"}
    visit.visitor.first_plan = FirstPlan(rows, "yield", runs=4)
    visit.go("design")
    visit.unfold("from_nothing")
    sheet = downloaded("first_runs.csv")
    assert (list(sheet), len(sheet), sheet["yield"].count()) == (["a", "kind", "yield"], 4, 0)

    visit.upload(sheet.assign(**{"yield": [1.0, 3.5, 2.2, 0.4]}))
    visit.go("design")
    assert visit.finding.startswith("Start with 4 experiments")
    more = downloaded("run_sheet.csv")
    assert (more["a"] % 5 == 0).all()
    assert more[["a", "kind"]].merge(sheet).empty
    visit.visitor.study = visit.visitor.study.changed(models=["gpr"]).with_both_models(preset="fast")
    give(visit, "filled_sheet", "more.csv", more.assign(**{"yield": np.arange(4.0)}).to_csv(index=False).encode())
    visit.wait()
    visit.go("design")
    assert visit.finding.startswith("The best recipe has yield")
