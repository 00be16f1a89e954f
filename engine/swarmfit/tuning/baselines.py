"""Simple models to beat. They are screened and calibrated just as the tuned models are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from swarmfit.fitted.predictor import Response
from swarmfit.fitted.settings import ModelSettings
from swarmfit.fitted.simple import Line, Trees
from swarmfit.tuning.problem import Problem, Recipe
from swarmfit.tuning.recipes.plain_gp import GradientGP, UntunedGP

# A baseline's settings: the textbook form, and every row kept.
PLAIN = ModelSettings(model="gpr", preset="classic")


class Learner(NamedTuple):
    """A model with nothing to tune; and its rough seconds for so many rows and inputs, calibration included."""

    learn: Callable[[Problem], Response]
    seconds: Callable[[int, int], float] = lambda rows, inputs: 0.0


def _mean(problem: Problem) -> Line:
    return Line(float(np.average(problem.rows.y, weights=problem.rows.weights)), np.zeros(len(problem.names)))


def _linear(problem: Problem) -> Line:
    x, y, weights = problem.rows.x, problem.rows.y, problem.rows.weights
    centre, mean, roots = np.average(x, axis=0, weights=weights), _mean(problem).intercept, np.sqrt(weights)
    slopes = np.linalg.lstsq((x - centre) * roots[:, None], (y - mean) * roots, rcond=1e-8)[0]
    return Line(float(mean - centre @ slopes), np.asarray(slopes, dtype=float))


def _last(problem: Problem) -> Line:
    """The target's first lag, which is as late as it is known; or with none, its last training row."""
    target, slopes, lag = problem.target, np.zeros(len(problem.names)), next(iter(problem.own_past), None)
    if lag is None:
        return Line(float(problem.rows.y[-1]), slopes)
    slopes[lag] = problem.scaling.unit[lag] / target.unit
    return Line(float(target.latent(problem.scaling.centre[lag])), slopes)


def _boosting(problem: Problem) -> Trees:
    from sklearn.ensemble import HistGradientBoostingRegressor

    rows = problem.rows
    booster = HistGradientBoostingRegressor(
        max_iter=150,
        max_leaf_nodes=15 if len(rows) < 5000 else 63,
        min_samples_leaf=int(np.clip(len(rows) // 50, 2, 20)),
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1, "openmp"):  # its threads only get in each other's way on small tables
        booster.fit(rows.x, rows.y, rows.weights if np.ptp(rows.weights) else None)
    # As plain arrays, a saved model predicts the same under any version of scikit-learn.
    trees = [tree.nodes for (tree,) in booster._predictors]
    nodes, sizes = np.concatenate(trees), np.array([len(tree) for tree in trees])
    roots = np.cumsum(sizes) - sizes
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    inputs, thresholds, values = (nodes[name].copy() for name in ("feature_idx", "num_threshold", "value"))
    return Trees(booster._baseline_prediction.item(), roots, inputs, thresholds, children, values)


def _boosting_seconds(rows: int, inputs: int) -> float:
    return 0.4 + 0.03 * inputs * min(rows / 400, 1) + 1e-6 * rows * inputs


class Baseline(NamedTuple):
    label: str
    about: str
    method: Learner | Recipe


BASELINES = {
    "mean": Baseline("Mean", "Always predicts the mean of the training rows.", Learner(_mean)),
    "linear": Baseline("Straight line", "Least-squares linear regression.", Learner(_linear)),
    "last": Baseline(
        "Last known value", "In time order: repeats the latest target that is known by then.", Learner(_last)
    ),
    "untuned_gp": Baseline(
        "Untuned GP", f"An RBF kernel with every length scale 1 and a noise ratio of {UntunedGP.NOISE}.", UntunedGP()
    ),
    "gradient_gp": Baseline(
        "Gradient-fitted GP",
        "An RBF kernel fitted by marginal likelihood from one start, as GP libraries do.",
        GradientGP(),
    ),
    "boosting": Baseline(
        "Gradient boosting",
        "150 small regression trees, from scikit-learn, untuned.",
        Learner(_boosting, _boosting_seconds),
    ),
}
QUICK = ("mean", "linear", "last")
