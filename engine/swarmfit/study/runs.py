"""One task carried out: a model fitted, and scored on training, validation and test rows."""

import time
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from swarmfit.analysis.metrics import covered, errors
from swarmfit.arrays import Floats, Indices
from swarmfit.estimators.calibration import Calibration
from swarmfit.estimators.distribution import Distribution
from swarmfit.estimators.fitting import Predictor, fit, pose
from swarmfit.estimators.report import Report, notes, report
from swarmfit.search.monitor import Monitor
from swarmfit.search.workers import Workers
from swarmfit.study.baselines import BASELINES, Learner
from swarmfit.study.dataset import Dataset
from swarmfit.study.tasks import Task

Part = Literal["training", "validation", "test"]
PARTS: tuple[Part, ...] = ("training", "validation", "test")


@dataclass(frozen=True, eq=False)
class Predicted:
    """Some rows of the table, in order, with what was measured and what was predicted."""

    rows: Indices
    actual: Floats
    distribution: Distribution
    scores: dict[str, float]

    @classmethod
    def of(cls, dataset: Dataset, rows: Indices, distribution: Distribution) -> "Predicted":
        order = np.argsort(rows)
        actual, distribution = dataset.y[rows[order]], distribution.take(order)
        coverage = float(covered(actual, distribution.interval()).mean())
        return cls(rows[order], actual, distribution, errors(actual, distribution.mean) | {"coverage": coverage})


@dataclass(frozen=True, eq=False)
class Run:
    parts: dict[Part, Predicted]
    seconds: float
    calibration_rows: int
    notes: tuple[str, ...] = ()
    cancelled: bool = False
    # Tuned models only.
    report: Report | None = None
    predictor: Predictor | None = None


def run_task(task: Task, dataset: Dataset, workers: Workers, monitor: Monitor) -> Run:
    if (recipe := task.recipe(len(dataset.train))) is None:
        return _run_learner(task, dataset)
    started, training = time.perf_counter(), dataset.training(task.seed)
    fitted = fit(training, task.settings, workers, monitor, search_seed=task.search_seed, recipe=recipe)
    parts: dict[Part, Predicted] = {
        "training": Predicted.of(dataset, dataset.train, fitted.predictor.predict(training.x)),
        "validation": Predicted.of(dataset, dataset.train[fitted.held_rows], fitted.held_out),
        "test": Predicted.of(dataset, dataset.test, fitted.predictor.predict(dataset.x[dataset.test])),
    }
    seconds, rows = time.perf_counter() - started, fitted.predictor.calibration.rows
    if task.is_baseline:
        return Run(parts, seconds, rows, cancelled=fitted.cancelled)
    said, found = tuple(notes(fitted, training)), report(fitted, training, task.settings)
    return Run(parts, seconds, rows, said, fitted.cancelled, found, fitted.predictor)


def _run_learner(task: Task, dataset: Dataset) -> Run:
    started, training = time.perf_counter(), dataset.training(task.seed)
    learn = cast(Learner, BASELINES[task.key.model].method)
    problem, scaling, target = pose(training, task.settings)
    x, y, folds = problem.rows.x, problem.rows.y, training.calibration_folds()
    held = np.concatenate([held for _, held in folds])
    held_out = np.concatenate([learn(x[rows], y[rows])(x[others]) for rows, others in folds])
    calibration, predict = Calibration.fit(y[held], held_out, np.ones(len(held))), learn(x, y)

    def scored(rows: Indices, centre: Floats) -> Predicted:
        return Predicted.of(dataset, rows, calibration.apply(centre, np.ones(len(rows)), target))

    parts: dict[Part, Predicted] = {
        "training": scored(dataset.train, predict(x)),
        "validation": scored(dataset.train[held], held_out),
        "test": scored(dataset.test, predict(scaling.apply(dataset.x[dataset.test]))),
    }
    return Run(parts, time.perf_counter() - started, calibration.rows)
