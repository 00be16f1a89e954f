"""Run the user's optimiser over a space."""

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.models.solver import condition
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Search, Stall, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import FITNESSES, Likelihood, Objective, ValidationError
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.search.space import Space, TetheredSpace
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.spaces import prior

# The log probability that a validation error may give up, for each distinct setting of the inputs that it rests on.
SLACK = 0.01


def objective_of(problem: Problem, space: Space) -> Objective:
    fitness = problem.settings.chosen("fitness")
    if FITNESSES[fitness].loss is None:
        return Likelihood(space, problem.rows)
    error = ValidationError(space, problem.rows, problem.folds(), fitness, problem.target.unit, problem.log_zero)
    return _Tethered(error, problem, space.anchor) if isinstance(space, TetheredSpace) else error


class _Tethered:
    def __init__(self, error: ValidationError, problem: Problem, anchor: Floats) -> None:
        self.error, self.rows, self.seconds = error, problem.rows, 1.6 * error.seconds
        self.bar = self._cost(anchor) + SLACK * len(np.unique(problem.scheme.groups))

    def __call__(self, point: Floats) -> float:
        return self.error(point) * (1.0 + max(self._cost(self.error.space.vector(point)) - self.bar, 0.0))

    def _cost(self, vector: Floats) -> float:
        form = self.error.space.form
        return condition(form, vector, self.rows).negative_log_likelihood() + prior(form, vector)[0]


def drawn_within(problem: Problem, low: Floats, high: Floats) -> Floats:
    return first_population(problem.search_seed, problem.settings.chosen("population"), low, high)


def explore(
    problem: Problem, space: Space, first: Floats, workers: Workers, monitor: Monitor, stall: Stall | None = None
) -> Search:
    settings, name = problem.settings, problem.settings.chosen("optimizer")
    optimizer = create_optimizer(
        name, space.lower, space.upper, first, settings.budget, problem.search_seed, settings.optimizer_options
    )
    return search(objective_of(problem, space), optimizer, workers, monitor, stall)
