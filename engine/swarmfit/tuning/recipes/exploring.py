"""Run the user's optimiser over a space."""

from swarmfit.arrays import Floats
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Search, Stall, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import FITNESSES, Likelihood, Objective, ValidationError
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem


def objective_of(problem: Problem, space: Space) -> Objective:
    fitness = problem.settings.chosen("fitness")
    if FITNESSES[fitness].loss is None:
        return Likelihood(space, problem.rows)
    return ValidationError(space, problem.rows, problem.folds(), fitness, problem.target.unit, problem.log_zero)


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
