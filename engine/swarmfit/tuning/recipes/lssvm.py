"""LS-SVM with a chosen shape, whose gam and sig2 are searched to a stall, widened and polished."""

import statistics
from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form
from swarmfit.notes import Note, note
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.loop import Search, Stall
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import ClippedSpace, Dimension, Space, TetheredSpace
from swarmfit.tuning.problem import Found, Problem, Recipe, Stage, Tuned, is_easily_memorised
from swarmfit.tuning.recipes.bounds import Range, slot_bounds, slot_limits
from swarmfit.tuning.recipes.exploring import drawn_within, explore
from swarmfit.tuning.recipes.lssvm_shapes import FIRST_ROWS, ROUGH, choose_shape, earlier_shape, shape_forms
from swarmfit.tuning.recipes.polishing import polish
from swarmfit.tuning.recipes.refining import stepped
from swarmfit.tuning.recipes.spaces import LSSVM_BOUNDS, earlier_point, lssvm_space
from swarmfit.tuning.selection.sifting import likely_kept, sifted, sifting_seconds

STALL = Stall(generations=4, gain=0.002)
WARM_STALL = Stall(generations=2, gain=0.002)
# A bound that the optimum sits on moves out by this many decades, as far as these limits.
WIDENING = 3.0
FURTHEST = (-5.0, 9.0)
# Folds of this few distinct settings cannot overrule the likelihood. In a saturated design they favour the mean, and
# they say nothing of what lies between an input's levels.
FEW_SETTINGS = 400


