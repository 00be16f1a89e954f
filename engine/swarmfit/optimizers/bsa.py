"""The backtracking search algorithm, as first published."""

from collections.abc import Generator
from typing import ClassVar

import numpy as np

from swarmfit.arrays import Flags, Floats
from swarmfit.optimizers.base import Optimizer, Option, Steps


class Backtracking(Optimizer):
    """trial = P + mask * F * (old P - P), where old P is a shuffled earlier population."""

    label = "BSA"
    about = "Backtracking search."
    citation = (
        "Civicioglu, P. (2013). Backtracking search optimization algorithm for numerical optimization problems. "
        "Applied Mathematics and Computation, 219(15), 8121-8144."
    )
    options: ClassVar = {
        "mixrate": Option("Mix rate", 1.0, "The largest share of its parameters that a trial changes.", 0.01, 1)
    }

    def steps(self) -> Steps:
        history = self.uniform(len(self.population))
        fitness = yield self.population
        self.generation = 0
        while True:
            self.generation += 1
            history = self.random.permutation(self.population if self.random.random() < 0.5 else history)
            trials = self.repair(self.population + self.step_size() * self.mask() * (history - self.population))
            self.keep_better(fitness, trials, (yield trials))
            yield from self.after_generation(fitness)

    def step_size(self) -> float:
        return 3.0 * self.random.standard_normal()

    def mask(self) -> Flags:
        """One coin for everyone: each changes a random number of its genes, or exactly one."""
        size, genes = self.population.shape
        many = self.random.random() < 0.5
        counts = np.ceil(self.settings["mixrate"] * self.random.random((size, 1)) * genes) if many else 1
        mask: Flags = self.random.random((size, genes)).argsort(axis=1) < counts
        return mask

    def repair(self, trials: Floats) -> Floats:
        """A gene out of bounds is clipped or drawn again, with equal chance."""
        clipped = self.clip(trials)
        redraw = (clipped != trials) & (self.random.random(trials.shape) < 0.5)
        return np.where(redraw, self.uniform(len(trials)), clipped)

    def after_generation(self, fitness: Floats) -> Generator[Floats, Floats, None]:
        yield from ()
