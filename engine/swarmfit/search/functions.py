"""Test functions for optimisers. Each is shifted off the origin, which some optimisers are drawn to (Kudela 2022)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.search.space import Dimension


class Function(NamedTuple):
    label: str
    reach: float  # the box is this far each side of the origin
    value: Callable[[Floats], float]  # least, at 0, where its argument is 0


FUNCTIONS = {
    "sphere": Function("Sphere", 100.0, lambda z: float(z @ z)),
    "rastrigin": Function("Rastrigin", 5.12, lambda z: float(np.sum(z**2 + 10 - 10 * np.cos(2 * np.pi * z)))),
    "rosenbrock": Function(
        "Rosenbrock", 5.0, lambda z: float(np.sum(100 * (z[1:] + 1 - (z[:-1] + 1) ** 2) ** 2 + z[:-1] ** 2))
    ),
}


class Shifted:
    """On each axis the optimum lies 20% to 80% of the way from the origin to a bound."""

    seconds = 1e-5

    def __init__(self, name: str, size: int, seed: int) -> None:
        random, reach = np.random.default_rng([seed, 1]), FUNCTIONS[name].reach
        self.name = name
        self.optimum = reach * random.uniform(0.2, 0.8, size) * random.choice([-1.0, 1.0], size)
        self.lower, self.upper = np.full(size, -reach), np.full(size, reach)
        self.dimensions = tuple(Dimension(f"x{axis + 1}", -reach, reach, log=False) for axis in range(size))

    def __call__(self, point: Floats) -> float:
        return FUNCTIONS[self.name].value(point - self.optimum)
