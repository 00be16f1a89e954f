"""Forms for a problem, and their search spaces in the terms that users know."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.data.splits import number_rows
from swarmfit.errors import InputError
from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import Transform
from swarmfit.models.form import Form, Role, Slot
from swarmfit.models.kernels import PERIODIC
from swarmfit.models.warps import BoxCox
from swarmfit.search.space import Dimension, Space, log_of
from swarmfit.tuning.problem import Found, Problem
from swarmfit.tuning.recipes.bounds import can_share_a_length, length_bounds, slot_bounds


class Parameter(NamedTuple):
    """What is assumed of one kind of parameter, in log10, on standardised data."""

    name: str
    textbook: tuple[float, float]  # the classic preset's bounds
    wide: tuple[float, float]  # the other presets' bounds
    likely: tuple[float, float]  # where their first population is drawn
    prior: tuple[float, float, float]  # a weak prior: its peak, and its standard deviation below and above


PARAMETERS: dict[Role, Parameter] = {
    "length": Parameter("length_scale", (-2, 2), (-2, 5), (0, 1.2), (0.6, 1.0, 3.0)),
    "signal": Parameter("signal", (-2, 2), (-5, 4), (-1, 0.5), (0, 1.3, 1.3)),
    "shape": Parameter("alpha", (-2, 2), (-2, 3), (-0.5, 0.5), (0, 1.0, 1.0)),
    "bend": Parameter("bend", (-2, 2), (-3, 3), (-0.5, 0.5), (0, 1.0, 1.0)),
    "likeness": Parameter("likeness", (-2, 2), (-2, 2), (-0.05, 0.05), (0, 0.3, 0.3)),
    "amplitude": Parameter("amplitude", (-0.5, 0.5), (-0.5, 0.5), (-0.02, 0.02), (0, 0.05, 0.05)),
    "scatter": Parameter("scatter", (-1, 1), (-1, 1), (-0.02, 0.02), (0, 0.11, 0.11)),
    "trend": Parameter("trend", (-4, 2), (-6, 4), (-2, 0), (-1, 3.0, 1.5)),
    "quadratic": Parameter("quadratic", (-4, 2), (-6, 4), (-2, 0), (-1, 3.0, 1.5)),
    "mix": Parameter("mix", (-3, 3), (-3, 3), (0.3, 1), (0.5, 1.0, 1.0)),
    "noise": Parameter("noise", (-4, 0), (-9, 3), (-5, -0.5), (-2, 3.0, 2.0)),
    "power": Parameter("power", (0, 1.5), (0, 2), (0.6, 1), (1, 0.5, 0.5)),
    # What wanders. A memory is in ticks, or for a season in periods.
    "level": Parameter("level", (-9, 3), (-9, 3), (-4, -1), (-2.5, 2.0, 1.5)),
    "slope": Parameter("slope", (-12, 2), (-12, 2), (-5, -2), (-3.5, 2.0, 1.5)),
    "slope_memory": Parameter("slope_memory", (0, 4), (0, 4), (1, 1.6), (1.3, 0.4, 0.6)),
    "swing": Parameter("swing", (-7, 4), (-7, 4), (-3, -1), (-2, 1.5, 1.5)),
    "swing_memory": Parameter("swing_memory", (-0.5, 3), (-0.5, 3), (0, 1), (0.3, 0.4, 0.3)),
    "season": Parameter("season", (-7, 4), (-7, 4), (-1.5, 0), (-0.7, 1.5, 1.5)),
    "long_season": Parameter("long_season", (-7, 4), (-7, 4), (-1.5, 0), (-0.7, 1.5, 1.5)),
    "season_memory": Parameter("season_memory", (-0.5, 6), (-0.5, 6), (1, 2), (1.5, 0.8, 1.5)),
    "season_smoothness": Parameter("season_smoothness", (-1, 1.3), (-1, 1.3), (0, 0.4), (0.2, 0.4, 0.4)),
}
# A lone kernel is expected to vary gently about a trend, while the kernels of a sum are meant to specialise.
# These are t distributions, with their degrees of freedom last: they hold firm on a few rows, and give way to many.
FIRM_PRIORS = {
    "length": (0.5, 0.5, 0.5, 4),
    "bend": (0, 0.6, 0.6, 4),
    "trend": (0, 0.5, 1.5, 4),
    "noise": (-1.5, 1.5, 1.5, 4),
}
NORMAL = 1e6
LSSVM_BOUNDS = (-2.0, 3.0)
# A category with more levels than this has too few rows of each to learn more than its effect.
MOST_LEVELS = 24


def make_form(
    problem: Problem,
    kernels: tuple[str, ...],
    *,
    per_input: bool = True,
    warp_inputs: bool = False,
    supple: bool = False,
    transform: Transform = "none",
    trend: bool = False,
    periodic: bool = False,
    quadratic: bool = False,
    bias: bool = True,
) -> Form:
    """A form with these features, except where the user or the preset has settled one.

    A `supple` one also has an amplitude and likenesses, wherever inputs may be warped.
    """
    settings, x = problem.settings, problem.rows.x[:, : len(problem.names)]

    def settled(name: str, proposal: object) -> object:
        return proposal if (value := settings.chosen(name)) is None else value

    transform = "none" if problem.is_piled else transform
    transform = "boxcox" if problem.in_decades else transform
    columns = problem.kernel_inputs or range(x.shape[1])
    per_input, warp_inputs = (wanted and not problem.is_very_wide for wanted in (per_input, warp_inputs))
    warps, categories = settled("warp_inputs", warp_inputs), tied_categories(problem, columns)
    numbers = sorted(set(columns).difference(*problem.categories))
    bendable = [j for j in numbers if len(np.unique(x[:, j])) > 2] if warps else []
    levels = [j for category in categories if len(category) <= MOST_LEVELS for j in category] * bool(warps and supple)
    return Form(
        x.shape[1],
        settings.kernels or kernels,
        per_input=bool(settled("per_input", per_input or not can_share_a_length(problem, columns))),
        bias=bias,
        trend=bool(settled("trend", trend)),
        bends=tuple((j, float(x[:, j].min()), float(x[:, j].max())) for j in bendable),
        transform=None if settled("target_transform", transform) == "none" else box_cox(problem),
        tasks=problem.tasks,
        kernel_inputs=problem.kernel_inputs,
        family=problem.family if _wants_family_term(problem, kernels) else (),
        time=problem.time or 0,
        period=problem.period if settled("periodic", periodic) else None,
        quadratic=bool(settled("quadratic", quadratic)) and problem.time is not None,
        categories=categories,
        levels=tuple(j for j in levels if not length_bounds(problem, [j])),
        amplifying=tuple(sorted(numbers + levels)) if warps and supple and not problem.is_piled else (),
    )


def supple_forms(problem: Problem, kernels: tuple[str, ...]) -> list[Form]:
    """With even noise, and with noise that follows the inputs. None where inputs may not be warped."""
    even = make_form(problem, kernels, trend=True, warp_inputs=True, supple=True)
    forms = [even, replace(even, uneven=True)] if even.amplifying else [even] * bool(even.bends or even.levels)
    return [form for form in forms if len(form.slots) <= problem.rows_off_the_pile]


def as_they_may_end(forms: list[Form], problem: Problem) -> list[Form]:
    """Each form, after itself without its transform, which the race may take off."""
    if problem.transform_is_settled or problem.is_series:
        return forms
    return list(dict.fromkeys(each for form in forms for each in (replace(form, transform=None), form)))


def tied_categories(problem: Problem, columns: Collection[int]) -> tuple[tuple[int, ...], ...]:
    """The categories among these columns, less any in which the user has bounded a level by itself."""
    bounded = {key.partition(":")[2] for key in problem.settings.bounds}
    return tuple(
        category
        for category in problem.categories
        if category[0] in columns and bounded.isdisjoint(problem.names[j] for j in category)
    )


def _wants_family_term(problem: Problem, kernels: tuple[str, ...]) -> bool:
    """Without one, a single kernel bends to fit each family's own level. A sum of kernels copes with known families."""
    settings = problem.settings
    if settings.preset == "classic" or settings.kernels:
        return False
    if problem.by_groups or not problem.family:
        return problem.by_groups
    return settings.preset == "accurate" and len(kernels) == 1 and _levels_differ(problem)


