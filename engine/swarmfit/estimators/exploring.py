"""Run the user's optimiser over a space."""

import zlib

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.estimators.problem import Problem
from swarmfit.search.loop import Search, Stall, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import Objective, objective_for
from swarmfit.search.optimizing import create_optimizer
from swarmfit.search.space import Space
from swarmfit.search.workers import Workers


def objective_of(problem: Problem, space: Space) -> Objective:
    return objective_for(problem.settings.chosen("fitness"), space, problem.rows, problem.folds(), problem.unit)


def first_population(problem: Problem, low: Floats, high: Floats) -> Floats:
    """It does not depend on the optimiser, so that optimisers start alike."""
    size = (problem.settings.chosen("population"), len(low))
    return np.random.default_rng([problem.search_seed, 0]).uniform(low, high, size)


def explore(
    problem: Problem, space: Space, first: Floats, workers: Workers, monitor: Monitor, stall: Stall | None = None
) -> Search:
    settings, name = problem.settings, problem.settings.chosen("optimizer")
    random = np.random.default_rng([problem.search_seed, zlib.crc32(name.encode())])
    optimizer = create_optimizer(
        name, space.lower, space.upper, first, settings.budget, random, settings.optimizer_options
    )
    return search(objective_of(problem, space), optimizer, workers, monitor, stall)
