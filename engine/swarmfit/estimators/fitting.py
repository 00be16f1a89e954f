"""Numbers in, a tuned and calibrated model out: the steps that every model and preset shares."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from swarmfit.analysis.metrics import errors
from swarmfit.arrays import Flags, Floats, Fold, Indices
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators import large
from swarmfit.estimators.accurate_gpr import ACCURATE_GPR, ACCURATE_GPR_LONG, FAST_GPR
from swarmfit.estimators.accurate_lssvm import ACCURATE_LSSVM, FAST_LSSVM
from swarmfit.estimators.calibration import Calibration, rows_needed
from swarmfit.estimators.classic import Classic
from swarmfit.estimators.distribution import Distribution, TargetMap
from swarmfit.estimators.holding_out import hold_out
from swarmfit.estimators.predictor import Predictor
from swarmfit.estimators.problem import Problem, Recipe, Tuned
from swarmfit.estimators.screening import copies, gross_outliers
from swarmfit.estimators.selection import Selection, narrowed, select_inputs, selection_seconds
from swarmfit.estimators.settings import RACE, Model, ModelSettings, Preset
from swarmfit.models.form import Rows
from swarmfit.models.kernels import KERNELS
from swarmfit.search.cost import validation_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension
from swarmfit.search.workers import Workers

RECIPES: dict[tuple[Model, Preset], Recipe] = {
    ("gpr", "accurate"): ACCURATE_GPR,
    ("gpr", "fast"): FAST_GPR,
    ("gpr", "classic"): Classic(),
    ("lssvm", "accurate"): ACCURATE_LSSVM,
    ("lssvm", "fast"): FAST_LSSVM,
    ("lssvm", "classic"): Classic(),
}
FEWEST_ROWS = 3
CALIBRATION_ROWS = 1500  # held out, in one fold, from a long table
CALIBRATION_FOLDS = 5
LONG_TABLE = 1000
# In time order, intervals are also tried on this last share of the rows, predicted in one go.
FAR_AHEAD = 0.25


@dataclass(frozen=True, eq=False)
class Training:
    """The training rows as numbers, in the user's units."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    row_numbers: Indices  # as the user counts them
    scheme: Scheme
    seed: int = 0
    owners: tuple[str, ...] = ()  # the user's column behind each input, where that is not the input itself

    def calibration_folds(self) -> list[Fold]:
        """The same for every model, and drawn apart from the folds that tune."""
        if len(self.y) > large.EXACT_ROWS:
            return [self.scheme.split(min(0.25, CALIBRATION_ROWS / len(self.y)), self.seed + 1)]
        return self.scheme.folds(CALIBRATION_FOLDS, self.seed + 1)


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


def recipe_for(settings: ModelSettings, rows: int) -> Recipe:
    recipe = RECIPES[settings.model, settings.preset]
    return ACCURATE_GPR_LONG if recipe is ACCURATE_GPR and rows > LONG_TABLE else recipe


