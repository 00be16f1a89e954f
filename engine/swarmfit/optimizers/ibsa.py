"""Improved backtracking search: three changes to the original, each with a switch."""

from collections.abc import Generator
from typing import ClassVar

import numpy as np

from swarmfit.arrays import Flags, Floats
from swarmfit.optimizers.base import Option
from swarmfit.optimizers.bsa import Backtracking


class ImprovedBacktracking(Backtracking):
    label = "Improved BSA"
    about = "Backtracking search with three changes."
    options: ClassVar = {
        "adaptive_step": Option("Adaptive step", True, "Shrink the step as the search goes on."),
        "diversity_crossover": Option(
            "Diversity-driven crossover", True, "Change more parameters while the population is spread out."
        ),
        "elite_perturbation": Option("Elite perturbation", True, "Nudge the best point every tenth generation."),
        "mixrate": Backtracking.options["mixrate"]._replace(help="Used only without diversity-driven crossover."),
    }

    def step_size(self) -> float:
        if not self.settings["adaptive_step"]:
            return super().step_size()
        return float(0.5 * np.exp(-0.02 * self.generation) + 0.5 * (1.0 - self.elapsed))

    def mask(self) -> Flags:
        if not self.settings["diversity_crossover"]:
            return super().mask()
        diversity = self.population.std(axis=0).mean()
        mask: Flags = self.random.random(self.population.shape) < 0.3 + 0.6 * (1.0 - np.exp(-2.0 * diversity))
        if not mask.any():
            mask.flat[self.random.integers(mask.size)] = True
        return mask

    def repair(self, trials: Floats) -> Floats:
        return self.clip(trials)

    def after_generation(self, fitness: Floats) -> Generator[Floats, Floats, None]:
        if self.settings["elite_perturbation"] and self.generation % 10 == 0:
            best = fitness.argmin()
            nudge = self.random.uniform(-0.05, 0.05, len(self.lower)) * (self.upper - self.lower)
            trial = self.clip(self.population[best] + nudge)
            (trial_fitness,) = yield trial[None]
            if trial_fitness < fitness[best]:
                self.population[best], fitness[best] = trial, trial_fitness
