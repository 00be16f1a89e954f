"""Numbers in, a tuned and calibrated model out: the steps that every model and preset shares."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from swarmfit.analysis.metrics import errors
from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.estimators.forecasting import for_later_rows
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.settings import RACE, ModelSettings
from swarmfit.models.kernels import KERNELS
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning import large
from swarmfit.tuning.calibrating import HeldOut, hold_out
from swarmfit.tuning.problem import Problem, Recipe, Tuned
from swarmfit.tuning.recipes.registry import fit_seconds, recipe_for
from swarmfit.tuning.screening import copies, gross_outliers
from swarmfit.tuning.selection.subsets import Selection, narrowed, select_inputs
from swarmfit.tuning.training import FEWEST_ROWS, Training, pose


@dataclass(frozen=True, eq=False)
class Fit:
    predictor: Predictor
    tuned: Tuned
    tuned_on: Problem
    # Training rows predicted by models tuned and fitted without them, and those predictions.
    held_rows: Indices
    held_out: Distribution
    evaluations: int
    cancelled: bool
    copies: Indices
    outliers: Indices = field(default_factory=lambda: np.array([], dtype=np.intp))
    widening: float = 1.0  # of the intervals, to hold far ahead in time
    selection: Selection | None = None
    race: dict[str, float] = field(default_factory=dict)  # each kernel's validation RMSE, the best first


def fit(
    training: Training,
    settings: ModelSettings,
    workers: Workers,
    monitor: Monitor,
    *,
    search_seed: int | None = None,
    recipe: Recipe | None = None,
    check_intervals: bool = True,
) -> Fit:
    """Without `check_intervals`, folds are not tuned again. That is quicker, where only the predictions are wanted."""
    if settings.kernel == RACE:
        fit_one = partial(fit, workers=workers, search_seed=search_seed, check_intervals=check_intervals)
        return _race(training, settings, fit_one, monitor)
    recipe = recipe or recipe_for(settings, len(training.y))
    solver = large.choose_solver(settings, len(training.y))
    problem, scaling, target = pose(training, settings, training.seed if search_seed is None else search_seed)

    monitor = monitor.stage("Looking over the rows", 0, 1)
    repeated, outliers = _screen(problem)
    kept = ~repeated & ~outliers
    folds = [(rows[kept[rows]], held) for rows, held in training.calibration_folds() if kept[rows].any()]
    # A long table has one calibration fold. Tuning keeps to that fold's training rows, and so is not repeated.
    is_tuned_apart = len(training.y) > large.EXACT_ROWS and solver != "exact"
    among = folds[0][0] if is_tuned_apart else np.flatnonzero(kept)

    columns, selection = np.arange(len(training.names)), None
    if settings.select_inputs:
        watch = monitor.stage("Choosing inputs", 0, 0.4)
        selection = select_inputs(problem.take(among), training.owners or training.names, workers, watch)
        columns, problem = selection.columns, narrowed(problem, selection.columns)
        monitor = monitor.stage("Tuning", 0.4, 1)

    tuning = problem.take(among) if solver == "exact" else large.sample(problem, among)
    share = recipe.seconds(settings, *tuning.rows.x.shape)[0] / fit_seconds(recipe, settings, *problem.rows.x.shape)
    share = min(share, 0.98)
    tuned = recipe.tune(tuning, workers, monitor.stage("Tuning", 0, share))
    if solver != "exact":
        tuned = large.finish(recipe, tuned, problem, among, solver, monitor.stage("Fitting all the rows", share, 1))
    if is_tuned_apart and monitor.cancelled():
        tuned, few = large.cut_short(tuned, problem, among)
        folds, kept = [(few, folds[0][1])], np.isin(np.arange(len(kept)), few)

    lead = tuned.members[0]
    target = replace(target, transform=lead.form.transform, power=float(lead.vector[-1]))
    retuning = recipe if check_intervals and not is_tuned_apart else None
    predict = partial(hold_out, retuning, tuned, problem, workers=workers)
    held = predict(folds, monitor=monitor.stage("Checking the intervals", share, 1))
    latent = target.latent(training.y)
    calibration = _calibrated(held, latent, ~repeated & ~outliers, problem.scheme.ordered)
    widening = 1.0
    if problem.scheme.ordered and not monitor.cancelled():
        quietly = partial(predict, monitor=monitor.silent())
        calibration, widening = for_later_rows(calibration, quietly, problem, latent, kept)

    rows = problem.rows.take(np.flatnonzero(kept))
    return Fit(
        Predictor(scaling, columns, target, rows, tuned.members, calibration, tuned.local),
        tuned,
        tuning,
        held_rows=held.rows,
        held_out=calibration.apply(held.centre, held.spread, target),
        evaluations=tuned.evaluations + held.evaluations + (selection.evaluations if selection else 0),
        cancelled=monitor.cancelled(),
        copies=np.flatnonzero(repeated),
        outliers=np.flatnonzero(outliers),
        widening=widening,
        selection=selection,
    )


def _calibrated(held: HeldOut, latent: Floats, sound: Flags, in_time_order: bool) -> Calibration:
    """Copies and outliers have no say, unless no other row was held out."""
    counted = sound[held.rows] | ~sound[held.rows].any()
    return Calibration.fit(latent[held.rows][counted], held.centre[counted], held.spread[counted], even=in_time_order)


def _race(training: Training, settings: ModelSettings, fit_one: Callable[..., Fit], monitor: Monitor) -> Fit:
    """A whole fit for each kernel. They are ranked on the same held-out rows."""
    fits: dict[str, Fit] = {}
    for place, name in enumerate(KERNELS):
        if not (fits and monitor.cancelled()):
            part = monitor.stage("Racing", place / len(KERNELS), (place + 1) / len(KERNELS))
            fits[name] = fit_one(training, settings.changed(kernel=name), monitor=part)
    scores = {name: errors(training.y[each.held_rows], each.held_out.mean)["rmse"] for name, each in fits.items()}
    ranked = dict(sorted(scores.items(), key=lambda pair: pair[1]))
    spent = sum(each.evaluations for each in fits.values())
    return replace(fits[next(iter(ranked))], race=ranked, evaluations=spent, cancelled=monitor.cancelled())


def _screen(problem: Problem) -> tuple[Flags, Flags]:
    repeated = copies(problem.rows.x, problem.rows.y)
    outliers = np.zeros(len(problem.rows), dtype=bool)
    if np.sum(~repeated) < FEWEST_ROWS:
        repeated[:] = False
    if problem.settings.chosen("outliers") is not False:
        outliers[~repeated] = gross_outliers(problem.take(np.flatnonzero(~repeated)))
    return repeated, outliers
