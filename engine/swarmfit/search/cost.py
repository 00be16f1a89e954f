"""Rough seconds on one core of a current laptop. They size batches and time estimates, never a result."""

NEIGHBOUR_SECONDS = 8e-4  # one prediction from the nearest rows


def validation_seconds(rows: int) -> float:
    """One cross-validated fitness value."""
    return 1.7e-4 + 4.5e-9 * rows**2 + 1.6e-11 * rows**3


def slope_seconds(rows: int, kernels: int, inputs: int) -> float:
    """One likelihood with its gradient and curvature."""
    each_kernel = 2e-4 + 1e-5 * inputs + (8e-9 + 3.3e-10 * inputs) * rows**2
    return 2e-4 + kernels * each_kernel + 5e-9 * rows**2 + 2.4e-11 * rows**3
