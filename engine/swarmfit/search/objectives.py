"""What a search minimises: a cross-validated error, or the likelihood."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from swarmfit.arrays import Floats, Folds
from swarmfit.models.folds import CrossValidation, misses
from swarmfit.models.form import Rows
from swarmfit.models.solver import Posterior
from swarmfit.search.cost import validation_seconds
from swarmfit.search.space import Space

# Huber's loss turns from square to linear at this many standard deviations of the target.
HUBER_KNEE = 0.25


class Objective(Protocol):
    """A fixed function of a point, and roughly how long one value takes."""

    @property
    def seconds(self) -> float: ...

    def __call__(self, point: Floats, /) -> float: ...


@runtime_checkable
class Batched(Objective, Protocol):
    """One that is far quicker for a whole generation at once."""

    def many(self, points: Floats, /) -> Floats: ...


class Fitness(NamedTuple):
    label: str
    # The loss of each residual, given the target's standard deviation. None for the likelihood.
    loss: Callable[[Floats, float], Floats] | None
    root: bool = False


def _huber(residuals: Floats, spread: float) -> Floats:
    inside = np.minimum(np.abs(residuals), HUBER_KNEE * spread)
    loss: Floats = inside * (np.abs(residuals) - inside / 2)
    return loss


FITNESSES = {
    "mse": Fitness("Mean squared error", lambda residuals, _: residuals**2),
    "rmse": Fitness("RMSE", lambda residuals, _: residuals**2, root=True),
    "mae": Fitness("Mean absolute error", lambda residuals, _: np.abs(residuals)),
    "huber": Fitness("Huber loss", _huber),
    "nlml": Fitness("Negative log likelihood", None),
}


class ValidationError:
    """The mean over folds of each fold's error, in the target's units or in decades. Leave-one-out pools its rows."""

    def __init__(
        self, space: Space, rows: Rows, folds: Folds, fitness: str, unit: float, log_zero: float | None = None
    ) -> None:
        self.space, self.fitness, self.unit = space, fitness, unit if log_zero is None else 1.0
        self.validation = CrossValidation(rows, folds, log_zero)
        sizes = self.validation.sizes if len(folds) <= 10 else [sum(self.validation.sizes)]
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.sizes = np.add.reduceat(self.validation.weights, self.starts)
        self.spread = float(misses(rows.y, np.median(rows.y, keepdims=True), log_zero).std()) * self.unit
        self.seconds = validation_seconds(len(rows))

    def __call__(self, point: Floats) -> float:
        _, loss, root = FITNESSES[self.fitness]
        assert loss is not None
        residuals = self.validation.residuals(self.space.form, self.space.vector(point))
        losses = self.validation.weights * loss(residuals * self.unit, self.spread)
        by_fold = np.add.reduceat(losses, self.starts) / self.sizes
        return float(np.mean(np.sqrt(by_fold) if root else by_fold))


class Likelihood:
    """The negative log marginal likelihood of the scaled target, at the best overall scale."""

    def __init__(self, space: Space, rows: Rows) -> None:
        self.space, self.rows = space, rows
        self.seconds = 0.6 * validation_seconds(len(rows))

    def __call__(self, point: Floats) -> float:
        return Posterior(self.space.form, self.space.vector(point), self.rows).negative_log_likelihood()
