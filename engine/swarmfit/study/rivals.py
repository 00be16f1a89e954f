"""Simple models to beat. Their intervals are calibrated just as the tuned models' are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from threadpoolctl import threadpool_limits

from swarmfit.arrays import Floats
from swarmfit.fitted.settings import ModelSettings
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Member, Problem, Tuned
from swarmfit.tuning.recipes.gpr import RefinedGPR, Round
from swarmfit.tuning.recipes.refining import Refiner

# Scaled training rows in; a function from scaled inputs to scaled predictions out.
Learner = Callable[[Floats, Floats], Callable[[Floats], Floats]]

PLAIN_GP = ModelSettings(model="gpr", preset="classic")
UNTUNED_NOISE = 0.1


def _mean(x: Floats, y: Floats) -> Callable[[Floats], Floats]:
    return lambda new: np.full(len(new), y.mean())


def _linear(x: Floats, y: Floats) -> Callable[[Floats], Floats]:
    centre = x.mean(axis=0)
    slopes = np.linalg.lstsq(x - centre, y - y.mean(), rcond=1e-8)[0]
    return lambda new: y.mean() + (new - centre) @ slopes


def _boosting(x: Floats, y: Floats) -> Callable[[Floats], Floats]:
    from sklearn.ensemble import HistGradientBoostingRegressor

    leaf = int(np.clip(len(y) // 50, 2, 20))
    trees = HistGradientBoostingRegressor(
        max_iter=150,
        max_leaf_nodes=15 if len(y) < 5000 else 63,
        min_samples_leaf=leaf,
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1, "openmp"):  # its threads only get in each other's way on small tables
        return cast(Callable[[Floats], Floats], trees.fit(x, y).predict)


def boosting_seconds(rows: int, inputs: int) -> float:
    """Roughly, with its calibration folds."""
    return 0.4 + 0.03 * inputs * min(rows / 400, 1) + 1e-6 * rows * inputs


@dataclass(frozen=True)
class _GradientGP(RefinedGPR):
    """The textbook kernel, fitted by marginal likelihood from one start, with no swarm."""

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        return self.refine(problem, Refiner(self.space(problem), problem.rows).usual_starts()[:1], workers, monitor)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        return 20 * slope_seconds(rows, 1, inputs), 3 * slope_seconds(int(0.8 * rows), 1, inputs)


@dataclass(frozen=True)
class _UntunedGP(RefinedGPR):
    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        form = self.space(problem).form
        vector = np.zeros(len(form.slots))
        vector[form.places("noise")] = np.log10(UNTUNED_NOISE)
        return Tuned((Member(form, vector),))

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        return validation_seconds(rows), validation_seconds(rows) / 2


class Baseline(NamedTuple):
    label: str
    about: str
    method: Learner | RefinedGPR | None  # None reads the series itself


BASELINES = {
    "mean": Baseline("Mean", "Always predicts the mean of the training rows.", _mean),
    "linear": Baseline("Straight line", "Least-squares linear regression.", _linear),
    "last": Baseline("Last known value", "In time order: repeats the latest target that is known by then.", None),
    "untuned_gp": Baseline(
        "Untuned GP",
        f"An RBF kernel with every length scale 1 and a noise ratio of {UNTUNED_NOISE}.",
        _UntunedGP(0, (), retune_steps=0),
    ),
    "gradient_gp": Baseline(
        "Gradient-fitted GP",
        "An RBF kernel fitted by marginal likelihood from one start, as GP libraries do.",
        _GradientGP(0, (Round(1, 30),), retune_steps=2),
    ),
    "boosting": Baseline("Gradient boosting", "150 small regression trees, from scikit-learn, untuned.", _boosting),
}
QUICK = ("mean", "linear", "last")
