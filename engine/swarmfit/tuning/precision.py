"""How much each training row counts: less for a large stated error, and less for a gap."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.data.gaps import DRAWS, Filler
from swarmfit.models.solver import condition
from swarmfit.optimizers.newton import Descent
from swarmfit.tuning.posing import Request
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.screening import FEWEST_TO_JUDGE, JUDGE, LOT_ROWS, SCREEN_ROWS, rough_model

# The scatter that every row has beyond its stated error, as multiples of the median error.
UNSTATED = (0.1, 0.3, 1.0, 3.0, 30.0)


def with_precisions(problem: Problem, requests: Sequence[Request]) -> Problem:
    weights = problem.rows.weights.copy()
    for (name, rows), (dataset, _) in zip(problem.rows_of_targets.items(), requests, strict=True):
        if dataset.errors is not None and np.ptp(problem.rows.y[rows]):
            weights[rows] *= _by_stated_errors(replace(problem.of_target(name), settings=JUDGE), dataset.errors)
    doubt = np.vstack([dataset.encoded.doubt[dataset.train] for dataset, _ in requests])
    return _discounted(_reweighted(problem, weights), doubt)


def _reweighted(problem: Problem, weights: Floats) -> Problem:
    return replace(problem, rows=replace(problem.rows, weights=weights))


def _by_stated_errors(problem: Problem, errors: Floats) -> Floats:
    """A stated error is seldom all of a row's scatter, and one stated as nearly zero must not rule the fit.

    So a rough model's likelihood decides how much to add to them all.
    """
    form, vector = rough_model(problem)
    options = [(1 + extra**2) / (errors**2 + extra**2) for extra in UNSTATED]
    refiners = (Refiner.of(form, _reweighted(problem, problem.rows.weights * each), SCREEN_ROWS) for each in options)
    return options[int(np.argmin([refiner.advance(Descent(vector), 8).value for refiner in refiners]))]


def _discounted(problem: Problem, doubt: Floats) -> Problem:
    """A row with gaps is noisier, by as much as a rough model moves over the values that it may really have had."""
    weights = problem.rows.weights.copy()
    for name, rows in problem.rows_of_targets.items():
        has_gaps = doubt[rows].any(axis=1)
        if not has_gaps.any() or len(rows) < FEWEST_TO_JUDGE or not np.ptp(problem.rows.y[rows]):
            continue
        own = replace(problem.of_target(name), settings=JUDGE)
        whole = np.flatnonzero(~has_gaps)
        teacher = (own.take(whole) if len(whole) >= max(FEWEST_TO_JUDGE, len(rows) / 4) else own).subset(
            2 * SCREEN_ROWS
        )
        posterior = condition(*rough_model(teacher), teacher.rows)
        noise = max(float(np.mean(posterior.leave_one_out()[0] ** 2)), 1e-6)
        filler, gaps = Filler(own.rows.x, np.mean(doubt[rows] == 0, axis=0)), np.flatnonzero(has_gaps)
        for some in np.array_split(gaps, -(-len(gaps) // LOT_ROWS)):
            draws = posterior.mean(filler.draws(own.rows.x[some], doubt[rows[some]])).reshape(DRAWS, -1)
            weights[rows[some]] = 1 / (1 / weights[rows[some]] + draws.var(axis=0) / noise)
    return _reweighted(problem, weights)
