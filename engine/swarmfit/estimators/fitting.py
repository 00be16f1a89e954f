"""Numbers in, a tuned and calibrated model out: the steps that every model and preset shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from swarmfit.arrays import Flags, Floats, Fold, Indices
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.estimators import large
from swarmfit.estimators.accurate_gpr import ACCURATE_GPR, ACCURATE_GPR_LONG, FAST_GPR
from swarmfit.estimators.accurate_lssvm import ACCURATE_LSSVM, FAST_LSSVM
from swarmfit.estimators.blend import Blend
from swarmfit.estimators.calibration import Calibration, rows_needed
from swarmfit.estimators.classic import Classic
from swarmfit.estimators.distribution import Distribution, TargetMap
from swarmfit.estimators.problem import Member, Problem, Recipe, Tuned
from swarmfit.estimators.screening import copies, gross_outliers
from swarmfit.estimators.settings import Model, ModelSettings, Preset
from swarmfit.models.form import Rows
from swarmfit.models.kernels import KERNELS
from swarmfit.search.cost import validation_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension
from swarmfit.search.workers import Workers, one_blas_thread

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

    def calibration_folds(self) -> list[Fold]:
        """The same for every model, and drawn apart from the folds that tune."""
        if len(self.y) > large.EXACT_ROWS:
            return [self.scheme.split(min(0.25, CALIBRATION_ROWS / len(self.y)), self.seed + 1)]
        return self.scheme.folds(CALIBRATION_FOLDS, self.seed + 1)


@dataclass(frozen=True, eq=False)
class Predictor:
    """All that predicting needs."""

    scaling: Scaling
    target: TargetMap
    rows: Rows
    members: tuple[Member, ...]
    calibration: Calibration
    local: bool = False  # predict from the nearest rows only

    @cached_property
    def blend(self) -> Blend:
        return Blend(self.members, self.rows, self.members[0], self.local)

    def predict(self, x: Floats) -> Distribution:
        with one_blas_thread():
            return self.calibration.apply(*self.blend.predict(self.scaling.apply(x)), self.target)

    def is_consistent(self, inputs: int) -> bool:
        """Whether the parts fit together, as those from a file may not."""
        rows, shape = len(self.rows.y), self.calibration.shape
        sizes = {self.rows.x.shape[1:], *(array.shape for array in vars(self.scaling).values()), (inputs,)}
        forms = all(
            set(member.form.kernels) <= set(KERNELS)
            and member.form.inputs == inputs
            and member.vector.shape == (len(member.form.slots),)
            for member in self.members
        )
        return (
            len(sizes) == 1
            and 0 < len(self.rows.x) == rows
            and (self.local or rows <= large.MOST_EXACT_ROWS)
            and forms
            and bool(self.members)
            and shape.scores.shape == shape.sizes.shape
        )

    def __getstate__(self) -> dict[str, Any]:
        """The factors are large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "blend"}


