"""The shape of LS-SVM's kernel. The likelihood proposes widths and bends, and validation accepts them or not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.exploring import objective_of
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.recipes.spaces import earlier_point, forecasting_forms, lssvm_space, make_form

# The rows that validate a shape also tuned it, so each parameter adds this many rows' share to its error.
CHARGE = 3.0
ONE_WIDTH_ROWS = 300
STEPS, WARM_STEPS = 25, 7
# The RBF is what users of LS-SVM know, so it gives way to this kernel only for a clear gain.
ROUGH = "matern32"
ROUGH_MUST_REACH = 0.98


class _Proposal(NamedTuple):
    member: Member
    error: float  # on validation, with the charge for its parameters
    evaluations: int


def shape_forms(problem: Problem) -> list[Form]:
    """From the plainest to the richest."""
    is_sifted = problem.kernel_inputs is not None  # then only a trend can see the other inputs
    plainest = make_form(problem, ("rbf",), per_input=False)
    others = [make_form(problem, ("rbf",), per_input=False, trend=True), make_form(problem, ("rbf",), trend=is_sifted)]
    if problem.is_series:
        others += [form for form in forecasting_forms(problem, ("rbf",)) if form.kernels]
    else:
        others.append(make_form(problem, ("rbf",), trend=is_sifted, warp_inputs=True, transform="boxcox"))
    return list(dict.fromkeys([plainest, *(form for form in others if len(form.slots) < len(problem.rows))]))


def choose_shape(problem: Problem, most_rows: int, workers: Workers, monitor: Monitor) -> tuple[Member, int]:
    """Each form starts from the one before, and the best is then tried with a rougher kernel."""
    forms = shape_forms(problem)
    proposals: list[_Proposal] = []

    def refiner_of(form: Form) -> Refiner:
        return Refiner.of(form, problem, most_rows if form.per_input else ONE_WIDTH_ROWS)

    def propose(refiner: Refiner, starts: list[Floats]) -> None:
        part = monitor.part(len(proposals) / (len(forms) + 1), (len(proposals) + 1) / (len(forms) + 1))
        proposals.append(_validated(refiner, refiner.race(list(map(Descent, starts)), STEPS, workers, part), problem))

    for refiner in map(refiner_of, forms):
        starts = refiner.starts()
        if proposals:
            starts[1] = refiner.carried(proposals[-1].member.form, proposals[-1].member.vector)
        propose(refiner, starts[:2] if refiner.space.form.bends else starts)
        if monitor.cancelled():
            break
    best = min(proposals, key=lambda proposal: proposal.error)
    if not (problem.settings.kernels or monitor.cancelled()):
        refiner = refiner_of(replace(best.member.form, kernels=(ROUGH,)))
        propose(refiner, [best.member.vector, refiner.usual_starts()[1]])
        if proposals[-1].error < ROUGH_MUST_REACH * best.error:
            best = proposals[-1]
    return best.member, sum(proposal.evaluations for proposal in proposals)


def _validated(refiner: Refiner, best_first: list[Descent], problem: Problem) -> _Proposal:
    """Whatever the search's fitness, a shape is judged by its validation error."""
    member = Member(refiner.space.form, best_first[0].point)
    judge = problem.with_settings(fitness="rmse")
    error = evaluate(objective_of(judge, refiner.space), member.vector)
    charge = np.exp(CHARGE * len(member.vector) / len(problem.rows))
    return _Proposal(member, charge * error, sum(state.evaluations for state in best_first) + 1)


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
        for form in shape_forms(problem):
            space = lssvm_space(form, problem)
            point = earlier_point(space, start, within_bounds=False)
            if point is not None and {dimension.id for dimension in space.dimensions} | {"sig2"} == set(start):
                return Member(form, space.vector(point))
    return None
