"""Nelder-Mead on the fitness, over two parameters."""

from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.search.loop import evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.exploring import objective_of


class Polished(NamedTuple):
    point: Floats
    fitness: float
    evaluations: int


def polish(
    problem: Problem, space: Space, start: Floats, budget: int, monitor: Monitor, fitness: float = np.inf
) -> Polished:
    from scipy.optimize import minimize  # slow to import, and the server and most workers never polish

    objective = objective_of(problem, space)
    memo = {start.tobytes(): fitness if np.isfinite(fitness) else evaluate(objective, start)}

    def remembered(point: Floats) -> float:
        if point.tobytes() not in memo and not monitor.cancelled():
            memo[point.tobytes()] = evaluate(objective, point)
        return min(memo.get(point.tobytes(), np.inf), 1e300)

    inwards = np.where(start < (space.lower + space.upper) / 2, 1.0, -1.0)
    simplex = np.clip(start + np.vstack([[0, 0], np.diag(inwards * [0.3, 0.1])]), space.lower, space.upper)
    options = {"initial_simplex": simplex, "maxfev": budget, "xatol": 0.02, "fatol": np.inf}
    minimize(
        remembered,
        start,
        method="Nelder-Mead",
        bounds=list(zip(space.lower, space.upper, strict=True)),
        options=options,
    )  # type: ignore[call-overload]
    best = min(memo, key=memo.__getitem__)
    return Polished(np.frombuffer(best).copy(), memo[best], len(memo) - 1)
