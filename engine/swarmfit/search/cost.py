"""Rough seconds on one core of a current laptop. They size batches and time estimates, never a result."""

import timeit
from functools import cache

import numpy as np

from swarmfit.parallel.blas import one_blas_thread

NEIGHBOUR_SECONDS = 8e-4  # one prediction from the nearest rows
YARDSTICK_SECONDS = 1.5e-3


@cache
def slowness() -> float:
    """How many times longer this machine takes than the laptop, by the best of a few kernel-like sums."""
    matrix = np.full((300, 300), 1e-3)
    with one_blas_thread():
        return min(timeit.repeat(lambda: np.exp(matrix @ matrix), number=1, repeat=10)) / YARDSTICK_SECONDS


def validation_seconds(rows: int) -> float:
    """One cross-validated fitness value."""
    return 1.7e-4 + 4.5e-9 * rows**2 + 1.6e-11 * rows**3


def slope_seconds(rows: int, kernels: int, inputs: int) -> float:
    """One likelihood with its gradient and curvature."""
    each_kernel = 2e-4 + 1e-5 * inputs + (8e-9 + 3.3e-10 * inputs) * rows**2
    return 2e-4 + kernels * each_kernel + 5e-9 * rows**2 + 2.4e-11 * rows**3
