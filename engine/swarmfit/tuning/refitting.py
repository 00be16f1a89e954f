"""A scored fit takes in its test rows, from the optimum that it found. Its calibration stays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swarmfit.fitted.blend import Member
from swarmfit.fitted.calibration import Calibration
from swarmfit.parallel.workers import Workers
from swarmfit.tuning import large
from swarmfit.tuning.baselines import Learner
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.outcome import Fit
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.precision import with_precisions
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.recipes.bounds import slot_limits
from swarmfit.tuning.recipes.registry import method_for
from swarmfit.tuning.recipes.spaces import box_cox, tied_categories
from swarmfit.tuning.screening import screen
from swarmfit.tuning.selection.subsets import narrowed

SAME_PERIOD = 0.05


def refit(fits: Sequence[Fit], wholes: Sequence[Dataset], workers: Workers, surprised: bool) -> list[Fit]:
    """`wholes` has each fit's table with nothing held out. It may hold categories that the training rows lacked.

    Gross errors are looked for again only if there were some, or if a test row `surprised` the model.
    """
    steps, old = fits[0].steps, fits[0].steps.problem
    requests = {whole.data.target: Request(whole, old.settings) for whole in wholes}
    stacked = [requests[name] for name in old.targets]
    problem = with_precisions(pose(stacked, old.seed, old.search_seed, like=old), stacked)
    method = method_for(old.settings, len(old.rows), steps.baseline)
    was_exact = steps.screened.solver == "exact"
    solver = "exact" if isinstance(method, Learner) else large.solver_after(steps.screened.solver, len(problem.rows))
    screened = screen(problem, solver, calibrating=False, suspicious=surprised or bool(steps.screened.outliers.any()))
    problem, constant = narrowed(problem, steps.selection.chosen)

    family = np.flatnonzero(np.isin(problem.owners, [old.owners[column] for column in old.family]))
    problem = replace(problem, family=tuple(family.tolist()))
    members = tuple(_carried(member, old, problem) for member in steps.tuned.members)
    tuned = replace(steps.tuned, members=members, local=solver == "neighbours")
    if was_exact and not isinstance(method, Learner):  # a long table was tuned on a sample, which is as good as before
        settled = method.take_in(tuned, problem.take(screened.for_tuning), workers)
        spent = tuned.evaluations + settled.evaluations
        tuned = replace(tuned, members=settled.members, found=settled.found or tuned.found, evaluations=spent)
    selection = steps.selection._replace(constant=constant)
    after = replace(steps, problem=problem, screened=screened, selection=selection, tuned=tuned)

    def taken_in(fit: Fit, whole: Dataset) -> Fit:
        target, families = old.targets[whole.data.target], fit.calibrated.families

        def moved(calibration: Calibration) -> Calibration:
            centres = tuned.mapped(target).latent(steps.tuned.mapped(target).observed(calibration.centres))
            return replace(calibration, centres=centres)

        if families:
            families = replace(families, inputs=family, other=moved(families.other))
        by_row = np.argsort(whole.train)
        places = by_row[np.searchsorted(whole.train, fit.held_rows, sorter=by_row)]
        calibrated = fit.calibrated._replace(
            calibration=moved(fit.calibrated.calibration), places=places, families=families
        )
        return replace(fit, dataset=whole, steps=after, calibrated=calibrated)

    return list(map(taken_in, fits, wholes))


def _carried(member: Member, old: Problem, new: Problem) -> Member:
    """The same model in the new problem's columns. A new input starts like the others from its column, or like all."""
    form, by_name = member.form, {name: place for place, name in enumerate(new.names)}
    moved = {column: by_name[name] for column, name in enumerate(old.names) if name in by_name}
    kin = [
        [old.names.index(name)] if name in old.names else [j for j, other in enumerate(old.owners) if other == owner]
        for name, owner in zip(new.names, new.owners, strict=True)
    ]

    def heirs(columns: Sequence[int]) -> tuple[int, ...]:
        return tuple(place for place, own in enumerate(kin) if not set(own).isdisjoint(columns))

    read = heirs(form.columns) if form.kernel_inputs else tuple(range(len(new.names)))
    period = new.period if form.period else None
    carried = replace(
        form,
        inputs=len(new.names),
        kernel_inputs=form.kernel_inputs and read,
        bends=tuple((moved[column], low, high) for column, low, high in form.bends if column in moved),
        categories=tied_categories(new, read),
        levels=heirs(form.levels),
        amplifying=heirs(form.amplifying),
        transform=form.transform and box_cox(new),
        family=form.family and new.family,
        time=moved.get(form.time, 0),
        period=period if period and form.period and abs(period / form.period - 1) < SAME_PERIOD else form.period,
    )
    values, vector = dict(zip(form.slots, member.vector, strict=True)), []
    for slot in carried.slots:
        if slot.role in ("length", "bend") and slot.column is not None:
            sharing = [j for j, leader in zip(read, carried.leaders, strict=True) if leader == slot.column]
            places = (slot._replace(column=j) for column in sharing for j in kin[column])
            like = [values[each] for each in places if each in values]
            vector.append(np.mean(like or member.vector[form.places(slot.role, slot.term)]))
        elif slot.role in ("likeness", "amplitude", "scatter") and slot.column is not None:
            own = kin[slot.column]
            vector.append(values[slot._replace(column=own[0])] if len(own) == 1 else 0.0)
        else:
            vector.append(values[slot])
    return Member(carried, np.clip(vector, *slot_limits(carried, new)), member.weight)
