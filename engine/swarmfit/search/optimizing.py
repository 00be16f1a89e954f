"""Make an optimiser by name, and hand it the Gaussian process that Bayesian optimisation needs."""

import zlib
from collections.abc import Mapping

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.models.form import Form, Rows
from swarmfit.models.likelihood import likelihood_slope
from swarmfit.models.solver import Posterior
from swarmfit.optimizers.base import Optimizer
from swarmfit.optimizers.newton import Descent, Quadratic, descend
from swarmfit.optimizers.registry import OPTIMIZERS


def first_population(seed: int, size: int, lower: Floats, upper: Floats) -> Floats:
    """It does not depend on the optimiser, so that optimisers start alike."""
    return np.random.default_rng([seed, 0]).uniform(lower, upper, (size, len(lower)))


def create_optimizer(
    name: str,
    lower: Floats,
    upper: Floats,
    first: Floats,
    budget: int,
    seed: int,
    settings: Mapping[str, float] | None = None,
) -> Optimizer:
    """Each optimiser has a random stream of its own."""
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    return OPTIMIZERS[name](lower, upper, first, budget, random, settings, _Surrogate(len(lower)))


class _Surrogate:
    """A Matern GP on the unit cube. Its parameters take a few Newton steps on each call, from where they were."""

    def __init__(self, dimensions: int) -> None:
        self.form = Form(dimensions, ("matern52",), bias=True)
        # Length scales, the signal (held at 1) and the noise.
        self.lower, self.vector, self.upper = (
            np.array([*[length] * dimensions, 0.0, noise]) for length, noise in ((-2.0, -6.0), (-0.5, -3.0), (1.0, 0.0))
        )

    def __call__(self, x: Floats, y: Floats, new: Floats) -> tuple[Floats, Floats]:
        def quadratic(vector: Floats) -> Quadratic:
            slope = likelihood_slope(self.form, vector, Rows(x, y))
            return slope.value, slope.gradient, slope.curvature

        self.vector = descend(quadratic, Descent(self.vector), self.lower, self.upper, steps=2, tolerance=0.5).point
        mean, variance = Posterior(self.form, self.vector, Rows(x, y)).predict(new)
        return mean, np.sqrt(variance) + 1e-9