def pose(training: Training, settings: ModelSettings, search_seed: int = 0) -> tuple[Problem, Scaling, TargetMap]:
    """Check and scale the rows."""
    y, (floor, ceiling) = training.y, settings.limits
    if len(y) < FEWEST_ROWS:
        raise InputError(f"A model needs at least {FEWEST_ROWS} training rows, and there are {len(y):,}.")
    if (floor is not None and y.min() < floor) or (ceiling is not None and y.max() > ceiling):
        raise InputError(f"The target runs from {y.min():g} to {y.max():g}, which breaks the limits stated for it.")
    scaling = Scaling.fit(training.x, settings.scaling)
    of_target = Scaling.fit(y[:, None], settings.scaling)
    centre, unit = float(of_target.centre[0]), float(of_target.unit[0])
    if np.isinf(unit):
        centre, unit = float(y[0]), abs(float(y[0])) or 1.0
    rows = Rows(scaling.apply(training.x), (y - centre) / unit)
    problem = Problem(rows, training.scheme, settings, training.names, unit, -centre / unit, training.seed, search_seed)
    return problem, scaling, TargetMap(centre, unit, limits=settings.limits)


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
        return _race(
            training,
            settings,
            partial(fit, workers=workers, search_seed=search_seed, check_intervals=check_intervals),
            monitor,
        )
    recipe = recipe or recipe_for(settings, len(training.y))
    solver = large.choose_solver(settings, len(training.y))
    problem, scaling, target = pose(training, settings, training.seed if search_seed is None else search_seed)
    repeated, outliers = _screen(problem)
    kept = ~repeated & ~outliers
    folds = [(rows[kept[rows]], held) for rows, held in training.calibration_folds() if kept[rows].any()]
    # A long table has one calibration fold. Tuning keeps to that fold's training rows, and so is not repeated.
    apart = len(training.y) > large.EXACT_ROWS and solver != "exact"
    among = folds[0][0] if apart else np.flatnonzero(kept)

    columns, selection = np.arange(len(training.names)), None
    if settings.select_inputs:
        selection = select_inputs(
            problem.take(among), training.owners or training.names, workers, monitor.stage("Choosing inputs", 0, 0.4)
        )
        columns = selection.columns
        problem = narrowed(problem, selection.columns)
        monitor = monitor.stage("Tuning", 0.4, 1)
    tuning = problem.take(among) if solver == "exact" else large.sample(problem, among)
    share = (
        0.98 * recipe.seconds(settings, *tuning.rows.x.shape)[0] / fit_seconds(recipe, settings, *problem.rows.x.shape)
    )
    tuned = recipe.tune(tuning, workers, monitor.stage("Tuning", 0, share))
    if solver != "exact":
        tuned = large.finish(recipe, tuned, problem, among, solver, monitor.stage("Fitting all the rows", share, 1))
    target = replace(target, transform=tuned.members[0].form.transform, power=float(tuned.members[0].vector[-1]))

    predict = partial(hold_out, recipe if check_intervals and not apart else None, tuned, problem, workers=workers)
    held = predict(folds, monitor=monitor.stage("Checking the intervals", share, 1))
    latent = target.latent(training.y)
    sound = kept[held.rows] | ~kept[held.rows].any()
    calibration = Calibration.fit(
        latent[held.rows][sound], held.centre[sound], held.spread[sound], even=problem.scheme.ordered
    )
    widening = 1.0
    if problem.scheme.ordered and len(training.y) >= 4 * rows_needed(0.95):
        rows, later = (part[kept[part]] for part in problem.scheme.split(FAR_AHEAD, 0))
        if len(rows) and len(later):
            far = predict([(rows, later[:: -(-len(later) // CALIBRATION_ROWS)])], monitor=monitor.silent())
            widening = calibration.shortfall(latent[far.rows], far.centre, far.spread)
            calibration = calibration.widened(widening)

    predictor = Predictor(
        scaling, columns, target, problem.rows.take(np.flatnonzero(kept)), tuned.members, calibration, tuned.local
    )
    held_out = calibration.apply(held.centre, held.spread, target)
    evaluations = tuned.evaluations + held.evaluations + (selection.evaluations if selection else 0)
    set_aside = np.flatnonzero(repeated), np.flatnonzero(outliers)
    return Fit(
        predictor, tuned, tuning, held.rows, held_out, evaluations, monitor.cancelled(), *set_aside, widening, selection
    )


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


def searched_dimensions(training: Training, settings: ModelSettings) -> tuple[Dimension, ...]:
    """What the optimiser would search. Nothing is fitted."""
    problem = pose(training, settings)[0]
    return recipe_for(settings, len(training.y)).space(problem.subset(large.EXACT_ROWS)).dimensions


def fit_seconds(recipe: Recipe, settings: ModelSettings, rows: int, inputs: int, check_intervals: bool = True) -> float:
    """Roughly, on one core."""
    if settings.kernel == RACE:
        return sum(
            fit_seconds(recipe, settings.changed(kernel=name), rows, inputs, check_intervals) for name in KERNELS
        )
    if settings.select_inputs:
        choosing = selection_seconds(rows)
        return choosing + fit_seconds(recipe, settings.changed(select_inputs=False), rows, inputs, check_intervals)
    if rows > large.EXACT_ROWS and settings.solver != "exact":
        solves = 1.3 * validation_seconds(rows) if rows <= large.MOST_EXACT_ROWS else 5.0 + 1e-4 * rows
        return recipe.seconds(settings, large.sample_size(settings), inputs)[0] + solves
    tune, retune = recipe.seconds(settings, rows, inputs)
    return tune + check_intervals * CALIBRATION_FOLDS * retune + 8 * validation_seconds(rows)


def _screen(problem: Problem) -> tuple[Flags, Flags]:
    repeated = copies(problem.rows.x, problem.rows.y)
    outliers = np.zeros(len(problem.rows), dtype=bool)
    if np.sum(~repeated) < FEWEST_ROWS:
        repeated[:] = False
    if problem.settings.chosen("outliers") is not False:
        outliers[~repeated] = gross_outliers(problem.take(np.flatnonzero(~repeated)))
    return repeated, outliers
