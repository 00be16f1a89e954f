"""Particle swarm optimisation with a falling inertia weight."""

from typing import ClassVar

import numpy as np

from swarmfit.optimizers.base import Optimizer, Option, Steps


class ParticleSwarm(Optimizer):
    """v = w v + c1 r1 (own best - x) + c2 r2 (leader - x), then x += v."""

    label = "PSO"
    about = "Particle swarm optimisation."
    citation = "Kennedy, J. and Eberhart, R. (1995). Particle swarm optimization. Proceedings of ICNN'95, 4, 1942-1948."
    options: ClassVar = {
        "inertia_start": Option("Inertia at the start", 0.9, "How much speed a particle keeps at first.", 0, 1.2),
        "inertia_end": Option("Inertia at the end", 0.4, "How much speed it keeps in the last generation.", 0, 1.2),
        "c1": Option("Pull to its own best", 1.5, "c1: how hard a particle returns to its best point.", 0, 4),
        "c2": Option("Pull to the leader", 1.5, "c2: how hard it follows the best point of the others.", 0, 4),
        "bounce": Option("Bounce off bounds", True, "At a bound, turn back at half the speed instead of sticking."),
        "niches": Option("Keep niches", False, "Follow only the two neighbours in a ring, so several optima survive."),
    }

    def steps(self) -> Steps:
        settings, size = self.settings, len(self.population)
        velocity = self.random.uniform(-0.1, 0.1, self.population.shape)
        best = self.population.copy()
        best_fitness = yield self.population
        ring = (np.arange(size)[:, None] + np.arange(-1, 2)) % size
        while True:
            if settings["niches"]:
                leader = best[ring[np.arange(size), best_fitness[ring].argmin(axis=1)]]
            else:
                leader = best[best_fitness.argmin()]
            inertia = np.interp(self.elapsed, [0, 1], [settings["inertia_start"], settings["inertia_end"]])
            r1, r2 = self.random.random((2, *velocity.shape))
            velocity = (
                inertia * velocity
                + settings["c1"] * r1 * (best - self.population)
                + settings["c2"] * r2 * (leader - self.population)
            )
            moved = self.population + velocity
            self.population = self.clip(moved)
            if settings["bounce"]:
                velocity[moved != self.population] *= -0.5
            fitness = yield self.population
            better = fitness < best_fitness
            best[better], best_fitness[better] = self.population[better], fitness[better]
