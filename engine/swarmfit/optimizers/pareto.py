"""Backtracking search for two objectives, of which the second can be read off a point."""

from collections.abc import Callable

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.optimizers.bsa import Backtracking


class ParetoBacktracking(Backtracking):
    """Parents and trials compete together, and those that the fewest others dominate survive."""

    label = "Two-objective BSA"
    second: Callable[[Floats], Floats]  # of each point; lower is better

    def keep_better(self, fitness: Floats, trials: Floats, trial_fitness: Floats, *, always: bool = False) -> None:
        points, first = np.vstack([self.population, trials]), np.append(fitness, trial_fitness)
        second = self.second(points)
        no_worse = (first[:, None] <= first) & (second[:, None] <= second)
        dominated_by = np.sum(no_worse & ~no_worse.T, axis=0)
        survivors = np.lexsort([first, dominated_by])[: len(fitness)]
        self.population[:], fitness[:] = points[survivors], first[survivors]
