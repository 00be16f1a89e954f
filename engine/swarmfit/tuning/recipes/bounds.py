"""The user's bounds, as they fall on the parameters of any form."""

from collections.abc import Iterable

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.models.form import Form, Slot
from swarmfit.tuning.problem import Problem

Range = tuple[float, float]

# LS-SVM measures these against its kernel's signal.
RATIOS = ("gam", "trend", "quadratic")


def length_bounds(problem: Problem, columns: Iterable[int]) -> Range | None:
    """One length scale for these inputs obeys the bounds of each. If they disagree, its ends cross."""
    name, power = ("sig2", 2) if problem.settings.model == "lssvm" else ("length_scale", 1)
    ranges = [found for column in columns if (found := _of_input(problem, name, column))]
    return (max(low for low, _ in ranges) / power, min(high for _, high in ranges) / power) if ranges else None


def can_share_a_length(problem: Problem, columns: Iterable[int]) -> bool:
    low, high = length_bounds(problem, columns) or (0, 0)
    return low <= high


def slot_bounds(form: Form, problem: Problem) -> list[Range | None]:
    """For each place in the form's vector, and in its units. None where the user set nothing."""
    if not (form.per_input or can_share_a_length(problem, form.columns)):
        raise InputError(
            "One length scale for all inputs cannot lie within the bounds of each, which do not overlap. Change those "
            "bounds, or give each input its own length scale."
        )
    return [_of_slot(slot, form, problem) for slot in form.slots]


def slot_limits(form: Form, problem: Problem) -> tuple[Floats, Floats]:
    """The same as a lower and an upper vector, infinite where the user set nothing."""
    lower, upper = np.array([each or (-np.inf, np.inf) for each in slot_bounds(form, problem)]).T
    return lower, upper


def _of_slot(slot: Slot, form: Form, problem: Problem) -> Range | None:
    is_lssvm, bounds = problem.settings.model == "lssvm", problem.settings.bounds
    match slot:
        case ("length", int(term), _) if form.is_added(term):  # of a season, which is no sig2
            return None if is_lssvm else length_bounds(problem, [form.time])
        case ("length", _, column):
            return length_bounds(problem, form.columns if column is None else [column])
        case ("signal", 0, _) if is_lssvm:  # held at 1, so that a bound on a ratio is a bound on one place
            return (0.0, 0.0) if any(name in bounds for name in RATIOS) else None
        case ("noise", _, _) if is_lssvm:
            return (-gam[1], -gam[0]) if (gam := bounds.get("gam")) else None
        case ("noise", _, int(task)):
            return _given(problem, "noise", list(problem.targets)[task])
        case ("bend", _, int(column)):
            return _given(problem, "bend", problem.names[column])
        case ("shape", _, _):
            return bounds.get("alpha")
    return bounds.get(slot.role)


def _of_input(problem: Problem, name: str, column: int) -> Range | None:
    """A level takes the bounds of its category, unless it has its own."""
    own = problem.settings.bounds.get(f"{name}:{problem.names[column]}")
    is_level = any(column in category for category in problem.categories)
    return own or _given(problem, name, (problem.owners if is_level else problem.names)[column])


def _given(problem: Problem, name: str, owner: str) -> Range | None:
    """The bare name stands for each input that has no bounds of its own."""
    return problem.settings.bounds.get(f"{name}:{owner}") or problem.settings.bounds.get(name)
