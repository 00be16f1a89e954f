"""Tables too long to tune on whole, or to solve whole."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from swarmfit.arrays import Indices
from swarmfit.errors import InputError
from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings, Solver
from swarmfit.models.form import Rows
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.parallel.memory import memory_at_hand
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import NEIGHBOUR_SECONDS
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import EXACT_ROWS, Problem, Recipe, Screened, Tuned
from swarmfit.tuning.recipes.bounds import slot_limits
from swarmfit.tuning.recipes.spaces import found_of
from swarmfit.tuning.recipes.weighing import mean_of, weighted_rmse

MOST_EXACT_ROWS = 12_000
# Tuning exactly holds about this many matrices, over all workers. A final fit holds one.
MATRICES_TO_TUNE = 8
MEMORY_SHARE = 0.5
CLUSTERS = 3
CANCELLED_ROWS = 500
TRIAL_ROWS = 2000
STEADY_NOISE = 0.01  # of the signal


def choose_solver(problem: Problem) -> Solver:
    return "exact" if problem.tasks else solver_for(problem.settings.solver, len(problem.rows))


def solver_after(earlier: Solver, rows: int) -> Solver:
    """Once the test rows are in, which may be too many for one solve."""
    return "neighbours" if solver_for(None, rows) == "neighbours" else earlier


def solver_for(asked: Solver | None, rows: int, memory: float | None = None) -> Solver:
    if asked == "neighbours":
        return "neighbours"
    if rows <= EXACT_ROWS:
        return asked or "exact"
    cells = max(memory_at_hand() if memory is None else memory, 0) / 8
    usable = cells / MATRICES_TO_TUNE if asked == "exact" else max(MEMORY_SHARE * cells, EXACT_ROWS**2)
    most = min(math.isqrt(int(usable)), MOST_EXACT_ROWS)
    if rows <= most:
        return asked or "subsets"
    if asked is None:
        return "neighbours"
    raise InputError(f"The {asked!r} solver can take {most:,} rows here, not {rows:,}. Leave it automatic.")


def sample_size(settings: ModelSettings) -> int:
    return EXACT_ROWS if (settings.model, settings.preset) == ("gpr", "accurate") else 1200


def rows_tuned(settings: ModelSettings, rows: int) -> int:
    return rows if rows <= EXACT_ROWS or settings.solver == "exact" else sample_size(settings)


def sample(problem: Problem, among: Indices, growth: int = 1) -> Problem:
    """Half at random, to see the whole range; half in tight clusters, to see the detail that a long table holds."""
    size, random = growth * sample_size(problem.settings), np.random.default_rng(problem.seed)
    if len(among) <= size:
        return problem.take(among)
    x, chosen = problem.rows.x[among], [random.permutation(len(among))[: size // 2]]
    for centre in chosen[0][:CLUSTERS]:
        chosen.append(np.argsort(np.sum((x - x[centre]) ** 2, axis=1), kind="stable")[: size // 2 // CLUSTERS])
    return problem.take(among[np.unique(np.concatenate(chosen))])


def _best_among_neighbours(members: Sequence[Member], problem: Problem, workers: Workers) -> Member:
    """The whole table is far denser than the sample. A form that all but interpolates can overshoot there."""
    rows, held = map(problem.rows.take, problem.scheme.split(min(0.2, TRIAL_ROWS / len(problem.rows)), problem.seed))
    proposals = [*members[:3], *(each for member in members[:2] if (each := _noisier(member, problem)))]
    trial = partial(_error_among_neighbours, rows, held, problem.log_zero)
    return proposals[int(np.argmin(workers.map(trial, proposals, NEIGHBOUR_SECONDS * len(held))))]


def _noisier(member: Member, problem: Problem) -> Member | None:
    form, vector = member.form, member.vector.copy()
    signal = max((form.value(vector, "signal", term) for term in range(len(form.kernels))), default=1.0)
    vector[form.places("noise")] = np.log10(STEADY_NOISE * signal)
    is_wanted = np.all(vector >= member.vector) and np.all(vector <= slot_limits(form, problem)[1])
    return replace(member, vector=vector) if is_wanted else None


def _error_among_neighbours(rows: Rows, held: Rows, log_zero: float | None, member: Member) -> float:
    latent = NeighbourPosterior(member.form, member.vector, rows).predict(held.x, held.weights)
    return weighted_rmse(held, mean_of(member, *latent), log_zero)


def tune(
    recipe: Recipe, problem: Problem, screened: Screened, workers: Workers, monitor: Monitor
) -> tuple[Tuned, Screened]:
    """Keep one member, since each would need a long solve; and with memory to spare, refine it on twice the rows."""
    among, some = screened.for_tuning, sample(problem, screened.for_tuning)
    if screened.solver == "neighbours" and not some.transform_is_settled:
        # A transform magnifies each small solve's errors on the way back, which no sample of the rows would show.
        some = some.with_settings(target_transform="none")
    tuned = recipe.tune(some, workers, monitor)
    best = max(tuned.members, key=lambda member: member.weight)
    if screened.solver == "neighbours" and len(tuned.members) > 1 and not monitor.cancelled():
        best = _best_among_neighbours(tuned.members, problem.take(among), workers)
    if best is not tuned.members[0]:
        tuned = replace(tuned, found=found_of(best, some))
    rows, members = min(len(among), sample_size(problem.settings)), (replace(best, weight=1.0),)
    tuned = replace(tuned, members=members, on=some, most_rows=rows, local=screened.solver == "neighbours")
    if screened.solver == "subsets" and problem.settings.preset == "accurate" and not monitor.cancelled():
        monitor.stage("growing", 1, 1)
        grown = recipe.retune(tuned, larger := sample(problem, among, growth=2))
        spent = tuned.evaluations + grown.evaluations
        tuned = replace(tuned, members=grown.members, evaluations=spent, most_rows=len(larger.rows))
    if not (screened.is_tuned_apart and monitor.cancelled()):
        return tuned, screened
    # After a cancel there is no time for a long solve, so a few rows stand in for them all.
    few = np.sort(np.random.default_rng(problem.seed).permutation(among)[:CANCELLED_ROWS])
    return replace(tuned, local=False), screened._replace(folds=[(few, screened.folds[0][1])], stand_ins=few)
