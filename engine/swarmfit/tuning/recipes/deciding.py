"""A validation error that the user chose for GPR has the last word over what the likelihood proposes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import validation_seconds
from swarmfit.search.loop import evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import FITNESSES
from swarmfit.search.space import ClippedSpace, Dimension, Space
from swarmfit.tuning.problem import Problem, Tuned
from swarmfit.tuning.recipes.exploring import objective_of
from swarmfit.tuning.recipes.polishing import polish
from swarmfit.tuning.recipes.spaces import found_of, full_space

BUDGET = 30  # of each polish
# In decades. Only two parameters move, because a validation error fits its own folds' noise when given many.
SHIFTS = (Dimension("noise", -6, 6), Dimension("length_scale", -2, 2))


def error_decides(settings: ModelSettings) -> bool:
    return FITNESSES[settings.chosen("fitness")].loss is not None


def decided(proposals: Sequence[Member], problem: Problem, finalists: int, workers: Workers, monitor: Monitor) -> Tuned:
    """The proposals with the lowest fitness are polished on it, and the best of those is the model."""
    spaces = [_around(member, problem) for member in proposals]
    fitness = workers.map(partial(_unmoved, problem), spaces, validation_seconds(len(problem.rows)))
    polished = [
        (spaces[place], polish(problem, spaces[place], np.zeros(len(SHIFTS)), BUDGET, part, fitness[place]))
        for place, part in monitor.each(np.argsort(fitness, kind="stable")[:finalists].tolist())
    ]
    space, best = min(polished, key=lambda pair: pair[1].fitness)
    member = Member(space.form, space.vector(best.point))
    return Tuned((member,), found_of(member, problem), len(spaces) + sum(each.evaluations for _, each in polished))


def _unmoved(problem: Problem, space: Space) -> float:
    return evaluate(objective_of(problem, space), np.zeros(len(SHIFTS)))


def _around(member: Member, problem: Problem) -> Space:
    """The member with its noise shifted, and all its kernels' length scales together."""
    form, whole = member.form, full_space(member.form, problem)
    matrix = np.zeros((len(form.slots), len(SHIFTS)))
    matrix[form.places("noise"), 0] = 1.0
    for term in range(len(form.kernels)):
        matrix[form.places("length", term), 1] = 1.0
    return ClippedSpace(form, SHIFTS, matrix, member.vector, (whole.lower, whole.upper))
