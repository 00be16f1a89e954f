"""A setting that is accepted has its effect, or the fit says that it has none."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from swarmfit import PSOGPR
from swarmfit.data.examples import reference_problem
from swarmfit.estimators.parameters import warm_starts
from swarmfit.fitted.settings import ModelSettings
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.study.checks.suggest import suggest
from swarmfit.study.source import Source
from swarmfit.tuning.fitting import fit
from swarmfit.tuning.posing import Request
from swarmfit.tuning.recipes.exploring import objective_of
from swarmfit.tuning.recipes.spaces import full_space
from swarmfit.tuning.refitting import refit

ERRORS = ("mse", "rmse", "mae", "huber")
# With heavy tails, the losses disagree.
TABLE = reference_problem(110).assign(y=lambda rows: rows["y"] + 0.2 * np.random.default_rng(0).standard_t(2, 110))
SOURCE = Source("heavy tails", TABLE)
DATA = suggest(SOURCE)
X, Y = TABLE.drop(columns="y"), TABLE["y"]


def fitted(preset, fitness):
    request = Request(SOURCE.dataset(DATA), ModelSettings(model="gpr", preset=preset, fitness=fitness, outliers=False))
    return fit([request], Workers(), Monitor(), check_intervals=False)[0]


def score(member, fitness, problem):
    problem = problem.with_settings(fitness=fitness)
    return objective_of(problem, full_space(member.form, problem))(member.vector)


@pytest.mark.parametrize("preset", ["accurate", "fast"])
def test_a_chosen_error_decides_the_final_model(preset):
    usual, chosen = fitted(preset, None).steps, {name: fitted(preset, name).steps.tuned for name in ERRORS}
    for name, tuned in chosen.items():
        (member,) = tuned.members
        assert score(member, name, usual.problem) <= tuned.search.best_fitness
        assert score(member, name, usual.problem) < min(
            score(each, name, usual.problem) for each in usual.tuned.members
        )
    for one, other in combinations(("mse", "mae", "huber"), 2):
        assert not np.array_equal(chosen[one].members[0].vector, chosen[other].members[0].vector)


def test_the_error_still_decides_once_the_test_rows_are_taken_in():
    whole = SOURCE.dataset(DATA, "nothing")
    usual, chosen = (refit([fitted("fast", name)], [whole], Workers(), False)[0].steps for name in (None, "mae"))
    (member,) = chosen.tuned.members
    assert score(member, "mae", usual.problem) < min(score(each, "mae", usual.problem) for each in usual.tuned.members)


def test_choosing_the_likelihood_is_the_preset():
    usual, chosen = (PSOGPR("fast", fitness=name, n_jobs=1).fit(X, Y).predict(X) for name in (None, "nlml"))
    assert np.array_equal(usual, chosen)


def test_folds_count_with_a_chosen_error():
    few, many = (PSOGPR("fast", fitness="rmse", folds=folds, n_jobs=1).fit(X, Y).predict(X) for folds in (3, "loo"))
    assert not np.allclose(few, many)


@pytest.mark.parametrize("idle", [{"folds": 10}, {"joint": True}], ids=str)
def test_a_setting_with_nothing_to_act_on_is_pointed_out(idle):
    with pytest.warns(UserWarning, match=f"{next(iter(idle))} changes nothing"):
        PSOGPR("fast", n_jobs=1, **idle).fit(X, Y)


def test_each_target_is_warm_started_from_its_own_optimum():
    first, second = models = PSOGPR("fast", n_jobs=1).fit(X, pd.DataFrame({"y": Y, "z": Y * X["x1"]})).models_
    assert warm_starts(models, ["z", "y"]) == [second.hyperparameters, first.hyperparameters]
    assert warm_starts(models, ["new", "z", "y"]) == [{}, second.hyperparameters, first.hyperparameters]
    assert warm_starts(models, ["y0", "y1"]) == [first.hyperparameters, second.hyperparameters]
