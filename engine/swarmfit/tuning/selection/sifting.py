"""On a wide table, the few inputs that the kernels need. The linear trend still sees them all."""

import math
from dataclasses import replace

import numpy as np

from swarmfit.analysis.effects import main_effects
from swarmfit.arrays import Floats
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.solver import condition
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import VERY_WIDE, WIDE, Problem
from swarmfit.tuning.recipes.bounds import length_bounds
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.recipes.spaces import make_form

ROWS = 600
STEPS = 15
MOST_SHORTLISTED = 40
MOST_KEPT = 2 / 3  # of the inputs; beyond that, there is little to gain
# An input must be worth this much log likelihood to stay. Chance alone seldom gives more.
WORTH = 4.0
# In log10. An input with a longer length scale does nothing that the trend cannot.
IDLE = 2.5


def sifted(problem: Problem, workers: Workers, monitor: Monitor) -> tuple[Problem, int]:
    """The problem with its kernels narrowed, if the evidence is for that; and the evaluations spent."""
    settings, inputs = problem.settings, problem.size[1]
    # To leave an input out is to give it an endless length scale, which the user may have ruled out.
    capped = {
        column
        for column in range(len(problem.names))
        if (asked := length_bounds(problem, [column])) and asked[1] < IDLE
    }
    if inputs < WIDE or problem.tasks or settings.chosen("per_input") is False or len(capped) > MOST_KEPT * inputs:
        return problem, 0
    # The judge is the same plain model whatever the user chose.
    judge = replace(problem.subset(ROWS), settings=ModelSettings(model="gpr"))
    every_descent: list[Descent] = []

    def descents(refiner: Refiner, starts: list[Floats], start: float, end: float) -> list[Descent]:
        states = refiner.race(list(map(Descent, starts)), STEPS, workers, monitor.part(start, end))
        every_descent.extend(states)
        return states

    def charged(refiner: Refiner, state: Descent) -> float:
        """A subset was picked from all that there are of its size, and pays for that."""
        return refiner.cost(state) + math.log(math.comb(inputs, len(set(refiner.space.form.leaders))))

    shortlist = _with_kin(judge, capped.union(_shortlist(judge))) if judge.is_very_wide else None
    whole, one_scale = _plain(replace(judge, kernel_inputs=shortlist)), _plain(judge, per_input=False)
    states = descents(whole, [whole.informed_start(), whole.usual_starts()[0]], 0, 0.7)
    best, lowest = shortlist, charged(whole, states[0])
    if np.isfinite(lowest) and not monitor.cancelled():
        if (cost := one_scale.cost(descents(one_scale, one_scale.starts(), 0.7, 0.8)[0])) < lowest:
            best, lowest = None, cost
        worth = max(WORTH, math.log(inputs) - 1)
        subsets = {_with_kin(judge, capped.union(_needed(whole, state, worth))): state for state in reversed(states)}
        for kept, state in subsets.items():
            if not kept or len({problem.owners[column] for column in kept}) > MOST_KEPT * inputs:
                continue
            narrow = _plain(replace(judge, kernel_inputs=kept))
            (found,) = descents(narrow, [narrow.carried(whole.space.form, state.point)], 0.8, 1)
            if (cost := charged(narrow, found)) < lowest:
                best, lowest = kept, cost
    return replace(problem, kernel_inputs=best), sum(state.evaluations for state in every_descent)


def _shortlist(problem: Problem) -> list[int]:
    """The inputs with the clearest effects of their own, and some doubtful ones."""
    wanted = int(np.clip(len(problem.rows) // 8, 1, MOST_SHORTLISTED))
    return list(np.flatnonzero(main_effects(problem.rows.x, problem.rows.y, at_least=wanted)).tolist())


def _with_kin(problem: Problem, columns: set[int]) -> tuple[int, ...] | None:
    """A category is read whole or not at all."""
    return tuple(sorted(columns.union(*(each for each in problem.categories if columns.intersection(each))))) or None


def _plain(problem: Problem, per_input: bool = True) -> Refiner:
    return Refiner.of(make_form(problem, ("matern52",), trend=True, per_input=per_input), problem)


def _needed(refiner: Refiner, state: Descent, worth: float) -> tuple[int, ...]:
    """Switch inputs off one at a time, the least used first, where the likelihood hardly falls."""
    form, vector = refiner.space.form, state.point.copy()
    places = np.array(form.places("length", 0))
    vector[places[vector[places] > IDLE]] = np.inf
    value = condition(form, vector, refiner.rows).negative_log_likelihood()
    for place in places[np.argsort(-vector[places])]:
        if np.isfinite(vector[place]):
            trial = np.where(np.arange(len(vector)) == place, np.inf, vector)
            without = condition(form, trial, refiner.rows).negative_log_likelihood()
            if without < value + worth:
                vector, value = trial, without
    return tuple(np.compress(np.isfinite(form.lengths(vector, 0)), form.columns).tolist())


def sifting_seconds(rows: int, inputs: int) -> float:
    return 0.0 if inputs < WIDE else 3 * STEPS * slope_seconds(min(rows, ROWS), 1, min(inputs, VERY_WIDE[1]))


def likely_kept(inputs: int) -> int:
    """For a time estimate, made before anything is sifted."""
    return inputs if inputs < WIDE else min(max(WIDE, inputs // 4), MOST_SHORTLISTED)