def _levels_differ(problem: Problem) -> bool:
    """Whether families' means scatter more than their rows' own scatter would make them."""
    families, y = number_rows(problem.rows.x[:, problem.family]), problem.rows.y
    means = (np.bincount(families, y) / np.bincount(families))[families]
    between = families.max()
    return bool(np.var(means) * (len(y) - between - 1) > between * np.var(y - means))


def box_cox(problem: Problem) -> BoxCox | None:
    """Measured from the user's zero where the rows come near it, else from just below the lowest row."""
    y, zero = problem.rows.y, -problem.target.centre / problem.target.unit
    if not np.ptp(y):
        return None
    is_positive = y.min() > zero
    if problem.settings.target_transform == "log":
        if not is_positive:
            raise InputError("A log transform needs a target above zero in every row. Use Box-Cox instead.")
        return BoxCox.around(y, zero)
    return BoxCox.around(y, max(zero, y.min() - np.ptp(y)) if is_positive else y.min() - 0.05 * y.std())


def full_space(form: Form, problem: Problem, *, textbook: bool = False) -> Space:
    """One dimension for each of the form's parameters."""
    dimensions = []
    for slot, asked in zip(form.slots, slot_bounds(form, problem), strict=True):
        role, term, _ = slot
        parameter = PARAMETERS[role]
        low, high = parameter.textbook if textbook else parameter.wide
        if role == "power" and problem.settings.target_transform == "log":
            low = high = 0.0
        low, high = asked or (low, high)
        kernel = form.term_ids[term] if term is not None and len(form.terms) > 1 else None
        dimensions.append(
            Dimension(parameter.name, low, high, _owner(slot, form, problem), kernel, log=role not in ("power", "mix"))
        )
    size = len(dimensions)
    return Space(form, tuple(dimensions), np.eye(size), np.zeros(size))


