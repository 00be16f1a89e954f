"""A goal's limits on the inputs, laid over what was measured, as a region."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from swarmfit.analysis.novelty import MARGINS
from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.notes import Note, note
from swarmfit.use.answers import Requirement
from swarmfit.use.design.goal import Goal, Limit
from swarmfit.use.design.space.levers import Lever, place_of
from swarmfit.use.design.space.patterns import mixtures, slabs
from swarmfit.use.design.space.region import Region, snapped
from swarmfit.words import exactly, listed, listing

# With no steps given, an input's range holds at least this many round values.
ROUND_VALUES = 300
# What happens where the goal sets no bound: anything goes, or the measured range holds; or it holds in any case.
Extent = Literal["open", "measured", "supported"]


def stated_region(levers: Sequence[Lever], goal: Goal) -> Region:
    """Only what the goal says, to judge recipes that come from elsewhere."""
    return _box(levers, goal, "open")


def search_region(levers: Sequence[Lever], rows: Floats, goal: Goal, extent: Extent) -> tuple[Region, list[Note]]:
    """With the patterns of the measured rows too. It is sure to hold a recipe."""
    region, sums = _box(levers, goal, extent), mixtures(levers, rows)
    # A limit that the goal sets on the same sum takes its place.
    stated = [set(limit.weights) for limit in goal.constraints if len(set(limit.weights.values())) == 1]
    kept = [limit for limit in sums if goal.mixture and set(limit.weights) not in stated]
    region = replace(region, limits=(*region.limits, *kept))
    _require_a_recipe(region, kept)
    notes = [note("mixture", inputs=list(limit.weights), total=limit.low) for limit in kept]
    notes += _on_defaults(region, goal, extent)
    if not goal.extrapolate and (thin := slabs(levers, rows, sums)):
        narrower = replace(region, limits=(*region.limits, *thin))
        is_possible = _has_a_recipe(narrower)
        region, notes = narrower if is_possible else region, [*notes, note("tied" if is_possible else "untied")]
    return region, notes


def _box(levers: Sequence[Lever], goal: Goal, extent: Extent) -> Region:
    for name in (*goal.fixed, *goal.allowed):
        place_of(levers, name)
    for name in (*goal.bounds, *goal.steps, *(name for limit in goal.constraints for name in limit.weights)):
        if (lever := levers[place_of(levers, name)]).kind in ("category", "date"):
            raise InputError(f"{name!r} is a {lever.kind}, so it takes no bounds, steps or constraints.")
    choices = {place: _levels(lever, goal, extent) for place, lever in enumerate(levers) if lever.is_category}
    low, high, steps, strict = np.array(
        [
            (choices[place][0], choices[place][-1], 0, 0) if place in choices else _range(lever, goal, extent)
            for place, lever in enumerate(levers)
        ],
        dtype=float,
    ).T
    return Region(tuple(levers), low, high, steps, strict > 0, choices, goal.constraints)


def _levels(lever: Lever, goal: Goal, extent: Extent) -> np.ndarray:
    allowed = [lever.number(level) for level in goal.allowed.get(lever.name, ())]
    if lever.name in goal.fixed:
        if (fixed := lever.number(goal.fixed[lever.name])) not in (allowed or [fixed]):
            raise InputError(f"{lever.name!r} is fixed at {goal.fixed[lever.name]!r}, which is not allowed.")
        allowed = [fixed]
    usual = range(len(lever.levels)) if lever.held is None or extent == "open" else [lever.held]
    levels = np.unique(np.array(allowed or usual, dtype=np.intp))
    if extent != "supported" or lever.tried is None:
        return levels
    if levels[0] >= lever.tried:
        raise InputError(
            f"No allowed level of {lever.name!r} was measured. It was {listing(lever.levels[: lever.tried], 12)}."
        )
    return levels[levels < lever.tried]


def _range(lever: Lever, goal: Goal, extent: Extent) -> tuple[float, float, float, bool]:
    """Its ends, its step, and whether that is strict."""
    name, wanted = lever.name, Requirement(*goal.bounds.get(lever.name, ()))
    if name in goal.allowed:
        raise InputError(f"{name!r} is no category, so it has no allowed levels. Give it bounds and steps.")
    if name in goal.fixed:
        if not wanted.ends[0] <= (value := lever.number(goal.fixed[name])) <= wanted.ends[1]:
            raise InputError(f"{name!r} is fixed at {exactly(value)}, but its bounds are {wanted}.")
        return value, value, 0.0, False
    step = goal.steps.get(name, 0.0)
    if extent == "open":
        return *wanted.ends, step, step > 0
    if lever.held is not None and name not in goal.bounds:
        return lever.held, lever.held, 0.0, False

    low = min(lever.low, wanted.ends[1]) if wanted.low is None else wanted.low
    high = max(lever.high, low) if wanted.high is None else wanted.high
    if extent == "supported" and lever.held is None and max(low, lever.low) <= min(high, lever.high):
        low, high = max(low, _supported(lever)[0]), min(high, _supported(lever)[1])
    if name not in goal.steps and lever.whole and np.ceil(low) < np.floor(high):
        step = 1.0
    if not step and low == high:
        return low, high, 0.0, False
    size = step or float(10.0 ** np.floor(np.log10((high - low) / ROUND_VALUES)))
    inside = np.array([np.ceil(low / size - 1e-9), np.floor(high / size + 1e-9)]) * size
    if inside[0] > inside[1]:
        raise InputError(
            f"No multiple of {exactly(step)} lies between {exactly(low)} and {exactly(high)}, for {name!r}."
        )
    first, last = snapped(inside, np.array(size), low, high)
    return first, last, size, step > 0


def _supported(lever: Lever) -> tuple[float, float]:
    """The measured range, and the margin within which no prediction is marked as outside it."""
    margin = 0.99 * MARGINS[0] * (lever.high - lever.low)
    return lever.low - margin, lever.high + margin


def _has_a_recipe(region: Region) -> bool:
    tries = region.at(np.random.default_rng(0).random((16, len(region.free))))
    return bool((region.breach(tries) == 0).any()) or region.solved(tries[0]) is not None


def _require_a_recipe(region: Region, sums: Sequence[Limit]) -> None:
    if not region.limits or _has_a_recipe(region):
        return
    clashing = list(region.limits)
    for limit in region.limits:  # until none can be spared
        fewer = [other for other in clashing if other is not limit]
        clashing = clashing if _has_a_recipe(replace(region, limits=tuple(fewer))) else fewer
    advice = (
        " The rows all have that sum; set mixture to false to let it go." if any(s in clashing for s in sums) else ""
    )
    raise InputError(
        f"No recipe keeps to this: {listed(map(str, clashing))}, given the inputs' bounds, steps and fixed values. "
        f"Where the goal sets no bounds, the measured range holds.{advice}"
    )


def _on_defaults(region: Region, goal: Goal, extent: Extent) -> list[Note]:
    whole, held, narrowed = [], [], []
    for lever, low, high, strict in zip(region.levers, region.low, region.high, region.strict, strict=True):
        ends = [end for end in goal.bounds.get(lever.name, ()) if end is not None]
        if strict and lever.name not in goal.steps:
            whole.append(lever.name)
        if lever.held is not None and low == high and lever.name not in goal.fixed:
            held.append(lever.name)
        elif extent == "supported" and (least := _supported(lever)[0]) <= low < high <= (most := _supported(lever)[1]):
            narrowed += [lever.name] * any(not least <= end <= most for end in ends)
    kinds = {"whole_inputs": whole, "held_inputs": held, "bounds_narrowed": narrowed}
    untried = {
        each.name: each.levels[each.tried :] for each in region.levers if each.tried and each.name in goal.allowed
    }
    kind = "untried_left_out" if extent == "supported" else "untried_levels"
    return [
        *(note(kind, inputs=names) for kind, names in kinds.items() if names),
        *(note(kind, input=name, levels=levels) for name, levels in untried.items() if levels),
    ]
