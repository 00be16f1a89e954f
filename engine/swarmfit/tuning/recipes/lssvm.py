"""LS-SVM with a chosen shape, whose gam and sig2 are searched to a stall, widened and polished."""

from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.loop import Search, Stall, evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import Objective
from swarmfit.search.space import Dimension, Space
from swarmfit.tuning.problem import Found, Member, Problem, Stage, Tuned
from swarmfit.tuning.recipes.exploring import drawn_within, explore, objective_of
from swarmfit.tuning.recipes.lssvm_shapes import ROUGH, choose_shape, earlier_shape, shape_forms
from swarmfit.tuning.recipes.refining import Refiner
from swarmfit.tuning.recipes.spaces import LSSVM_BOUNDS, earlier_point, lssvm_space
from swarmfit.tuning.selection.sifting import is_easily_memorised, likely_kept, sifted, sifting_seconds

STALL = Stall(generations=4, gain=0.002)
WARM_STALL = Stall(generations=2, gain=0.002)
# A bound that the optimum sits on moves out by this many decades, as far as these limits.
WIDENING = 3.0
FURTHEST = (-5.0, 9.0)


@dataclass(frozen=True)
class PolishedLSSVM:
    shape_rows: int  # widths and bends are proposed from at most this many rows
    polish: int  # Nelder-Mead's budget
    retune_steps: int

    def space(self, problem: Problem) -> Space:
        form = shape_forms(problem)[0]
        return _two_parameters(form, np.zeros(len(form.slots)), problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        problem, sifting = sifted(problem, workers, monitor.stage("Sifting the inputs", 0, 0.05))
        shape, resuming = earlier_shape(problem, self.shape_rows)
        stall, polish, choosing = WARM_STALL, self.polish // 3, 0
        if shape is None:
            stall, polish = STALL, self.polish
            watch = monitor.stage("Choosing the kernel's shape", 0.05, 0.4)
            shape, choosing = choose_shape(problem, self.shape_rows, workers, watch)

        watch = monitor.stage("Searching", 0.4, 0.8, draws_curve=True)
        opening, searches = _search_widening(shape, problem, stall, workers, watch)
        space, search = searches[-1]
        watch = monitor.stage("Polishing", 0.8, 1)
        point, polishing = _polish(objective_of(problem, space), space, search, polish, watch)

        member = Member(space.form, space.vector(point))
        found = (*map(Found, space.dimensions, point), *_shape_found(member, problem))
        evaluations = sifting + resuming + choosing + polishing + sum(each.computed for _, each in searches)
        stages = (
            Stage("First population", opening),
            Stage("After the search", Member(space.form, space.vector(search.best_point))),
        )
        return Tuned((member,), found, evaluations, search, space.dimensions, stages, self._notes(space, problem))

    def _notes(self, space: Space, problem: Problem) -> list[str]:
        notes = [
            f"The best {new.name} lay at or beyond its usual bounds, so they were widened to {new.real(new.low):g} to "
            f"{new.real(new.high):g}."
            for old, new in zip(self.space(problem).dimensions, space.dimensions, strict=True)
            if old != new
        ]
        if space.form.kernels == (ROUGH,) and not problem.settings.kernels:
            notes.append("Validation preferred a Matern 3/2 kernel. For LS-SVMlab's gam and sig2, choose the RBF.")
        return notes

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        if is_easily_memorised(*problem.rows.x.shape):
            return self.tune(problem.cold(), Workers(), Monitor())
        (member,) = tuned.members
        if not member.form.per_input or not self.retune_steps:
            return Tuned(tuned.members)
        # gam and sig2 stay; the many widths and bends are what could remember the held-out rows.
        state = Refiner.of(member.form, problem).advance(Descent(member.vector), self.retune_steps)
        vector = _two_parameters(member.form, state.point, problem).vector(_gam_and_sig2(member.form, member.vector))
        return Tuned((Member(member.form, vector),), evaluations=state.evaluations)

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


def _polish(objective: Objective, space: Space, search: Search, budget: int, monitor: Monitor) -> tuple[Floats, int]:
    from scipy.optimize import minimize  # slow to import, and the server and most workers never polish

    memo = {search.best_point.tobytes(): search.best_fitness}

    def remembered(point: Floats) -> float:
        if point.tobytes() not in memo and not monitor.cancelled():
            memo[point.tobytes()] = evaluate(objective, point)
        return min(memo.get(point.tobytes(), np.inf), 1e300)

    inwards = np.where(search.best_point < (space.lower + space.upper) / 2, 1.0, -1.0)
    simplex = np.clip(search.best_point + np.vstack([[0, 0], np.diag(inwards * [0.3, 0.1])]), space.lower, space.upper)
    options = {"initial_simplex": simplex, "maxfev": budget, "xatol": 0.02, "fatol": np.inf}
    minimize(
        remembered,
        search.best_point,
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
