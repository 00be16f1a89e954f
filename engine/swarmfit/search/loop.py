"""The one search loop. It owns the memo, the stall stop, progress and cancelling."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.errors import InputError
from swarmfit.notes import Note
from swarmfit.optimizers.base import Optimizer
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import Batched, Objective

# A slow generation is evaluated in slices about this long, so that a cancel is heard soon.
SLICE_SECONDS = 0.35

Ending = Literal["budget", "stalled", "cancelled"]


class Stall(NamedTuple):
    """Stop once this many generations have improved the best by less than this share of it."""

    generations: int
    gain: float


@dataclass(frozen=True, eq=False)
class Search:
    """Every candidate proposed, in order, and the state at the end of each generation."""

    points: Floats
    fitness: Floats
    spent: Indices
    seconds: Floats
    diversity: Floats  # the population's mean standard deviation, as a share of each range
    computed: int  # memo hits left out
    ending: Ending
    notes: tuple[Note, ...]

    @property
    def best_point(self) -> Floats:
        point: Floats = self.points[self.fitness.argmin()]
        return point

    @property
    def first_best(self) -> Floats:
        """The best point of the first population."""
        point: Floats = self.points[self.fitness[: self.spent[0]].argmin()]
        return point

    @property
    def best_fitness(self) -> float:
        return float(self.fitness.min())

    @property
    def curve(self) -> Floats:
        """The best fitness so far, after each generation."""
        return np.minimum.accumulate(self.fitness)[self.spent - 1]


def search(
    objective: Objective, optimizer: Optimizer, workers: Workers, monitor: Monitor, stall: Stall | None = None
) -> Search:
    memo: dict[bytes, float] = {}
    points: list[Floats] = []
    history: list[tuple[int, float, float, float]] = []
    best, started = np.inf, time.perf_counter()
    ranges = np.maximum(optimizer.upper - optimizer.lower, 1e-300)
    slice_size = workers.count * max(1, int(SLICE_SECONDS / objective.seconds))
    ending: Ending = "budget"

    while ending == "budget" and len(candidates := optimizer.ask()):
        fresh = list({key: point for point in candidates if (key := point.tobytes()) not in memo}.values())
        for start in range(0, len(fresh), slice_size):
            batch = fresh[start : start + slice_size]
            if isinstance(objective, Batched):
                values = objective.many(np.array(batch)).tolist()
            else:
                values = workers.map(partial(evaluate, objective), batch, objective.seconds)
            memo.update(zip((point.tobytes() for point in batch), values, strict=True))
            best = min(best, *values)
            if monitor.cancelled() and np.isfinite(best):
                break
        scored = [point for point in candidates if point.tobytes() in memo]
        points += scored
        diversity = float(np.mean(optimizer.population.std(axis=0) / ranges))
        if len(scored) == len(candidates):
            optimizer.tell(np.array([memo[point.tobytes()] for point in scored]))
        history.append((len(points), time.perf_counter() - started, diversity, best))
        monitor.advance(len(points) / optimizer.budget, (len(points), best))
        if monitor.cancelled() and np.isfinite(best) and len(points) < optimizer.budget:
            ending = "cancelled"
        elif stall and len(history) > stall.generations:
            ending = "stalled" if history[-1 - stall.generations][3] - best <= stall.gain * abs(best) else ending

    if not np.isfinite(best):
        raise InputError("No candidate within the bounds could be fitted. Raise the noise, or lower gam.")
    spent, seconds, diversities, _ = (np.array(column) for column in zip(*history, strict=True))
    fitness = np.array([memo[point.tobytes()] for point in points])
    return Search(np.array(points), fitness, spent, seconds, diversities, len(memo), ending, tuple(optimizer.notes))


def evaluate(objective: Objective, point: Floats) -> float:
    """A candidate that fails numerically is simply the worst there is."""
    try:
        with np.errstate(all="ignore"):
            value = objective(point)
    except (ArithmeticError, ValueError):  # LinAlgError is a ValueError
        return np.inf
    return value if np.isfinite(value) else np.inf