@dataclass(frozen=True)
class PolishedLSSVM(Recipe):
    shape_rows: int  # widths and bends are proposed from at most this many rows
    polish: int  # Nelder-Mead's budget
    retune_steps: int

    def space(self, problem: Problem) -> Space:
        form = shape_forms(problem)[0]
        return _two_parameters(form, np.zeros(len(form.slots)), problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        problem, sifting = sifted(problem, workers, monitor.stage("sifting", 0, 0.05))
        shape, resuming = earlier_shape(problem, self.shape_rows)
        stall, budget, choosing = WARM_STALL, self.polish // 3, 0
        if shape is None:
            stall, budget = STALL, self.polish
            watch = monitor.stage("shaping", 0.05, 0.4)
            shape, choosing = choose_shape(problem, self.shape_rows, workers, watch)

        watch = monitor.stage("searching", 0.4, 0.8, draws_curve=True)
        opening, searches = _search_widening(shape, problem, stall, workers, watch)
        space, search = searches[-1]
        watch = monitor.stage("polishing", 0.8, 1)
        point, _, polishing = polish(problem, space, search.best_point, budget, watch, search.best_fitness)

        member = Member(space.form, space.vector(point))
        found = _found(space, point, problem)
        evaluations = sifting + resuming + choosing + polishing + sum(each.computed for _, each in searches)
        stages = (
            Stage("first_population", opening),
            Stage("searched", Member(space.form, space.vector(search.best_point))),
        )
        return Tuned((member,), found, evaluations, search, space.dimensions, stages, self._notes(space, problem))

    def _notes(self, space: Space, problem: Problem) -> tuple[Note, ...]:
        notes = [
            note("bounds_widened", parameter=new.name, low=new.real(new.low), high=new.real(new.high))
            for old, new in zip(_dimensions(space.form, problem), space.dimensions, strict=True)
            if old != new
        ]
        if space.form.kernels == (ROUGH,) and not problem.settings.kernels:
            notes.append(note("rough_kernel"))
        return tuple(notes)

    def settle(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        """gam and sig2 stay. The many widths and bends are what could remember some rows, or miss others."""
        (member,) = tuned.members
        if not member.form.per_input or not self.retune_steps:
            return Tuned(tuned.members)
        moved = stepped(tuned.members, problem, self.retune_steps, workers)
        space = _two_parameters(member.form, moved.members[0].vector, problem)
        member = Member(member.form, space.vector(_gam_and_sig2(member.form, member.vector)))
        return Tuned((member,), evaluations=moved.evaluations)

    def take_in(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        settled = self.settle(tuned, problem, workers)
        form, vector = settled.members[0].form, settled.members[0].vector
        space = replace(_two_parameters(form, vector, problem), dimensions=tuned.searched)
        start = np.clip(_gam_and_sig2(form, vector), space.lower, space.upper)
        point, _, polishing = polish(problem, space, start, max(self.polish // 3, 6), Monitor())
        member = Member(form, space.vector(point))
        return Tuned((member,), _found(space, point, problem), settled.evaluations + polishing)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        kept, fold = likely_kept(inputs), int(0.8 * rows)
        searched = min(settings.budget, 5 * settings.chosen("population")) + self.polish
        tune = sifting_seconds(rows, inputs) + searched * validation_seconds(rows)
        tune += 150 * slope_seconds(min(rows, FIRST_ROWS), 1, kept) + 40 * slope_seconds(
            min(rows, self.shape_rows), 1, kept
        )
        if is_easily_memorised(fold, inputs):
            return tune, 0.8 * tune
        return tune, (self.retune_steps + 1) * slope_seconds(fold, 1, kept)


def _search_widening(
    shape: Member, problem: Problem, stall: Stall, workers: Workers, monitor: Monitor
) -> tuple[Member, list[tuple[Space, Search]]]:
    """The best of the first population; and one search for each time that the bounds had to move out."""
    space, start = _two_parameters(shape.form, shape.vector, problem), _gam_and_sig2(shape.form, shape.vector)
    while (wider := _widened(space, start, problem)) is not None:
        space = wider
    first = drawn_within(problem, space.lower, space.upper)
    first[0] = np.clip(start, space.lower, space.upper)
    if (earlier := earlier_point(space, problem.settings.start)) is not None:
        first[1] = earlier
    search = explore(problem, space, first, workers, monitor, stall)
    opening, searches = Member(space.form, space.vector(search.first_best)), [(space, search)]
    while not monitor.cancelled() and (wider := _widened(space, search.best_point, problem)) is not None:
        space = wider
        first = np.vstack([search.best_point, drawn_within(problem, space.lower, space.upper)[1:]])
        search = explore(problem, space, first, workers, monitor, stall)
        searches.append((space, search))
    return opening, searches


def _gam_and_sig2(form: Form, vector: Floats) -> Floats:
    """In log10. With a width for each input, sig2 is their geometric mean."""
    gam = vector[form.places("signal", 0)] - vector[form.places("noise")]
    return np.array([*gam, 2.0 * vector[form.places("length", 0)].mean()])


def _two_parameters(form: Form, shape: Floats, problem: Problem) -> Space:
    """gam and sig2 vary; the widths' proportions and the bends stay as in `shape`."""
    lengths, noise = form.places("length", 0), form.places("noise")
    matrix, offset = np.zeros((len(shape), 2)), shape.copy()
    matrix[noise, 0], matrix[lengths, 1] = -1.0, 0.5
    offset[lengths] -= shape[lengths].mean()
    # LS-SVM's kernel has a signal of 1, so the other terms are measured against it.
    signal, others = (
        form.places("signal", 0),
        form.places("trend") + form.places("quadratic") + form.places("signal", 1),
    )
    if form.wander:  # all that is no kernel counts as its noise: a few long folds would tune those ratios to their luck
        others += [place for part in form.wander.parts for place in form.places(part)]
        matrix[others, 0] = -1.0
    offset[others] -= shape[noise if form.wander else signal]
    offset[noise + signal] = 0.0
    space = ClippedSpace(form, _dimensions(form, problem), matrix, offset, slot_limits(form, problem))
    if problem.is_series or problem.by_groups or len(np.unique(problem.scheme.groups)) > FEW_SETTINGS:
        return space
    return TetheredSpace(**vars(space), anchor=space.vector(_gam_and_sig2(form, shape)))


def _dimensions(form: Form, problem: Problem) -> tuple[Dimension, ...]:
    return tuple(Dimension(name, *(asked or LSSVM_BOUNDS)) for name, asked in _asked(form, problem).items())


def _asked(form: Form, problem: Problem) -> dict[str, Range | None]:
    """The user's bounds on gam and sig2. A mean of widths is bounded only if all of them are."""
    asked = slot_bounds(form, problem)
    widths = [asked[place] or (-np.inf, np.inf) for place in form.places("length", 0)]
    low, high = (2 * statistics.mean(ends) for ends in zip(*widths, strict=True))  # NumPy's would round equal values
    return {"gam": problem.settings.bounds.get("gam"), "sig2": (low, high) if np.isfinite(low) else None}


def _widened(space: Space, point: Floats, problem: Problem) -> Space | None:
    """Move each bound that `point` sits on or beyond, unless the user set it. None if none moves."""
    dimensions, asked = [], _asked(space.form, problem)
    for dimension, value in zip(space.dimensions, point, strict=True):
        side = 0 if asked[dimension.name] else dimension.side(value)
        low, high = np.clip([dimension.low - WIDENING * (side < 0), dimension.high + WIDENING * (side > 0)], *FURTHEST)
        dimensions.append(dimension._replace(low=float(low), high=float(high)) if side else dimension)
    return None if tuple(dimensions) == space.dimensions else replace(space, dimensions=tuple(dimensions))


def _found(space: Space, point: Floats, problem: Problem) -> tuple[Found, ...]:
    """gam and sig2, and then the parameters that the likelihood set, which show only the bounds that the user gave."""
    vector, every = space.vector(point), lssvm_space(space.form, problem)
    if not np.array_equal(vector, space.offset + space.matrix @ point):  # a width stopped at its bound
        point = _gam_and_sig2(space.form, vector)
    found, asked = list(map(Found, space.dimensions, point)), slot_bounds(space.form, problem)
    values, places = np.linalg.lstsq(every.matrix, vector)[0], np.abs(every.matrix).argmax(axis=0)
    for dimension, value, place in zip(every.dimensions, values, places, strict=True):
        if dimension.key not in ("gam", "sig2"):
            found.append(Found(dimension if asked[place] else dimension._replace(low=-np.inf, high=np.inf), value))
    return tuple(found)


ACCURATE_LSSVM = PolishedLSSVM(shape_rows=1000, polish=30, retune_steps=3)
FAST_LSSVM = PolishedLSSVM(shape_rows=300, polish=10, retune_steps=0)
