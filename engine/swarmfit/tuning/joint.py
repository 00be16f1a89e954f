"""One coregionalised GP for several targets: their rows are stacked, and each row says which target it holds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swarmfit.data.splits import Scheme
from swarmfit.errors import InputError
from swarmfit.fitted.calibration import Calibration
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Rows
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.calibrating import hold_out
from swarmfit.tuning.fitting import Fit
from swarmfit.tuning.recipes.registry import recipe_for
from swarmfit.tuning.screening import copies
from swarmfit.tuning.training import CALIBRATION_FOLDS, Training, pose

MOST_VALUES = 3000


def fit_jointly(
    trainings: Sequence[Training], settings: ModelSettings, workers: Workers, monitor: Monitor
) -> list[Fit]:
    """One fit for each target. They share everything but the calibration. Groups must be labelled alike in all."""
    monitor = monitor.stage("Stacking the targets", 0, 1)
    sizes, first = [len(training.y) for training in trainings], trainings[0]
    if first.scheme.ordered or sum(sizes) > MOST_VALUES:
        raise InputError(
            f"A joint model takes up to {MOST_VALUES:,} target values that are not in time order. Use one model a "
            "target."
        )
    settings = ModelSettings(
        model="gpr", preset="fast" if settings.preset == "fast" else "accurate", scaling=settings.scaling
    )
    targets = [pose(training, settings)[2] for training in trainings]
    x = np.vstack([training.x for training in trainings])
    task = np.repeat(np.arange(len(sizes)), sizes)
    y = np.concatenate([target.latent(training.y) for target, training in zip(targets, trainings, strict=True)])
    scheme = Scheme(np.concatenate([training.scheme.groups for training in trainings]))
    problem, scaling, _ = pose(replace(first, x=x, y=y, scheme=scheme), settings, first.seed)
    problem = replace(problem, rows=Rows(np.column_stack([problem.rows.x, task]), y), tasks=len(sizes))

    kept = ~copies(problem.rows.x, y)
    recipe, trusted = recipe_for(settings, len(y)), problem.take(np.flatnonzero(kept))
    tuned = recipe.tune(trusted, workers, monitor.stage("Tuning", 0, 0.75))
    folds = [(rows[kept[rows]], held) for rows, held in scheme.folds(CALIBRATION_FOLDS, first.seed + 1)]
    held = hold_out(recipe, tuned, problem, folds, workers, monitor.stage("Checking the intervals", 0.75, 1))

    fits = []
    for number, target in enumerate(targets):
        own, start = task[held.rows] == number, sum(sizes[:number])
        calibration = Calibration.fit(y[held.rows[own]], held.centre[own], held.spread[own])
        predictor = Predictor(
            scaling, np.arange(x.shape[1]), target, trusted.rows, tuned.members, calibration, task=number
        )
        held_out = calibration.apply(held.centre[own], held.spread[own], target)
        evaluations = (tuned.evaluations + held.evaluations) // len(sizes)  # this target's share
        repeated = np.flatnonzero(~kept[task == number])
        fits.append(
            Fit(
                predictor,
                replace(tuned, stages=()),
                trusted,
                held.rows[own] - start,
                held_out,
                evaluations,
                monitor.cancelled(),
                repeated,
            )
        )
    return fits
