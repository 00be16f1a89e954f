"""At equal evaluations, over 30 seeds, ours is not significantly worse than an independent implementation."""

from functools import partial

import numpy as np
import pytest
from mealpy import GWO, PSO, WOA, FloatVar
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from scipy.optimize import brute, differential_evolution
from scipy.stats import mannwhitneyu, qmc

from swarmfit.parallel.blas import one_blas_thread
from swarmfit.parallel.workers import Workers
from swarmfit.search.functions import FUNCTIONS, Shifted
from swarmfit.search.loop import search
from swarmfit.search.monitor import Monitor
from swarmfit.search.optimizing import create_optimizer, first_population

SIZE, GENERATIONS, DIMENSIONS = 20, 25, 4
BUDGET = SIZE * (GENERATIONS + 1)


def ours(name, function, seed, budget=BUDGET):
    first = first_population(seed, SIZE, function.lower, function.upper)
    with one_blas_thread():
        return search(
            function, create_optimizer(name, function.lower, function.upper, first, budget, seed), Workers(), Monitor()
        )


def mealpy(kind, function, seed, **settings):
    problem = {
        "obj_func": function,
        "bounds": FloatVar(function.lower, function.upper),
        "minmax": "min",
        "log_to": None,
    }
    # "swarm" scores a generation together, as ours must, to evaluate it in parallel.
    return kind(epoch=GENERATIONS, pop_size=SIZE, **settings).solve(problem, mode="swarm", seed=seed).target.fitness


def pymoo_ga(function, seed):
    problem = FunctionalProblem(DIMENSIONS, function, xl=function.lower, xu=function.upper)
    first = first_population(seed, SIZE, function.lower, function.upper)
    algorithm = GA(SIZE, first, crossover=SBX(eta=15, prob=0.9), mutation=PM(eta=20), eliminate_duplicates=False)
    return minimize(problem, algorithm, ("n_eval", BUDGET), seed=seed).F[0]


def scipy_de(function, seed):
    box = list(zip(function.lower, function.upper, strict=True))
    settings = {
        "mutation": 0.5,
        "recombination": 0.9,
        "init": "random",
        "updating": "deferred",
        "polish": False,
        "tol": 0,
    }
    return differential_evolution(
        function, box, (), "rand1bin", GENERATIONS, SIZE // DIMENSIONS, rng=seed, **settings
    ).fun


def scipy_random(function, seed):
    points = qmc.scale(np.random.RandomState(seed).random((BUDGET, DIMENSIONS)), function.lower, function.upper)
    return min(map(function, points))


OTHERS = {
    "pso": partial(mealpy, PSO.LDW_PSO, c1=1.5, c2=1.5, w_min=0.4, w_max=0.9),
    "ga": pymoo_ga,
    "de": scipy_de,
    "gwo": partial(mealpy, GWO.OriginalGWO),
    "woa": partial(mealpy, WOA.OriginalWOA),
    "random": scipy_random,
}


@pytest.mark.parametrize("function_name", FUNCTIONS)
@pytest.mark.parametrize("name", OTHERS)
def test_not_significantly_worse(name, function_name):
    functions = [Shifted(function_name, DIMENSIONS, seed) for seed in range(30)]
    mine = [ours(name, function, seed).best_fitness for seed, function in enumerate(functions)]
    theirs = [OTHERS[name](function, seed) for seed, function in enumerate(functions)]
    # 5% over the three functions together.
    assert mannwhitneyu(mine, theirs, alternative="greater").pvalue > 0.05 / len(FUNCTIONS), (
        np.median(mine),
        np.median(theirs),
    )


@pytest.mark.parametrize("function_name", FUNCTIONS)
def test_the_grid_is_scipys_finest_that_fits(function_name):
    function = Shifted(function_name, 3, 0)
    result = ours("grid", function, 0, budget=511)
    assert len(result.points) == 7**3
    assert result.best_point == pytest.approx(
        brute(function, list(zip(function.lower, function.upper, strict=True)), Ns=7, finish=None)
    )


def test_a_grid_that_cannot_fit_says_so():
    result = ours("grid", Shifted("sphere", 10, 0), 0)
    assert "1,024 evaluations" in str(result.notes[0])


@pytest.mark.parametrize("function_name", FUNCTIONS)
@pytest.mark.parametrize(("name", "budget"), [("bsa", BUDGET), ("ibsa", BUDGET), ("bayes", 80)])
def test_those_with_no_peer_beat_random_search(name, budget, function_name):
    functions = [Shifted(function_name, DIMENSIONS, seed) for seed in range(15)]
    mine, random = (
        [ours(each, function, seed, budget).best_fitness for seed, function in enumerate(functions)]
        for each in (name, "random")
    )
    assert np.mean(np.log(mine)) < np.mean(np.log(random)) - 0.15
