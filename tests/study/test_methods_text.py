"""What a comparison says of itself is what ran."""

import numpy as np
import pytest

from swarmfit.data.examples import reference_problem
from swarmfit.fitted.roles import DataSettings
from swarmfit.jobs.tracker import Tracker
from swarmfit.present.contest_tables import curve_table
from swarmfit.present.methods_text import NADEAU, methods
from swarmfit.study.comparison.contest import contests
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.running import execute
from swarmfit.study.source import Source
from swarmfit.study.spec import Study

SOURCE = Source("batches", reference_problem(100).assign(batch=np.arange(100) // 5, site=np.arange(100) // 20))
STUDY = Study(data=DataSettings(target="y", inputs=("x1", "x2"))).with_comparison(
    optimizers=["pso", "random"], repeats=2, budget=12, population=4
)


def compare(study):
    tracker = Tracker(SOURCE, study, plan_comparison(study), 1)
    execute(SOURCE, tracker.missing, 1, tracker.hear)
    return contests(tracker.results)[0]


@pytest.mark.parametrize(
    ("data", "folds", "words"),
    [
        ({}, 4, "RMSE under 4-fold cross-validation, and"),
        ({}, "loo", "under leave-one-out cross-validation, and"),
        (
            {"validation": "time"},
            5,
            "under forward validation (5 blocks of later rows, each predicted from all before)",
        ),
        ({"validation": "time", "gap": 2}, "loo", "(10 blocks of later rows, each predicted from all before, less a"),
        ({"validation": "groups", "group_by": ["batch"]}, 5, "5-fold cross-validation that held out whole groups"),
        ({"validation": "groups", "group_by": ["site"]}, 5, "under leave-one-group-out cross-validation"),
    ],
)
def test_the_folds_are_named_for_what_they_were(data, folds, words):
    paragraph, _ = methods(compare(STUDY.with_data(**data).with_model("lssvm", folds=folds)))
    assert words in paragraph
    assert ("cross-validation" in paragraph) == (data.get("validation") != "time")


@pytest.mark.parametrize(
    ("model", "fitness", "searched", "refined"),
    [
        ("gpr", None, "Negative log likelihood on the training rows", "the results were blended"),
        ("gpr", "mae", "Mean absolute error under 3-fold", "The fitness then chose"),
        ("lssvm", "huber", "Huber loss under 3-fold", "stopped if it stalled"),
    ],
)
def test_with_refinement_what_was_minimised_is_told_from_what_was_compared(model, fitness, searched, refined):
    study = STUDY.with_comparison(models=[model], refine=True, repeats=1).with_model(model, fitness=fitness, folds=3)
    paragraph, _ = methods(compare(study))
    assert f"The optimisers minimised the {searched}" in paragraph
    assert refined in paragraph
    assert "scored by their RMSE under 5-fold cross-validation" in paragraph
    assert "validation RMSE was compared" in paragraph
    assert "Log fitness" not in paragraph


def test_a_split_in_time_order_is_not_said_to_be_redrawn():
    paragraph, sources = methods(compare(STUDY.with_data(validation="time").with_comparison(redraw_split=True)))
    assert "redrew the optimiser's seed" in paragraph
    assert NADEAU not in sources


def test_repeats_count_from_one():
    contest = compare(STUDY)
    assert set(contest.runs["repeat"]) == set(curve_table(contest)["repeat"]) == {1, 2}
