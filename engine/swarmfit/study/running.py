"""Carry out tasks and tell a listener as things happen. The command and the dashboard's jobs share this."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from swarmfit.analysis.importance import permutation_importance
from swarmfit.arrays import Indices, thinned
from swarmfit.notes import note
from swarmfit.parallel.spreading import spread
from swarmfit.parallel.workers import Workers
from swarmfit.search.functions import Shifted
from swarmfit.search.loop import search
from swarmfit.search.monitor import Monitor, Progress
from swarmfit.search.optimizing import create_optimizer, first_population
from swarmfit.study.runs import DataTrialRun, FoldRun, ModelRun, Part, Predicted, Run, TrialRun
from swarmfit.study.source import Source
from swarmfit.study.tasks import JOINT, DataTrial, FoldTask, FunctionTrial, Key, ModelTask, Task, is_spread
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.fitting import fit
from swarmfit.tuning.outcome import Fit
from swarmfit.tuning.posing import Request, check_joint
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.tuning.refitting import refit
from swarmfit.tuning.report import report
from swarmfit.tuning.series.horizons import by_horizon
from swarmfit.tuning.series.remembering import log_of


class Event(NamedTuple):
    """A task has made progress, or has finished with a run."""

    key: Key
    news: Progress | Run


def execute(
    source: Source,
    tasks: Sequence[Task],
    n_jobs: int,
    listener: Callable[[Event], None],
    cancelled: Callable[[], bool] = lambda: False,
    scheduler: str | None = None,
    refits: bool = True,
) -> None:
    """After a cancel, the tuned model in hand finishes with its best so far, and no other starts.

    Runs that are spread have no use half done, so they are stopped by ending the process.
    """
    dataset, joint = cache(source.dataset), [task for task in tasks if task.key[1] == JOINT]

    def model_work(task: ModelTask) -> Callable[[Workers, Monitor], dict[Key, ModelRun]]:
        """A joint model is one fit for all targets."""
        given = {each.target: each.settings for each in joint if isinstance(each, ModelTask)}
        wanted = given if task.method == JOINT else {}
        each = [task.data.for_target(name) for name in task.data.targets] if wanted else [task.data]
        requests = [Request(dataset(data), wanted.get(data.target, task.settings)) for data in each]
        if wanted:
            check_joint(requests)
        # The model that is used reads blanks as the one that was scored does.
        zeros = requests[0].dataset.preparation.zeros
        wholes = [
            dataset(data.changed(blank_is_zero=zeros or data.blank_is_zero), "nothing") for data in each if refits
        ]
        return partial(_run_models, task, requests, wholes)

    def whole_run(task: Task) -> Callable[[], Run]:
        if isinstance(task, ModelTask):
            return partial(_alone, model_work(task))
        if isinstance(task, FoldTask):
            data = task.model.data.changed(split_seed=task.model.data.split_seed + task.shuffle)
            return partial(_run_fold, task.model, dataset(data, task.fold))
        return (
            partial(_run_trial, task, dataset(task.data))
            if isinstance(task, DataTrial)
            else partial(_run_function, task)
        )

    def spread_out(some: list[Task], workers: Workers) -> Iterator[Event]:
        """Of tasks that give the same numbers, one is done for all."""
        alike: dict[str, list[Task]] = {}
        for task in some:
            alike.setdefault(task.fingerprint(source), []).append(task)
        groups = list(alike.values())
        for place, run in spread([whole_run(task) for task, *_ in groups], workers.count, scheduler):
            yield from (Event(task.key, run) for task in groups[place])

    def one_by_one(some: list[Task], workers: Workers) -> Iterator[Event]:
        waiting = {task.key: task for task in some if isinstance(task, ModelTask)}
        while waiting and not cancelled():
            task = next(iter(waiting.values()))
            monitor = Monitor(partial(lambda key, progress: listener(Event(key, progress)), task.key), cancelled)
            for key, run in model_work(task)(workers, monitor).items():
                if waiting.pop(key, None) and not (task.baseline and run.cancelled):
                    yield Event(key, run)

    for task in joint[:1]:  # so that a refusal comes before any work
        whole_run(task)
    for spreads, some in groupby(tasks, is_spread):
        if not cancelled():
            with Workers(n_jobs) as workers:
                for event in (spread_out if spreads else one_by_one)(list(some), workers):
                    listener(event)


def _alone(work: Callable[[Workers, Monitor], dict[Key, ModelRun]]) -> ModelRun:
    (run,) = work(Workers(), Monitor()).values()
    return run


def _run_models(
    task: ModelTask, requests: list[Request], wholes: list[Dataset], workers: Workers, monitor: Monitor
) -> dict[Key, ModelRun]:
    """Score each model on the split, and then let it take in the rest of its table, if that is given."""
    started = time.perf_counter()
    fits = fit(requests, workers, monitor.part(0, 0.9), seed=task.seed, baseline=task.baseline)
    parts, seconds = list(map(_parts, fits)), time.perf_counter() - started
    used, cancelled = fits, fits[0].steps.cancelled
    if wholes and not cancelled:
        monitor.stage("refitting", 0.9, 1)
        used = refit(fits, wholes, workers, any(_is_surprise(each["test"]) for each in parts))
    runs: dict[Key, ModelRun] = {}
    for scored, predicted, final in zip(fits, parts, used, strict=True):
        changes = [note("refitted", note=each) for each in final.notes_on_rows() if each not in scored.notes]
        runs[scored.model.target, task.method] = ModelRun(
            predicted,
            seconds,
            scored.calibrated.calibration.rows,
            (*scored.notes, *changes),
            cancelled,
            {} if cancelled else _importance(scored),
            None if task.baseline else report(scored),
            final.model,
            Predicted.of(scored.dataset, scored.dataset.train[other[0]], other[1])
            if (other := scored.calibrated.other_kind)
            else None,
            None if cancelled else by_horizon(scored.model, scored.dataset),
        )
    return runs


def _is_surprise(test: Predicted) -> bool:
    """Whether any row misses by nearly twice the reach of its 95% interval."""
    predicted = test.distribution
    return bool(
        np.any(
            np.abs(predicted.target.latent(test.actual) - predicted.centre)
            > 1.75 * predicted.spread * predicted.shape.reach
        )
    )


def _parts(fitted: Fit) -> dict[Part, Predicted]:
    """A long table's training score rests on a sample."""
    dataset = fitted.dataset
    return {
        "training": _predicted(fitted, dataset.train[thinned(len(dataset.train), EXACT_ROWS)]),
        "validation": Predicted.of(dataset, fitted.held_rows, fitted.calibrated.held_out),
        "test": _predicted(fitted, dataset.test),
    }


