"""Predictions for rows that neither tuned nor fitted the model that predicts them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Fold, Indices
from swarmfit.fitted.blend import Blend
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Problem, Recipe, Tuned

FEWEST_TO_RETUNE = 3


class HeldOut(NamedTuple):
    """In the latent units of the leading member."""

    rows: Indices
    centre: Floats
    spread: Floats
    evaluations: int


def hold_out(
    recipe: Recipe | None, tuned: Tuned, problem: Problem, folds: Sequence[Fold], workers: Workers, monitor: Monitor
) -> HeldOut:
    """With no recipe, and after a cancel, the parameters stay as they were tuned."""
    done: list[HeldOut] = []
    light = Tuned(tuned.members, searched=tuned.searched, local=tuned.local)
    seconds = recipe.seconds(problem.settings, *problem.rows.x.shape)[1] if recipe else 0.0
    while len(done) < len(folds):
        task = partial(_predict_fold, None if monitor.cancelled() else recipe, light, problem)
        done += workers.map(task, folds[len(done) :][: workers.count], seconds)
        monitor.advance(len(done) / len(folds))
    rows, centres, spreads, evaluations = zip(*done, strict=True)
    return HeldOut(np.concatenate(rows), np.concatenate(centres), np.concatenate(spreads), sum(evaluations))


def _predict_fold(recipe: Recipe | None, tuned: Tuned, problem: Problem, fold: Fold) -> HeldOut:
    rows, held = fold
    inner = problem.take(rows)
    can_retune = len(np.unique(inner.scheme.groups)) >= FEWEST_TO_RETUNE + inner.scheme.gap
    retuned = recipe.retune(tuned, inner) if recipe and can_retune else Tuned(tuned.members)
    blend = Blend(retuned.members, inner.rows, tuned.members[0], tuned.local)
    return HeldOut(held, *blend.predict(problem.rows.x[held]), retuned.evaluations)