@dataclass(frozen=True, eq=False)
class Fit:
    predictor: Predictor
    tuned: Tuned
    tuned_on: Rows
    # Training rows predicted by models tuned and fitted without them, and those predictions.
    held_rows: Indices
    held_out: Distribution
    copies: Indices
    outliers: Indices
    evaluations: int
    cancelled: bool
    widening: float  # of the intervals, to hold far ahead in time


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
    scaling, of_target = Scaling.fit(training.x, settings.scaling), Scaling.fit(y[:, None], settings.scaling)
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
    recipe = recipe or recipe_for(settings, len(training.y))
    solver = large.choose_solver(settings, len(training.y))
    problem, scaling, target = pose(training, settings, training.seed if search_seed is None else search_seed)
    repeated, outliers = _screen(problem)
    kept = ~repeated & ~outliers
    trusted = problem.take(np.flatnonzero(kept))

    folds = [(rows[kept[rows]], held) for rows, held in training.calibration_folds() if kept[rows].any()]
    # With one calibration fold, tuning keeps to its training rows, and so need not be repeated.
    is_long = len(folds) == 1 and len(training.y) > large.EXACT_ROWS
    among = folds[0][0] if is_long else np.flatnonzero(kept)
    tuning = trusted if solver == "exact" else large.sample(problem, among)

    tune_seconds, retune_seconds = recipe.seconds(settings, *tuning.rows.x.shape)
    share = tune_seconds / fit_seconds(recipe, settings, *trusted.rows.x.shape)
    tuned = recipe.tune(tuning, workers, monitor.stage("Tuning", 0, 0.98 * share))
    if solver != "exact":  # each member of a blend would need a long solve of its own
        tuned, last = replace(tuned, members=(replace(tuned.members[0], weight=1.0),)), tuning
        if solver == "subsets" and settings.preset == "accurate" and not monitor.cancelled():
            grown = recipe.retune(tuned, last := large.sample(problem, among, growth=2))
            tuned = replace(tuned, members=grown.members, evaluations=tuned.evaluations + grown.evaluations)
        tuned = replace(tuned, notes=[*tuned.notes, large.describe(solver, len(trusted.rows), len(last.rows))])
    tuned = replace(tuned, local=solver == "neighbours")
    lead = tuned.members[0]
    target = replace(target, transform=lead.form.transform, power=float(lead.vector[-1]))

    retuning = recipe if check_intervals and (solver == "exact" or not is_long) else None
    watch = monitor.stage("Checking the intervals", 0.98 * share, 1)
    centre, spread, evaluations = _hold_out(retuning, tuned, problem, folds, workers, watch, retune_seconds)
    held = np.concatenate([held for _, held in folds])
    sound = kept[held] if kept[held].any() else np.ones(len(held), dtype=bool)
    latent, widening = target.latent(training.y), 1.0
    calibration = Calibration.fit(latent[held][sound], centre[sound], spread[sound], even=problem.scheme.ordered)
    if problem.scheme.ordered and len(training.y) >= 4 * rows_needed(0.95):
        rows, far = problem.scheme.split(FAR_AHEAD, 0)
        far = far[:: -(-len(far) // CALIBRATION_ROWS)]
        far_centre, far_spread, _ = _hold_out(
            retuning, tuned, problem, [(rows[kept[rows]], far[kept[far]])], workers, monitor.silent(), 0
        )
        widening = calibration.shortfall(latent[far[kept[far]]], far_centre, far_spread)
        calibration = calibration.widened(widening)
    return Fit(
        Predictor(scaling, target, trusted.rows, tuned.members, calibration, tuned.local),
        tuned,
        tuning.rows,
        held,
        calibration.apply(centre, spread, target),
        np.flatnonzero(repeated),
        np.flatnonzero(outliers),
        tuned.evaluations + evaluations,
        monitor.cancelled(),
        widening,
    )


def searched_dimensions(training: Training, settings: ModelSettings) -> tuple[Dimension, ...]:
    """What the optimiser would search. Nothing is fitted."""
    problem = pose(training, settings)[0]
    return recipe_for(settings, len(training.y)).space(problem.subset(large.EXACT_ROWS)).dimensions


def fit_seconds(recipe: Recipe, settings: ModelSettings, rows: int, inputs: int, check_intervals: bool = True) -> float:
    """Roughly, on one core."""
    if rows > large.EXACT_ROWS and settings.solver != "exact":
        solves = 1.3 * validation_seconds(rows) if rows <= large.MOST_EXACT_ROWS else 5.0 + 1e-4 * rows
        return recipe.seconds(settings, large.sample_size(settings), inputs)[0] + solves
    tune, retune = recipe.seconds(settings, rows, inputs)
    return tune + check_intervals * CALIBRATION_FOLDS * retune + 8 * validation_seconds(rows)


def _screen(problem: Problem) -> tuple[Flags, Flags]:
    repeated, outliers = copies(problem.rows.x, problem.rows.y), np.zeros(len(problem.rows), dtype=bool)
    if np.sum(~repeated) < FEWEST_ROWS:
        repeated[:] = False
    if problem.settings.chosen("outliers") is not False:
        outliers[~repeated] = gross_outliers(problem.take(np.flatnonzero(~repeated)))
    return repeated, outliers


def _hold_out(
    recipe: Recipe | None,
    tuned: Tuned,
    problem: Problem,
    folds: Sequence[Fold],
    workers: Workers,
    monitor: Monitor,
    seconds: float,
) -> tuple[Floats, Floats, int]:
    """Each fold's latent predictions, and the evaluations that they took. After a cancel, none is retuned."""
    done: list[tuple[Floats, Floats, int]] = []
    light = replace(tuned, search=None)
    while len(done) < len(folds):
        task = partial(_predict_fold, None if monitor.cancelled() else recipe, light, problem)
        done += workers.map(task, folds[len(done) :][: workers.count], seconds)
        monitor.advance(len(done) / len(folds))
    centres, spreads, evaluations = zip(*done, strict=True)
    return np.concatenate(centres), np.concatenate(spreads), sum(evaluations)


def _predict_fold(recipe: Recipe | None, tuned: Tuned, problem: Problem, fold: Fold) -> tuple[Floats, Floats, int]:
    rows, held = fold
    inner = problem.take(rows)
    can_retune = len(np.unique(inner.scheme.groups)) >= FEWEST_ROWS + inner.scheme.gap
    retuned = recipe.retune(tuned, inner) if recipe and can_retune else Tuned(tuned.members)
    return *Blend(retuned.members, inner.rows, tuned.members[0], tuned.local).predict(
        problem.rows.x[held]
    ), retuned.evaluations
