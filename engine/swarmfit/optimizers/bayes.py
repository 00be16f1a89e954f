"""Bayesian optimisation by expected improvement, a few points at a time."""

from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from swarmfit.optimizers.base import Optimizer, Option, Steps

# The surrogate sees the best points and a sample of the rest, so that a step's cost does not grow.
MOST_POINTS = 100
CANDIDATES = 300


class Bayesian(Optimizer):
    label = "Bayesian"
    about = "A model of the fitness picks each next point."
    citation = (
        "Jones, D. R., Schonlau, M. and Welch, W. J. (1998). Efficient global optimization of expensive black-box "
        "functions. Journal of Global Optimization, 13, 455-492."
    )
    options: ClassVar = {
        "batch": Option("Points at a time", 5, "How many points each fit of the surrogate proposes.", 1, 50),
        "exploration": Option("Exploration", 0.0, "xi: the improvement that a point must promise to count.", 0, 2),
    }

    def steps(self) -> Steps:
        assert self.surrogate is not None, "the search hands this optimiser its surrogate"
        width, batch = np.maximum(self.upper - self.lower, 1e-300), int(self.settings["batch"])
        tried, fitness = (self.population - self.lower) / width, (yield self.population)
        while True:
            order = np.argsort(fitness, kind="stable")
            best, rest = np.split(order, [MOST_POINTS // 2])
            seen = np.append(best, rest[np.sort(self.random.permutation(len(rest))[: MOST_POINTS // 2])])
            # Ranks, as normal scores: failures and cliffs would otherwise swamp the valley.
            scores = ndtri((np.searchsorted(fitness[seen], fitness[seen]) + 0.5) / len(seen))

            # Each point of the batch is the most promising of its own candidates: half anywhere, half near the best.
            shape = (batch, CANDIDATES // 2, len(width))
            reach = 10 ** self.random.uniform(-3, -0.5, (*shape[:2], 1))
            near = tried[self.random.choice(best[:3], shape[:2])] + reach * self.random.normal(size=shape)
            candidates = np.clip(np.hstack([self.random.random(shape), near]), 0, 1) * (self.upper > self.lower)
            mean, deviation = self.surrogate(tried[seen], scores, candidates.reshape(-1, len(width)))
            z = (scores[0] - self.settings["exploration"] - mean) / deviation
            improvement = deviation * (z * ndtr(z) + np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi))
            chosen = candidates[np.arange(batch), improvement.reshape(batch, -1).argmax(axis=1)]

            self.population = self.clip(self.lower + width * chosen)
            tried, fitness = np.vstack([tried, chosen]), np.append(fitness, (yield self.population))
