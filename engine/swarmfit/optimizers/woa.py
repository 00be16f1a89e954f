"""The whale optimisation algorithm."""

from typing import ClassVar

import numpy as np

from swarmfit.optimizers.base import Optimizer, Option, Steps
from swarmfit.optimizers.gwo import GREEDY, REACH


class Whale(Optimizer):
    """Half the time a whale circles the best (|A| < 1) or a random whale; otherwise it spirals to the best."""

    label = "WOA"
    about = "The whale optimisation algorithm."
    citation = (
        "Mirjalili, S. and Lewis, A. (2016). The whale optimization algorithm. Advances in Engineering Software, 95, "
        "51-67."
    )
    options: ClassVar = {
        "reach": REACH,
        "spiral": Option("Spiral shape", 1.0, "b: how quickly the spiral widens.", 0, 4),
        "greedy": GREEDY,
    }

    def steps(self) -> Steps:
        size = len(self.population)
        fitness = yield self.population
        best, best_fitness = self.population[0].copy(), np.inf
        while True:
            if fitness.min() < best_fitness:
                best, best_fitness = self.population[fitness.argmin()].copy(), fitness.min()
            a = self.settings["reach"] * (1.0 - self.elapsed)
            r1, r2, p, turn = self.random.random((4, size, 1))
            reach, turn = 2 * a * r1 - a, 2 * turn - 1
            prey = np.where(np.abs(reach) < 1, best, self.population[self.random.integers(size, size=size)])
            circle = prey - reach * np.abs(2 * r2 * prey - self.population)
            spiral = best + np.abs(best - self.population) * np.exp(self.settings["spiral"] * turn) * np.cos(
                2 * np.pi * turn
            )
            trials = self.clip(np.where(p < 0.5, circle, spiral))
            self.keep_better(fitness, trials, (yield trials), always=not self.settings["greedy"])
