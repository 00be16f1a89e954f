"""Inputs as numbers in, a distribution in the user's units out."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.data.scaling import Scaling
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution, TargetMap
from swarmfit.parallel.blas import one_blas_thread


class Response(Protocol):
    """The target as a function of scaled inputs."""

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The latent centre and spread of new observations, which have these weights."""
        ...

    def median(self, x: Floats) -> Floats:
        """Of the scaled target."""
        ...


@dataclass(frozen=True, eq=False)
class Predictor:
    scaling: Scaling
    response: Response
    calibration: Calibration
    target: TargetMap
    known: Floats  # the training rows' scaled inputs
    time: int = 0  # the input along which a forecast's intervals grow

    def predict(self, x: Floats) -> Distribution:
        scaled = self.scaling.apply(x)
        ahead = np.maximum(scaled[:, self.time] - self.known[:, self.time].max(), 0.0)
        with one_blas_thread():
            return self.calibration.apply(*self.response.predict(scaled), self.target, ahead)

    def roughly(self, x: Floats) -> Floats:
        """Several times quicker than the distribution, and close to its mean."""
        with one_blas_thread():
            return self.target.centre + self.target.unit * self.response.median(self.scaling.apply(x))
