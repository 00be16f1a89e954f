"""LS-SVM whose widths and bends are proposed by the likelihood, and accepted or not by validation."""

from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.estimators.exploring import drawn_within, explore, objective_of
from swarmfit.estimators.problem import Found, Member, Problem, Stage, Tuned
from swarmfit.estimators.refining import Refiner
from swarmfit.estimators.settings import ModelSettings
from swarmfit.estimators.spaces import (
    LSSVM_BOUNDS,
    earlier_point,
    forecasting_forms,
    full_space,
    lssvm_space,
    make_form,
)
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.loop import Search, Stall, evaluate
from swarmfit.search.monitor import Monitor
from swarmfit.search.objectives import Objective
from swarmfit.search.space import Dimension, Space
from swarmfit.search.workers import Workers

# The rows that validate a shape also tuned it, so each parameter adds this many rows' share to its error.
CHARGE = 3.0
STALL = Stall(generations=4, gain=0.002)
# A bound that the optimum sits on moves out by this many decades, as far as these limits.
WIDENING = 3.0
FURTHEST = (-5.0, 9.0)
COLD_ROWS = 60
FEW_PARAMETER_ROWS = 300


@dataclass(frozen=True)
class PolishedLSSVM:
    shape_rows: int  # widths and bends are proposed from at most this many rows
    polish: int  # Nelder-Mead's budget
    retune_steps: int

    def forms(self, problem: Problem) -> list[Form]:
        forms = [
            make_form(problem, ("rbf",), per_input=False),
            make_form(problem, ("rbf",), per_input=False, trend=True),
            make_form(problem, ("rbf",)),
            make_form(problem, ("rbf",), warp_inputs=True, transform="boxcox"),
        ]
        if problem.scheme.ordered:
            forms[-1:] = [form for form in forecasting_forms(problem, ("rbf",)) if form.kernels]
        return list(dict.fromkeys(forms[:1] + [form for form in forms[1:] if len(form.slots) < len(problem.rows)]))

    def space(self, problem: Problem) -> Space:
        form = self.forms(problem)[0]
        return _two_parameters(form, np.zeros(len(form.slots)), problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        shape, evaluations = self._resume(problem)
        stall, polish = (STALL, self.polish) if shape is None else (STALL._replace(generations=2), self.polish // 2)
        if shape is None:
            shape, spent = self._choose_shape(problem, workers, monitor.stage("Choosing the kernel's shape", 0, 0.3))
            evaluations += spent
        space = _two_parameters(shape.form, shape.vector, problem)
        start = _gam_and_sig2(shape.form, shape.vector)
        while (wider := _widened(space, start, problem)) is not None:
            space = wider

        first = drawn_within(problem, space.lower, space.upper)
        first[0] = np.clip(start, space.lower, space.upper)
        if (earlier := earlier_point(space, problem.settings.start)) is not None:
            first[1] = earlier
        watch = monitor.stage("Searching", 0.3, 0.8, draws_curve=True)
        search = opening = explore(problem, space, first, workers, watch, stall=stall)
        while not monitor.cancelled() and (wider := _widened(space, search.best_point, problem)) is not None:
            space, evaluations = wider, evaluations + search.computed
            first = np.vstack([search.best_point, drawn_within(problem, space.lower, space.upper)[1:]])
            search = explore(problem, space, first, workers, watch, stall=stall)

        point, polished = _polish(
            objective_of(problem, space), space, search, polish, monitor.stage("Polishing", 0.8, 1)
        )
        member = Member(space.form, space.vector(point))
        notes = [
            f"The best {new.name} lay at or beyond its usual bounds, so they were widened to {new.real(new.low):g} to "
            f"{new.real(new.high):g}."
            for old, new in zip(self.space(problem).dimensions, space.dimensions, strict=True)
            if old != new
        ]
        stages = (
            Stage("First population", Member(space.form, space.vector(opening.first_best))),
            Stage("After the search", Member(space.form, space.vector(search.best_point))),
        )
        found = (*map(Found, space.dimensions, point), *_shape_found(member, problem))
        return Tuned(
            (member,), found, evaluations + search.computed + polished, search, space.dimensions, stages, notes
        )

    def _resume(self, problem: Problem) -> tuple[Member | None, int]:
        """An earlier fit's shape, if it has little to gain on these rows; and the evaluations that took."""
        start = problem.settings.start
        for form in self.forms(problem) if start else ():
            space = lssvm_space(form, problem)
            same_form = {dimension.label for dimension in space.dimensions} | {"sig2"} == set(start)
            if same_form and (point := earlier_point(space, start, within_bounds=False)) is not None:
                refiner = Refiner(full_space(form, problem), problem.subset(self.shape_rows).rows)
                before = refiner.advance(
                    Descent(np.clip(space.vector(point), refiner.space.lower, refiner.space.upper)), 0
                )
                after = refiner.advance(before, 7)
                # An input that was switched off has no slope to bring it back, so try a fresh start too.
                fresh = refiner.advance(Descent(refiner.usual_starts()[0]), 7)
                holds = refiner.still_fits(before, min(after, fresh, key=lambda state: state.value))
                return Member(form, after.point) if holds else None, after.evaluations + fresh.evaluations
        return None, 0

    def _choose_shape(self, problem: Problem, workers: Workers, monitor: Monitor) -> tuple[Member, int]:
        forms, evaluations = self.forms(problem), 0
        shapes: list[tuple[float, Member]] = []
        # Whatever the search's fitness, shapes are judged by their validation error.
        judge = replace(problem, settings=problem.settings.changed(fitness="rmse"))
        for number, form in enumerate(forms):
            space = full_space(form, problem)
            refiner = Refiner(space, problem.subset(self.shape_rows if form.per_input else FEW_PARAMETER_ROWS).rows)
            cautious, bold = refiner.usual_starts()
            starts = [Descent(cautious), Descent(_carried(shapes[-1][1], space) if shapes else bold)]
            part = monitor.stage(monitor.name, number / len(forms), (number + 1) / len(forms))
            states = refiner.race(starts, 25, workers, part)
            evaluations += sum(state.evaluations for state in states) + 1
            charge = np.exp(CHARGE * len(form.slots) / len(problem.rows))
            shapes.append(
                (charge * evaluate(objective_of(judge, space), states[0].point), Member(form, states[0].point))
            )
            if monitor.cancelled():
                break
        return min(shapes, key=lambda shape: shape[0])[1], evaluations

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        if len(problem.rows) < COLD_ROWS:
            return self.tune(problem.cold(), Workers(), Monitor())
        (member,) = tuned.members
        if not member.form.per_input or not self.retune_steps:
            return Tuned(tuned.members)
        # gam and sig2 stay; the many widths and bends are what could remember the held-out rows.
        state = Refiner(full_space(member.form, problem), problem.rows).advance(
            Descent(member.vector), self.retune_steps
        )
        vector = _two_parameters(member.form, state.point, problem).vector(_gam_and_sig2(member.form, member.vector))
        return Tuned((Member(member.form, vector),), evaluations=state.evaluations)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        searched = min(settings.budget, 8 * settings.chosen("population")) + self.polish
        tune = 70 * slope_seconds(min(rows, self.shape_rows), 1) + searched * validation_seconds(rows)
        return tune, tune if rows < COLD_ROWS else (self.retune_steps + 1) * slope_seconds(int(0.8 * rows), 1)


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
    offset[form.places("trend") + form.places("quadratic") + form.places("signal", 1)] -= shape[
        form.places("signal", 0)
    ]
    offset[noise + form.places("signal", 0)] = 0.0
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


def _carried(member: Member, space: Space) -> Floats:
    """A plainer form's optimum as a start for a richer one: no bend, no transform, and its widths."""
    known = dict(zip(member.form.slots, member.vector, strict=True))
    start = [
        known.get(slot, known.get(slot._replace(column=None), float(slot.role == "power"))) for slot in space.form.slots
    ]
    clipped: Floats = np.clip(start, space.lower, space.upper)
    return clipped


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
