import os
import signal
from functools import partial

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.model_selection import KFold, cross_val_score
from threadpoolctl import threadpool_info

from swarmfit.errors import InputError
from swarmfit.models.form import Form, Rows
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Stall, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import ValidationError
from swarmfit.search.optimizing import create_optimizer
from swarmfit.search.space import Space


class Recorded:
    def __init__(self, function, seconds=1e-6):
        self.function, self.seconds, self.seen = function, seconds, []

    def __call__(self, point):
        self.seen.append(tuple(point))
        return self.function(point)


def bowl(point):
    return 1 + float(point @ point)


def run(objective, name="ibsa", monitor=None, stall=None, workers=None):
    random = np.random.default_rng(0)
    optimizer = create_optimizer(name, np.full(2, -1.0), np.ones(2), random.uniform(-1, 1, (10, 2)), 610, 0)
    return search(objective, optimizer, workers or Workers(), monitor or Monitor(), stall)


def test_no_candidate_is_computed_twice_but_repeats_spend_budget():
    objective = Recorded(bowl)
    result = run(objective)
    assert len(objective.seen) == len(set(objective.seen)) == result.computed
    assert result.computed < len(result.points) == 610


@pytest.mark.parametrize("name", ["pso", "bsa", "ibsa"])
def test_failing_candidates_are_survived(name):
    def treacherous(point):
        if point[0] < -0.3:
            raise np.linalg.LinAlgError
        return np.nan if point[1] < -0.3 else np.inf if point[1] > 0.6 else bowl(point)

    result = run(Recorded(treacherous), name)
    assert np.isinf(result.fitness).any()
    assert result.best_fitness == pytest.approx(1, abs=0.01)


def test_a_search_in_which_everything_fails_says_so():
    with pytest.raises(InputError, match="No candidate"):
        run(Recorded(lambda point: np.inf))


def test_a_cancel_is_heard_within_a_slow_generation_and_keeps_the_best():
    objective = Recorded(bowl, seconds=10)
    result = run(objective, "pso", Monitor(cancelled=lambda: len(objective.seen) >= 13))
    assert (result.ending, len(objective.seen)) == ("cancelled", 13)
    assert result.best_fitness == min(bowl(np.array(point)) for point in objective.seen)


def test_progress_rises_to_one_and_a_stall_ends_it_early():
    heard = []
    run(Recorded(bowl), monitor=Monitor(heard.append))
    assert [progress.fraction for progress in heard] == sorted(progress.fraction for progress in heard)
    assert heard[-1].fraction == 1
    stalled = run(Recorded(bowl), stall=Stall(5, 0.01))
    assert stalled.ending == "stalled"
    assert len(stalled.points) < 300


def test_workers_change_no_result():
    with Workers(2) as workers:
        shared = run(objective := Recorded(bowl, seconds=0.01), workers=workers)
    assert len(objective.seen) < shared.computed / 2  # the rest were seen by copies in other processes
    assert np.array_equal(shared.points, run(Recorded(bowl)).points)


def where_and_threads(_):
    return os.getpid(), {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_workers_are_other_processes_with_one_blas_thread():
    before = where_and_threads(None)
    with Workers(2) as workers:
        reports = workers.map(where_and_threads, range(4), seconds_each=1)
    assert all(pid != os.getpid() and threads == {1} for pid, threads in reports)
    assert where_and_threads(None) == before


def die_once(marker, item):
    if item == 2 and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGTERM)
    return item**2


def test_a_killed_worker_costs_only_a_retry(tmp_path):
    with Workers(2) as workers:
        assert workers.map(partial(die_once, tmp_path / "died"), range(4), seconds_each=1) == [0, 1, 4, 9]
    assert (tmp_path / "died").exists()


def huber(model, x, y):
    size, knee = np.abs(y - model.predict(x)), 0.25 * 3 * Y.std()
    return -np.where(size < knee, size**2 / 2, knee * (size - knee / 2)).mean()


X = np.random.default_rng(0).normal(size=(53, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1]


@pytest.mark.parametrize(
    ("fitness", "scoring"),
    [
        ("mse", "neg_mean_squared_error"),
        ("rmse", "neg_root_mean_squared_error"),
        ("mae", "neg_mean_absolute_error"),
        ("huber", huber),
    ],
)
def test_each_fitness_matches_a_scikit_learn_loop_in_the_targets_units(fitness, scoring):
    folds = list(KFold(5, shuffle=True, random_state=0).split(X))
    ours = ValidationError(Space(Form(2), (), np.eye(4), np.zeros(4)), Rows(X, Y), folds, fitness, unit=3.0)
    theirs = GaussianProcessRegressor(2 * RBF([0.5, 3]), alpha=0.1, optimizer=None)
    expected = -cross_val_score(theirs, X, 3 * Y, cv=folds, scoring=scoring).mean()
    assert ours(np.log10([0.5, 3, 2, 0.1])) == pytest.approx(expected, abs=1e-8)
