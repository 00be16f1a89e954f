"""Tables too long to tune on whole, or to solve whole."""

import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from swarmfit.arrays import Indices
from swarmfit.errors import InputError
from swarmfit.estimators.problem import Problem, Recipe, Tuned
from swarmfit.estimators.settings import ModelSettings, Solver
from swarmfit.models.neighbours import NEIGHBOURS
from swarmfit.search.monitor import Monitor

EXACT_ROWS = 2000
MOST_EXACT_ROWS = 12_000
# Tuning exactly holds about this many matrices, over all workers. A final fit holds one.
MATRICES_TO_TUNE = 8
MEMORY_SHARE = 0.5
CLUSTERS = 3


def memory_at_hand() -> float:
    """Bytes that this process can still take, within a container's or an address-space limit."""
    limits = [float(psutil.virtual_memory().available)]
    own = psutil.Process().memory_info()
    for file in _container_limit_files():
        with suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(file.read_text()) - own.rss)
    with suppress(ImportError):
        import resource

        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space - own.vms)
    return min(limits)


def _container_limit_files() -> list[Path]:
    """Of this process's control groups and all above them, in either version of the kernel's layout."""
    listing = Path("/proc/self/cgroup")
    groups = (
        [Path(line.rpartition(":")[2].lstrip("/")) for line in listing.read_text().splitlines()]
        if listing.exists()
        else []
    )
    folders = {folder for group in groups for folder in (group, *group.parents)}
    layouts = (("/sys/fs/cgroup", "memory.max"), ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"))
    return [Path(root, folder, name) for folder in folders for root, name in layouts]


def choose_solver(settings: ModelSettings, rows: int, memory: float | None = None) -> Solver:
    if rows <= EXACT_ROWS and settings.solver in (None, "exact"):
        return "exact"
    memory = memory_at_hand() if memory is None else memory
    most = min(MOST_EXACT_ROWS, math.isqrt(int(max(MEMORY_SHARE * memory / 8, EXACT_ROWS**2))))
    if settings.solver is None:
        return "subsets" if rows <= most else "neighbours"
    most = {"exact": math.isqrt(int(max(memory, 0) / 8 / MATRICES_TO_TUNE)), "subsets": most, "neighbours": rows}[
        settings.solver
    ]
    if rows > min(most, rows if settings.solver == "neighbours" else MOST_EXACT_ROWS):
        raise InputError(
            f"The {settings.solver!r} solver can take {min(most, MOST_EXACT_ROWS):,} rows here, not {rows:,}. Leave "
            "the solver automatic."
        )
    return settings.solver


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
    final = (
        "exact, on all of them" if solver == "subsets" else f"a GP on the {NEIGHBOURS} rows nearest to each prediction"
    )
    note = (
        f"Of {len(problem.rows):,} training rows, up to {rows:,} tuned the model. The final fit is {final} (solver "
        f"{solver!r})."
    )
    return replace(tuned, notes=[*tuned.notes, note], local=solver == "neighbours")
