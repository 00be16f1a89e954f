"""A real-coded genetic algorithm: tournaments, SBX, polynomial mutation, and the best survive."""

from typing import ClassVar

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.optimizers.base import Optimizer, Option, Steps


class Genetic(Optimizer):
    label = "GA"
    about = "A genetic algorithm."
    citation = (
        "Deb, K. and Agrawal, R. B. (1995). Simulated binary crossover for continuous search space. Complex Systems, "
        "9(2), 115-148."
    )
    options: ClassVar = {
        "crossover_rate": Option("Crossover rate", 0.9, "The chance that two parents are mixed."),
        "crossover_eta": Option(
            "Crossover index", 15, "eta of SBX: higher keeps children nearer their parents.", 1, 100
        ),
        "mutation_rate": Option("Mutation rate", 0.9, "The chance that a child is open to mutation."),
        "mutation_eta": Option("Mutation index", 20, "eta of the mutation: higher makes smaller changes.", 1, 100),
    }

    def steps(self) -> Steps:
        size = len(self.population)
        fitness = yield self.population
        while True:
            # Shuffles, so that everyone enters the same number of tournaments.
            entries = np.concatenate([self.random.permutation(size) for _ in range(3)])
            rivals = entries[: 4 * -(-size // 2)].reshape(2, -1, 2)
            winners = np.where(fitness[rivals[..., 0]] <= fitness[rivals[..., 1]], rivals[..., 0], rivals[..., 1])
            children = self.mutate(self.clip(self.cross(*self.population[winners])[:size]))
            pool = np.vstack([self.population, children])
            pool_fitness = np.append(fitness, (yield children))
            survivors = np.argsort(pool_fitness, kind="stable")[:size]
            self.population, fitness = pool[survivors], pool_fitness[survivors]

    def cross(self, mothers: Floats, fathers: Floats) -> Floats:
        """Half of the genes of a mixed pair spread about their midpoint by a factor beta, to either child."""
        u = self.random.random(mothers.shape)
        beta = np.where(u <= 0.5, 2 * u, 1 / (2 - 2 * u)) ** (1 / (self.settings["crossover_eta"] + 1))
        mixed = self.random.random((len(u), 1)) < self.settings["crossover_rate"]
        spread = beta * self.random.choice([-1.0, 1.0], u.shape) * (mothers - fathers) / 2
        crossed, middle = mixed & (self.random.random(u.shape) < 0.5), (mothers + fathers) / 2
        return np.vstack([np.where(crossed, middle + spread, mothers), np.where(crossed, middle - spread, fathers)])

    def mutate(self, children: Floats) -> Floats:
        """One gene of a child, on average. The steps shrink towards a bound, so that none passes it."""
        u, power = self.random.random(children.shape), self.settings["mutation_eta"] + 1
        width, down = self.upper - self.lower, u < 0.5
        room = np.where(down, children - self.lower, self.upper - children) / np.maximum(width, 1e-300)
        tail = 2 * np.minimum(u, 1 - u)
        shift = np.where(down, -width, width) * (1 - (tail + (1 - tail) * (1 - room) ** power) ** (1 / power))
        is_open = self.random.random((len(u), 1)) < self.settings["mutation_rate"]
        return self.clip(children + shift * (is_open & (self.random.random(u.shape) < min(0.5, 1 / u.shape[1]))))