def _predicted(fitted: Fit, rows: Indices) -> Predicted:
    dataset, model = fitted.dataset, fitted.model
    if (follower := model.follower) and follower.past.ageing:  # where its target goes unmeasured, as it does in use
        inputs, stale = follower.read(log_of(dataset, model.preparation)[0], np.argsort(dataset.order)[rows])
        return Predicted.of(dataset, rows, model.predictor.predict(*inputs).widened(stale.growth))
    return Predicted.of(dataset, rows, model.predictor.predict(*fitted.inputs(rows)))


def _importance(fitted: Fit) -> dict[str, float]:
    dataset, model = fitted.dataset, fitted.model
    if len(dataset.test) < 2:
        return {}
    x, y = fitted.inputs(dataset.test).x, dataset.y[dataset.test]
    rises = permutation_importance(model.predictor.roughly, x, y, model.preparation.owners)
    return dict.fromkeys(dataset.preparation.owners, 0.0) | rises


def _run_fold(task: ModelTask, dataset: Dataset) -> FoldRun:
    request = Request(dataset, task.settings)
    (fitted,) = fit([request], Workers(), Monitor(), seed=task.seed, baseline=task.baseline, check_intervals=False)
    return FoldRun(_predicted(fitted, dataset.test))


def _run_trial(task: DataTrial, dataset: Dataset) -> DataTrialRun:
    started = time.perf_counter()
    (fitted,) = fit(
        [Request(dataset, task.settings)], Workers(), Monitor(), seed=task.seed, search_seed=task.search_seed
    )
    tuned, test = fitted.steps.tuned, _predicted(fitted, dataset.test)
    assert tuned.search is not None
    validation = Predicted.of(dataset, fitted.held_rows, fitted.calibrated.held_out).scores["rmse"]
    seconds = time.perf_counter() - started
    return DataTrialRun(
        tuned.search, tuned.searched, seconds, fitted.notes, fitted.model.hyperparameters, validation, test
    )


def _run_function(task: FunctionTrial) -> TrialRun:
    settings, function = task.settings, Shifted(task.function, task.dimensions, task.seed)
    box = function.lower, function.upper
    first = first_population(task.search_seed, settings.chosen("population"), *box)
    optimizer = create_optimizer(
        settings.chosen("optimizer"), *box, first, settings.budget, task.search_seed, settings.optimizer_settings
    )
    done = search(function, optimizer, Workers(), Monitor())
    return TrialRun(done, function.dimensions, float(done.seconds[-1]), done.notes)
