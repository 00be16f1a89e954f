"""Gaussian process regression, tuned by a particle swarm."""

from swarmfit.estimators.base import TunedRegressor


class PSOGPR(TunedRegressor):
    """Gaussian process regression with calibrated prediction intervals.

    `accurate` chooses and blends the model's form from the rows, `fast` fits one Matern kernel, and
    `classic` is the textbook swarm over an RBF kernel. docs/library.md describes every parameter.
    """

    model = "gpr"
