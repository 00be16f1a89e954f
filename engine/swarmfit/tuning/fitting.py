"""The four steps that every model shares: screen, select, tune and calibrate."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from swarmfit.analysis.metrics import errors
from swarmfit.errors import InputError
from swarmfit.fitted.settings import RACE, ModelSettings
from swarmfit.models.kernels import KERNELS
from swarmfit.parallel.spreading import spread
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension
from swarmfit.tuning import large
from swarmfit.tuning.baselines import Learner
from swarmfit.tuning.calibrating import calibrate
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.outcome import Fit, Steps
from swarmfit.tuning.posing import Request, check_joint, pose
from swarmfit.tuning.precision import with_precisions
from swarmfit.tuning.problem import Problem, Recipe, Screened, Tuned
from swarmfit.tuning.recipes.registry import RECIPES, fit_seconds, method_for
from swarmfit.tuning.screening import screen
from swarmfit.tuning.selection.subsets import narrowed, select


def fit(
    requests: Sequence[Request],
    workers: Workers,
    monitor: Monitor,
    *,
    seed: int = 0,
    search_seed: int | None = None,
    baseline: str | None = None,
    check_intervals: bool = True,
) -> list[Fit]:
    """One fit for each request. Several make one joint model, which shares all but the calibration and the limits.

    Without `check_intervals`, folds are not tuned again. That is quicker, where only the predictions are wanted.
    """
    if requests[0].settings.kernel == RACE:
        each = partial(fit, workers=workers, seed=seed, search_seed=search_seed, check_intervals=check_intervals)
        return _race(requests, each, monitor)
    if len(requests) > 1:
        check_joint(requests)
    stacked = sorted(requests, key=lambda request: request.dataset.data.target)  # so that their order changes nothing
    problem = pose(stacked, seed, seed if search_seed is None else search_seed)
    settings, method = problem.settings, method_for(problem.settings, len(problem.rows), baseline)
    if (settings.periodic or settings.quadratic) and problem.time is None:
        raise InputError("A periodic or a quadratic term needs rows in time order, with time among the inputs.")
    selecting, tuning = _shares(method, problem)

    monitor.stage("screening", 0, 0)
    problem = with_precisions(problem, stacked)
    screened = screen(problem, "exact" if isinstance(method, Learner) else large.choose_solver(problem))
    problem, selection = select(problem, screened, workers, monitor.stage("selecting", 0, selecting))
    tuned, screened = _tune(method, problem, screened, workers, monitor.stage("tuning", selecting, tuning))
    calibrated = calibrate(
        method, check_intervals, tuned, problem, screened, workers, monitor.stage("calibrating", tuning, 1)
    )

    steps = Steps(baseline, problem, screened, selection, tuned, cancelled=monitor.cancelled())
    return [Fit(*request, steps, calibrated[request.dataset.data.target]) for request in requests]


def fit_targets(requests: Sequence[Request], n_jobs: int | None, seed: int, baseline: str | None) -> list[Fit]:
    """As one joint model if that is asked for, and otherwise each by itself."""
    fit_some = partial(fit, monitor=Monitor(), seed=seed, baseline=baseline)
    with Workers(n_jobs) as workers:
        if len(requests) == 1 or requests[0].settings.joint:
            return fit_some(requests, workers)
        fits = dict(spread([partial(fit_some, [request], Workers()) for request in requests], workers.count, None))
    return [fits[place][0] for place in sorted(fits)]


def searched_dimensions(dataset: Dataset, settings: ModelSettings) -> tuple[Dimension, ...]:
    """What the optimiser would search. Nothing is fitted, and a long table is only glimpsed."""
    problem, _ = narrowed(pose([Request(dataset.glimpse, settings)]), ())
    return RECIPES[settings.model, settings.preset].space(problem).dimensions


def _shares(method: Recipe | Learner, problem: Problem) -> tuple[float, float]:
    """How much of the whole fit is done after selecting, and after tuning."""
    if isinstance(method, Learner):
        return 0.0, 0.0
    settings, (rows, inputs) = problem.settings.changed(select_inputs=False), problem.size
    selecting = 0.4 if problem.settings.select_inputs else 0.0
    tuning = method.seconds(settings, large.rows_tuned(settings, rows), inputs)[0]
    return selecting, selecting + (1 - selecting) * min(tuning / fit_seconds(method, settings, rows, inputs), 0.98)


def _tune(
    method: Recipe | Learner, problem: Problem, screened: Screened, workers: Workers, monitor: Monitor
) -> tuple[Tuned, Screened]:
    if isinstance(method, Learner):
        return Tuned(()), screened
    if screened.solver != "exact":
        return large.tune(method, problem, screened, workers, monitor)
    rows = problem.take(screened.for_tuning)
    return replace(method.tune(rows, workers, monitor), on=rows), screened


def _race(requests: Sequence[Request], fit_one: Callable[..., list[Fit]], monitor: Monitor) -> list[Fit]:
    """A whole fit for each kernel. They are ranked on the same held-out rows."""
    entrants = {
        name: fit_one([each._replace(settings=each.settings.changed(kernel=name)) for each in requests], monitor=part)
        for name, part in monitor.each(list(KERNELS))
    }
    scores = {
        name: [errors(each.dataset.y[each.held_rows], each.calibrated.held_out.mean)["rmse"] for each in fits]
        for name, fits in entrants.items()
    }
    ranked = sorted(scores, key=lambda name: np.prod(scores[name]))
    return [
        replace(
            best,
            settings=request.settings,
            steps=replace(best.steps, cancelled=monitor.cancelled()),
            race={name: scores[name][place] for name in ranked},
            spent_before=sum(entrants[name][place].evaluations for name in ranked[1:]),
        )
        for place, (request, best) in enumerate(zip(requests, entrants[ranked[0]], strict=True))
    ]
