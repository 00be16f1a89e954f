"""Rough seconds on one core of a current laptop. They size batches and time estimates, never a result."""


def validation_seconds(rows: int) -> float:
    """One cross-validated fitness value."""
    return 1.7e-4 + 4.5e-9 * rows**2 + 1.6e-11 * rows**3


def slope_seconds(rows: int, kernels: int) -> float:
    """One likelihood with its gradient and curvature."""
    return 4e-4 * (1 + kernels) + (5e-9 + 9e-9 * kernels) * rows**2 + 2.4e-11 * rows**3
