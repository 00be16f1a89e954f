"""The shape of LS-SVM's kernel. The likelihood proposes widths and bends, and held-out rows have their say."""

from dataclasses import replace

import numpy as np

from swarmfit.fitted.blend import Member
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.exploring import objective_of
from swarmfit.tuning.recipes.racing import Round, entered, raced
from swarmfit.tuning.recipes.refining import Candidate, Refiner
from swarmfit.tuning.recipes.series import single_forms
from swarmfit.tuning.recipes.spaces import (
    as_they_may_end,
    earlier_point,
    full_space,
    lssvm_space,
    make_form,
    supple_forms,
)
from swarmfit.tuning.recipes.weighing import held_out_errors, shares

# The later rows that validate a shape also tuned it, so each parameter adds this many rows' share to its error.
CHARGE = 3.0
FIRST_ROWS = 400
ROWS_PER_PARAMETER = 1.5  # one shape is kept, so a rich one that fits by luck has no blend to temper it
STEPS, WARM_STEPS = 25, 7
# The RBF is what users of LS-SVM know, so it gives way to this kernel only for a clear gain in the error or the share.
ROUGH = "matern32"
ROUGH_ERROR, ROUGH_SHARE = 1.02, 0.7


def shape_forms(problem: Problem) -> list[Form]:
    """From the plainest to the richest."""
    plainest = make_form(problem, ("rbf",), per_input=False)
    others = [make_form(problem, ("rbf",), per_input=False, trend=True), make_form(problem, ("rbf",), trend=True)]
    if problem.time is not None:  # only a form that wanders knows how much less it can say of the far future
        plainest, *others = single_forms(problem, ("rbf",))
    elif problem.is_series:
        others += single_forms(problem, ("rbf",))
    else:
        others.append(make_form(problem, ("rbf",), trend=True, warp_inputs=True, transform="boxcox"))
        others += supple_forms(problem, (ROUGH,))
    most = len(problem.rows) / (1 if problem.is_series else ROWS_PER_PARAMETER)
    return list(dict.fromkeys([plainest, *(form for form in others if len(form.slots) < most)]))


def choose_shape(problem: Problem, most_rows: int, workers: Workers, monitor: Monitor) -> tuple[Member, int]:
    """The forms race, and the best RBF is then tried with a rougher kernel."""
    rounds = (Round(1, STEPS // 2, min(FIRST_ROWS, most_rows)), Round(1, STEPS, most_rows))
    entrants = [each for form in shape_forms(problem) for each in entered(form, Refiner.of(form, problem).starts())]
    candidates, evaluations = raced(entrants, rounds, problem, workers, monitor.part(0, 0.8))
    some = problem if problem.is_series else problem.subset(most_rows)
    best = _best(candidates, some)
    if not (problem.settings.kernels or monitor.cancelled() or best.form.kernels == (ROUGH,)):
        rough = replace(best.form, kernels=(ROUGH,))
        starts = [best.vector, Refiner.of(rough, problem).usual_starts()[1]]
        more, spent = raced(entered(rough, starts), rounds[1:], problem, workers, monitor.part(0.8, 1))
        best, evaluations = _best(candidates + more, some), evaluations + spent
    return best, evaluations + len(candidates)


def _best(candidates: list[Candidate], problem: Problem) -> Member:
    """Whatever the search's fitness, a shape is judged as GPR's forms are, or in time order by its validation error."""
    members = [candidate.member for candidate in candidates]
    is_rough = np.array([member.form.kernels == (ROUGH,) for member in members])
    if problem.is_series:
        judge = problem.with_settings(fitness="rmse")
        errors = [evaluate(objective_of(judge, full_space(each.form, judge)), each.vector) for each in members]
        charges = np.exp(CHARGE * np.array([len(each.vector) for each in members]) / len(problem.rows))
        return members[np.argmin(errors * charges * ROUGH_ERROR**is_rough)]
    return members[np.argmax(shares(candidates, held_out_errors(candidates, problem), problem) * ROUGH_SHARE**is_rough)]


def earlier_shape(problem: Problem, most_rows: int) -> tuple[Member | None, int]:
    """A warm start's shape, if it has little to gain on these rows; and the evaluations that took."""
    if (earlier := _earlier_member(problem)) is None:
        return None, 0
    # Hyperparameters do not name their kernel, so both are tried.
    kernels = [problem.settings.kernels] if problem.settings.kernels else [("rbf",), (ROUGH,)]
    refiners = [Refiner.of(replace(earlier.form, kernels=each), problem, most_rows) for each in kernels]
    tried = [(each, each.advance(Descent(each.carried(earlier.form, earlier.vector)), 0)) for each in refiners]
    refiner, before = min(tried, key=lambda pair: pair[1].value)
    after = refiner.advance(before, WARM_STEPS)
    # An input that was switched off has no slope to bring it back, so try a fresh start too.
    fresh = refiner.advance(Descent(refiner.usual_starts()[0]), WARM_STEPS)
    evaluations = len(tried) - 1 + after.evaluations + fresh.evaluations
    holds = refiner.still_fits(before, min(after, fresh, key=lambda state: state.value))
    return (Member(refiner.space.form, after.point) if holds else None), evaluations


def _earlier_member(problem: Problem) -> Member | None:
    if start := problem.settings.start:
        for form in as_they_may_end(shape_forms(problem), problem):
            space = lssvm_space(form, problem)
            point = earlier_point(space, start, within_bounds=False)
            if point is not None and {dimension.id for dimension in space.dimensions} | {"sig2"} == set(start):
                return Member(form, space.vector(point))
    return None
