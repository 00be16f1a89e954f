"""One task carried out: a model fitted, and scored on training, validation and test rows."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, cast

import numpy as np

from swarmfit.analysis.importance import permutation_importance
from swarmfit.analysis.metrics import covered, errors
from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Predictor
from swarmfit.parallel.workers import Workers
from swarmfit.search.functions import Shifted
from swarmfit.search.loop import Search, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.study.rivals import BASELINES, Learner
from swarmfit.study.tasks import Task
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.fitting import Fit, fit
from swarmfit.tuning.joint import fit_jointly
from swarmfit.tuning.large import EXACT_ROWS
from swarmfit.tuning.remarks import notes
from swarmfit.tuning.report import Report, report
from swarmfit.tuning.training import pose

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
    importance: dict[str, float] = field(default_factory=dict)  # by permutation, on the test rows
    # Tuned models only.
    report: Report | None = None
    predictor: Predictor | None = None

    @property
    def search(self) -> Search:
        search = self.report.search if self.report else None
        assert search is not None, "a baseline has no search"
        return search


def run_function(task: Task) -> Run:
    settings, function = task.settings, Shifted(task.key.target, task.dimensions, task.seed)
    box = function.lower, function.upper
    first = first_population(task.search_seed, settings.chosen("population"), *box)
    optimizer = create_optimizer(
        settings.chosen("optimizer"), *box, first, settings.budget, task.search_seed, settings.optimizer_settings
    )
    done = search(function, optimizer, Workers(), Monitor())
    return Run(
        {},
        float(done.seconds[-1]),
        0,
        done.notes,
        report=Report("Function value", done, function.dimensions, done.computed),
    )


def run_task(task: Task, dataset: Dataset, workers: Workers, monitor: Monitor) -> Run:
    if (recipe := task.recipe(len(dataset.train))) is None:
        monitor.stage("Fitting", 0, 1)
        return _run_learner(task, dataset)
    started, training = time.perf_counter(), dataset.training(task.seed)
    fitted = fit(
        training,
        task.settings,
        workers,
        monitor,
        search_seed=task.search_seed,
        recipe=recipe,
        check_intervals=not task.is_outer_fold,
    )
    return _scored(task, dataset, fitted, time.perf_counter() - started)


def run_jointly(tasks: list[Task], datasets: Mapping[str, Dataset], workers: Workers, monitor: Monitor) -> list[Run]:
    """One fit gives the runs of all its targets, which are stacked in the order of `datasets`."""
    started, first = time.perf_counter(), tasks[0]
    trainings = [dataset.training(first.seed) for dataset in datasets.values()]
    fits = dict(zip(datasets, fit_jointly(trainings, first.settings, workers, monitor), strict=True))
    seconds = time.perf_counter() - started
    return [_scored(task, datasets[task.key.target], fits[task.key.target], seconds) for task in tasks]


def _scored(task: Task, dataset: Dataset, fitted: Fit, seconds: float) -> Run:
    started, some, predictor = time.perf_counter(), _some_training_rows(dataset), fitted.predictor
    parts: dict[Part, Predicted] = {
        "training": Predicted.of(dataset, some, predictor.predict(dataset.x[some])),
        "validation": Predicted.of(dataset, dataset.train[fitted.held_rows], fitted.held_out),
    }
    if len(dataset.test):
        parts["test"] = Predicted.of(dataset, dataset.test, predictor.predict(dataset.x[dataset.test]))
    seconds += time.perf_counter() - started
    importance = {} if fitted.cancelled else _importance(task, dataset, predictor.roughly)
    run = Run(parts, seconds, predictor.calibration.rows, cancelled=fitted.cancelled, importance=importance)
    if task.is_baseline or task.is_outer_fold:
        return run
    training = dataset.training(task.seed)
    return replace(
        run,
        notes=tuple(notes(fitted, training)),
        report=report(fitted, training, task.settings),
        predictor=predictor if task.is_for_use else None,
    )


def _importance(task: Task, dataset: Dataset, predict: Callable[[Floats], Floats]) -> dict[str, float]:
    if not task.is_for_use or len(dataset.test) < 2:
        return {}
    return permutation_importance(predict, dataset.x[dataset.test], dataset.y[dataset.test], dataset.encoding.owners)


def _some_training_rows(dataset: Dataset) -> Indices:
    """A long table's training score rests on a sample."""
    return dataset.train[thinned(len(dataset.train), EXACT_ROWS)]


def _run_learner(task: Task, dataset: Dataset) -> Run:
    started, training = time.perf_counter(), dataset.training(task.seed)
    problem, scaling, target = pose(training, task.settings)
    y, learner = target.latent(dataset.y), BASELINES[task.key.model].method

    def learn(rows: Indices) -> Callable[[Floats], Floats]:
        if learner is not None:
            predict = cast(Learner, learner)(scaling.apply(dataset.x[rows]), y[rows])
            return lambda x: predict(scaling.apply(x))
        if task.data.delay:  # the first lag is the target, as late as it is known
            return lambda x: target.latent(x[:, -len(dataset.lags.pairs)])
        return lambda x: np.full(len(x), y[rows[-1]])

    train, some, folds = dataset.train, _some_training_rows(dataset), training.calibration_folds()
    held = train[np.concatenate([held for _, held in folds])]
    held_out = np.concatenate([learn(train[rows])(dataset.x[train[others]]) for rows, others in folds])
    calibration = Calibration.fit(y[held], held_out, np.ones(len(held)), even=problem.scheme.ordered)
    predict = learn(train)

    def scored(rows: Indices, centre: Floats) -> Predicted:
        return Predicted.of(dataset, rows, calibration.apply(centre, np.ones(len(rows)), target))

    parts: dict[Part, Predicted] = {
        "training": scored(some, predict(dataset.x[some])),
        "validation": scored(held, held_out),
        "test": scored(dataset.test, predict(dataset.x[dataset.test])),
    }
    seconds = time.perf_counter() - started
    return Run(
        parts, seconds, calibration.rows, importance=_importance(task, dataset, lambda x: target.observed(predict(x)))
    )
