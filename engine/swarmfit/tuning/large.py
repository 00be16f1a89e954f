"""Tables too long to tune on whole, or to solve whole."""

import math
from dataclasses import replace

import numpy as np

from swarmfit.arrays import Indices
from swarmfit.errors import InputError
from swarmfit.fitted.settings import ModelSettings, Solver
from swarmfit.models.neighbours import NEIGHBOURS
from swarmfit.parallel.memory import memory_at_hand
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Problem, Recipe, Tuned

EXACT_ROWS = 2000
MOST_EXACT_ROWS = 12_000
# Tuning exactly holds about this many matrices, over all workers. A final fit holds one.
MATRICES_TO_TUNE = 8
MEMORY_SHARE = 0.5
CLUSTERS = 3
CANCELLED_ROWS = 500


def choose_solver(settings: ModelSettings, rows: int, memory: float | None = None) -> Solver:
    if settings.solver == "neighbours":
        return "neighbours"
    if rows <= EXACT_ROWS:
        return settings.solver or "exact"
    cells = max(memory_at_hand() if memory is None else memory, 0) / 8
    usable = cells / MATRICES_TO_TUNE if settings.solver == "exact" else max(MEMORY_SHARE * cells, EXACT_ROWS**2)
    most = min(math.isqrt(int(usable)), MOST_EXACT_ROWS)
    if rows <= most:
        return settings.solver or "subsets"
    if settings.solver is None:
        return "neighbours"
    raise InputError(f"The {settings.solver!r} solver can take {most:,} rows here, not {rows:,}. Leave it automatic.")


def sample_size(settings: ModelSettings) -> int:
    return EXACT_ROWS if (settings.model, settings.preset) == ("gpr", "accurate") else 1200


def sample(problem: Problem, among: Indices, growth: int = 1) -> Problem:
    """Half at random, to see the whole range; half in tight clusters, to see the detail that a long table holds."""
    size, random = growth * sample_size(problem.settings), np.random.default_rng(problem.seed)
    if len(among) <= size:
        return problem.take(among)
    x, chosen = problem.rows.x[among], [random.permutation(len(among))[: size // 2]]
    for centre in chosen[0][:CLUSTERS]:
        chosen.append(np.argsort(np.sum((x - x[centre]) ** 2, axis=1), kind="stable")[: size // 2 // CLUSTERS])
    return problem.take(among[np.unique(np.concatenate(chosen))])


def finish(recipe: Recipe, tuned: Tuned, problem: Problem, among: Indices, solver: Solver, monitor: Monitor) -> Tuned:
    """Keep one member, since each would need a long solve; and with memory to spare, refine it on twice the rows."""
    tuned = replace(tuned, members=(replace(tuned.members[0], weight=1.0),))
    rows = min(len(among), sample_size(problem.settings))
    if solver == "subsets" and problem.settings.preset == "accurate" and not monitor.cancelled():
        grown = recipe.retune(tuned, larger := sample(problem, among, growth=2))
        tuned = replace(tuned, members=grown.members, evaluations=tuned.evaluations + grown.evaluations)
        rows = len(larger.rows)
    final = {"subsets": "exact, on all of them", "neighbours": f"on the {NEIGHBOURS} rows nearest to each prediction"}
    note = (
        f"Of {len(problem.rows):,} training rows, up to {rows:,} tuned the model. The final fit is {final[solver]} "
        "(solver "
        f"{solver!r})."
    )
    return replace(tuned, notes=[*tuned.notes, note], local=solver == "neighbours")


def cut_short(tuned: Tuned, problem: Problem, among: Indices) -> tuple[Tuned, Indices]:
    """After a cancel there is no time for a long solve, so a few rows stand in for them all."""
    few = np.sort(np.random.default_rng(problem.seed).permutation(among)[:CANCELLED_ROWS])
    note = f"To stop quickly, it was fitted on only {len(few):,} of the {len(problem.rows):,} training rows."
    return replace(tuned, notes=[*tuned.notes[:-1], note], local=False), few
