"""Grid search."""

import numpy as np

from swarmfit.notes import note
from swarmfit.optimizers.base import Optimizer, Steps


class Grid(Optimizer):
    """The finest full grid, with as many points on each axis, that fits the budget. It may underspend."""

    label = "Grid"
    about = "Every point of an even grid."
    is_random = False

    def steps(self) -> Steps:
        size, axes = len(self.population), np.flatnonzero(self.upper > self.lower)
        count = int(self.budget ** (1 / len(axes)) + 1e-9) if len(axes) else 1
        if count < 2 and len(axes):
            self.notes.append(note("grid_too_coarse", axes=len(axes), needed=2 ** len(axes), budget=self.budget))
        points = np.tile((self.lower + self.upper) / 2, (count ** len(axes), 1))
        for place, axis in enumerate(axes if count > 1 else ()):
            steps = np.arange(len(points)) // count**place % count
            points[:, axis] = np.linspace(self.lower[axis], self.upper[axis], count)[steps]
        for start in range(0, len(points), size):
            self.population = points[start : start + size]
            yield self.population
