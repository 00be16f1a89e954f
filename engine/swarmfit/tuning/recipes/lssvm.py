"""LS-SVM with a chosen shape, whose gam and sig2 are searched to a stall, widened and polished."""

from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form
from swarmfit.notes import Note, note
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.loop import Search, Stall, evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension, Space
from swarmfit.tuning.problem import Found, Problem, Recipe, Stage, Tuned, is_easily_memorised
from swarmfit.tuning.recipes.exploring import drawn_within, explore, objective_of
from swarmfit.tuning.recipes.lssvm_shapes import ROUGH, choose_shape, earlier_shape, shape_forms
from swarmfit.tuning.recipes.refining import stepped
from swarmfit.tuning.recipes.spaces import LSSVM_BOUNDS, earlier_point, lssvm_space
from swarmfit.tuning.selection.sifting import likely_kept, sifted, sifting_seconds

STALL = Stall(generations=4, gain=0.002)
WARM_STALL = Stall(generations=2, gain=0.002)
# A bound that the optimum sits on moves out by this many decades, as far as these limits.
WIDENING = 3.0
FURTHEST = (-5.0, 9.0)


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
        stall, polish, choosing = WARM_STALL, self.polish // 3, 0
        if shape is None:
            stall, polish = STALL, self.polish
            watch = monitor.stage("shaping", 0.05, 0.4)
            shape, choosing = choose_shape(problem, self.shape_rows, workers, watch)

        watch = monitor.stage("searching", 0.4, 0.8, draws_curve=True)
        opening, searches = _search_widening(shape, problem, stall, workers, watch)
        space, search = searches[-1]
        watch = monitor.stage("polishing", 0.8, 1)
        point, polishing = _polish(problem, space, search.best_point, polish, watch, search.best_fitness)

        member = Member(space.form, space.vector(point))
        found = (*map(Found, space.dimensions, point), *_shape_found(member, problem))
        evaluations = sifting + resuming + choosing + polishing + sum(each.computed for _, each in searches)
        stages = (
            Stage("first_population", opening),
            Stage("searched", Member(space.form, space.vector(search.best_point))),
        )
        return Tuned((member,), found, evaluations, search, space.dimensions, stages, self._notes(space, problem))

    def _notes(self, space: Space, problem: Problem) -> tuple[Note, ...]:
        notes = [
            note("bounds_widened", parameter=new.name, low=new.real(new.low), high=new.real(new.high))
            for old, new in zip(self.space(problem).dimensions, space.dimensions, strict=True)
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
        point, polishing = _polish(problem, space, start, max(self.polish // 3, 6), Monitor())
        member = Member(form, space.vector(point))
        found = (*map(Found, space.dimensions, point), *_shape_found(member, problem))
        return Tuned((member,), found, settled.evaluations + polishing)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        kept, fold = likely_kept(inputs), int(0.8 * rows)
        searched = min(settings.budget, 5 * settings.chosen("population")) + self.polish
        tune = sifting_seconds(rows, inputs) + searched * validation_seconds(rows)
        tune += 100 * slope_seconds(min(rows, self.shape_rows), 1, kept)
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


def _polish(
    problem: Problem, space: Space, start: Floats, budget: int, monitor: Monitor, fitness: float = np.inf
) -> tuple[Floats, int]:
    from scipy.optimize import minimize  # slow to import, and the server and most workers never polish

    objective = objective_of(problem, space)
    memo = {start.tobytes(): fitness if np.isfinite(fitness) else evaluate(objective, start)}

    def remembered(point: Floats) -> float:
        if point.tobytes() not in memo and not monitor.cancelled():
            memo[point.tobytes()] = evaluate(objective, point)
        return min(memo.get(point.tobytes(), np.inf), 1e300)

    inwards = np.where(start < (space.lower + space.upper) / 2, 1.0, -1.0)
    simplex = np.clip(start + np.vstack([[0, 0], np.diag(inwards * [0.3, 0.1])]), space.lower, space.upper)
    options = {"initial_simplex": simplex, "maxfev": budget, "xatol": 0.02, "fatol": np.inf}
    minimize(
        remembered,
        start,
        method="Nelder-Mead",
        bounds=list(zip(space.lower, space.upper, strict=True)),
        options=options,
    )  # type: ignore[call-overload]
    return np.frombuffer(min(memo, key=memo.__getitem__)).copy(), len(memo) - 1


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
    offset[others] -= shape[signal]
    offset[noise + signal] = 0.0
    dimensions = (Dimension("gam", *LSSVM_BOUNDS), Dimension("sig2", *LSSVM_BOUNDS))
    return Space(form, dimensions, matrix, offset).bounded(problem.settings.bounds)


def _widened(space: Space, point: Floats, problem: Problem) -> Space | None:
    """Move each bound that `point` sits on or beyond, unless the user set it. None if none moves."""
    dimensions = []
    for dimension, value in zip(space.dimensions, point, strict=True):
        side = 0 if dimension.name in problem.settings.bounds else dimension.side(value)
        low, high = np.clip([dimension.low - WIDENING * (side < 0), dimension.high + WIDENING * (side > 0)], *FURTHEST)
        dimensions.append(dimension._replace(low=float(low), high=float(high)) if side else dimension)
    return None if tuple(dimensions) == space.dimensions else replace(space, dimensions=tuple(dimensions))


def _shape_found(member: Member, problem: Problem) -> list[Found]:
    """The parameters that the likelihood set, which have no bounds in the search."""
    space = lssvm_space(member.form, problem)
    values = np.linalg.lstsq(space.matrix, member.vector)[0]
    return [
        Found(dimension._replace(low=-np.inf, high=np.inf), value)
        for dimension, value in zip(space.dimensions, values, strict=True)
        if dimension.key not in ("gam", "sig2")
    ]


ACCURATE_LSSVM = PolishedLSSVM(shape_rows=1000, polish=30, retune_steps=3)
FAST_LSSVM = PolishedLSSVM(shape_rows=300, polish=10, retune_steps=0)
