"""Differential evolution, rand/1/bin."""

from typing import ClassVar

import numpy as np

from swarmfit.optimizers.base import Optimizer, Option, Steps


class DifferentialEvolution(Optimizer):
    """mutant = a + F (b - c) for three other members; each gene comes from it with probability CR."""

    label = "DE"
    about = "Differential evolution."
    citation = (
        "Storn, R. and Price, K. (1997). Differential evolution: a simple and efficient heuristic for global "
        "optimization over continuous spaces. Journal of Global Optimization, 11, 341-359."
    )
    options: ClassVar = {
        "step": Option("Step", 0.5, "F: the share of the gap between two members that is added to a third.", 0.05, 2),
        "crossover_rate": Option("Crossover rate", 0.9, "CR: the chance that a parameter comes from the mutant."),
    }

    def steps(self) -> Steps:
        size, genes = self.population.shape
        fitness = yield self.population
        while True:
            others = (self.random.random((size, size)) + np.eye(size)).argsort(axis=1)[:, :3]
            a, b, c = self.population[others.T]
            taken = self.random.random((size, genes)) < self.settings["crossover_rate"]
            taken[np.arange(size), self.random.integers(genes, size=size)] = True
            trials = np.where(taken, a + self.settings["step"] * (b - c), self.population)
            trials = np.where(trials == self.clip(trials), trials, self.uniform(size))
            self.keep_better(fitness, trials, (yield trials))
