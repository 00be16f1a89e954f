"""The grey wolf optimiser."""

from typing import ClassVar

import numpy as np

from swarmfit.optimizers.base import Optimizer, Option, Steps

REACH = Option("Reach at the start", 2.0, "a: it falls to 0. Above 1, a move can lead away from the best.", 0.1, 4)
GREEDY = Option("Move only if better", True, "The first paper always moves; most code since keeps the better place.")


class GreyWolf(Optimizer):
    """Each wolf goes to the mean of L - A |C L - x| over the three best points L so far."""

    label = "GWO"
    about = "The grey wolf optimiser."
    citation = (
        "Mirjalili, S., Mirjalili, S. M. and Lewis, A. (2014). Grey wolf optimizer. Advances in Engineering "
        "Software, 69, 46-61."
    )
    options: ClassVar = {"reach": REACH, "greedy": GREEDY}

    def steps(self) -> Steps:
        fitness = yield self.population
        leaders, leader_fitness = self.population.copy(), fitness.copy()
        while True:
            best = np.argsort(leader_fitness, kind="stable")[:3]
            leaders, leader_fitness = leaders[best], leader_fitness[best]
            a = self.settings["reach"] * (1.0 - self.elapsed)
            r1, r2 = self.random.random((2, 3, *self.population.shape))
            pulls = leaders[:, None] - (2 * a * r1 - a) * np.abs(2 * r2 * leaders[:, None] - self.population)
            trials = self.clip(pulls.mean(axis=0))
            trial_fitness = yield trials
            leaders = np.vstack([leaders, trials])
            leader_fitness = np.append(leader_fitness, trial_fitness)
            self.keep_better(fitness, trials, trial_fitness, always=not self.settings["greedy"])