def found_of(member: Member, problem: Problem) -> tuple[Found, ...]:
    return tuple(map(Found, full_space(member.form, problem).dimensions, member.vector))


def _owner(slot: Slot, form: Form, problem: Problem) -> str | None:
    """The input that a parameter belongs to or, in a joint model, the target or the pair of them."""
    if slot.column is None:
        return None
    if slot.role == "mix":
        first, second = (list(problem.targets)[places[slot.column]] for places in np.tril_indices(problem.tasks))
        return first if first == second else f"{second} × {first}"
    if slot.role == "length" and any(slot.column in category for category in form.categories):
        return problem.owners[slot.column]
    return list(problem.targets)[slot.column] if slot.role == "noise" else problem.names[slot.column]


def lssvm_space(form: Form, problem: Problem) -> Space:
    """LS-SVMlab's terms: gam is 1 / noise, sig2 is a length squared, and the signal is 1."""
    full = full_space(form, problem, textbook=True)
    order = form.places("noise") + [
        i for i, slot in enumerate(form.slots) if slot.role != "noise" and slot[:2] != ("signal", 0)
    ]
    renamed = {"noise": ("gam", -1.0), "length_scale": ("sig2", 0.5)}
    dimensions, matrix, asked = [], full.matrix[:, order], slot_bounds(form, problem)
    for column, place in enumerate(order):
        dimension = full.dimensions[place]
        if dimension.name in renamed and dimension.kernel != PERIODIC:
            name, factor = renamed[dimension.name]
            low, high = sorted([dimension.low / factor, dimension.high / factor]) if asked[place] else LSSVM_BOUNDS
            dimension = Dimension(name, low, high, dimension.column)
            matrix[:, column] *= factor
        dimensions.append(dimension)
    return Space(form, tuple(dimensions), matrix, full.offset)


def earlier_point(space: Space, start: Mapping[str, float], within_bounds: bool = True) -> Floats | None:
    """An earlier fit's hyperparameters as a point of this space; None unless it had every one of them."""
    if not all(dimension.id in start for dimension in space.dimensions):
        return None
    point = np.array([log_of(start[dimension.id], dimension) for dimension in space.dimensions])
    return np.asarray(np.clip(point, space.lower, space.upper)) if within_bounds else point


def likely_box(space: Space) -> tuple[Floats, Floats]:
    """The part of a full space where good values usually lie; the whole range where the bounds exclude it."""
    low, high = np.array([PARAMETERS[slot.role].likely for slot in space.form.slots]).T
    low, high = np.maximum(low, space.lower), np.minimum(high, space.upper)
    return np.where(low < high, low, space.lower), np.where(low < high, high, space.upper)


def prior(form: Form, vector: Floats) -> tuple[float, Floats, Floats]:
    """The negative log prior, and each parameter's slope and stiffness in it."""
    firm = FIRM_PRIORS if len(form.kernels) == 1 and not (form.wander or form.period) else {}
    priors = [firm.get(slot.role) or (*PARAMETERS[slot.role].prior, NORMAL) for slot in form.slots]
    peak, below, above, freedom = np.array(priors).T
    variance = np.square(np.where(vector < peak, np.asarray(below), np.asarray(above)))
    squares = (vector - peak) ** 2 / variance / freedom
    stiffness = 1 / (variance * (1 + squares))
    return float(freedom @ np.log1p(squares)) / 2, (vector - peak) * stiffness, stiffness
