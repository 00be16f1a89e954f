"""GPR whose form is chosen from the rows: a swarm explores, Newton steps refine, and evidence blends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.loop import Search
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem, Recipe, Stage, Tuned, is_easily_memorised
from swarmfit.tuning.recipes.deciding import BUDGET, decided, error_decides
from swarmfit.tuning.recipes.exploring import drawn_within, explore
from swarmfit.tuning.recipes.racing import Round, entered, raced
from swarmfit.tuning.recipes.refining import Candidate, Refiner, stepped
from swarmfit.tuning.recipes.series import blended_forms
from swarmfit.tuning.recipes.spaces import (
    as_they_may_end,
    earlier_point,
    found_of,
    full_space,
    likely_box,
    make_form,
    supple_forms,
)
from swarmfit.tuning.recipes.weighing import weigh, weigh_forward
from swarmfit.tuning.selection.sifting import likely_kept, sifted, sifting_seconds

RICH_KERNELS = ("rbf", "matern52", "matern32")
# The rich form is tried only with this many rows for each of its parameters.
ROWS_PER_PARAMETER = 3
# With fewer rows than this for each input, several plain forms compete: the rows cannot rule any out.
SMALL_TABLE = 50


@dataclass(frozen=True)
class RefinedGPR(Recipe):
    swarm_rows: int
    rounds: tuple[Round, ...]
    retune_steps: int
    rich_kernels: tuple[str, ...] = RICH_KERNELS

    def forms(self, problem: Problem) -> list[Form]:
        """From the plainest to the richest. Settings made by hand can leave just one."""
        rows, inputs = len(problem.rows), len(set(make_form(problem, ()).leaders))
        if problem.tasks:
            rich = make_form(problem, self.rich_kernels, warp_inputs=True, bias=False)
            is_affordable = rows >= 2 * ROWS_PER_PARAMETER * len(rich.slots)
            return [rich if is_affordable else make_form(problem, ("matern52",), bias=False)]
        forms = [make_form(problem, ("matern52",), trend=True)]
        if rows < SMALL_TABLE * inputs:
            forms.insert(0, make_form(problem, ("matern52",), trend=True, per_input=inputs == 1))
        if problem.is_series:
            forms = forms if problem.time is None and not problem.own_past else []
            return list(dict.fromkeys([*blended_forms(problem, ("matern32",)), *forms]))
        if rows < SMALL_TABLE * inputs and problem.settings.preset == "accurate":
            forms.insert(0, make_form(problem, ("rbf",), trend=True))
        forms += supple_forms(problem, ("matern32",))
        rich = make_form(problem, self.rich_kernels, trend=True, warp_inputs=True, transform="boxcox")
        if problem.is_very_wide or problem.rows_off_the_pile < ROWS_PER_PARAMETER * len(rich.slots):
            rich = make_form(problem, ("matern52",), trend=True, warp_inputs=True, transform="boxcox")
        if problem.rows_off_the_pile >= len(rich.slots):
            forms.append(rich)
        return list(dict.fromkeys(forms))

    def space(self, problem: Problem) -> Space:
        return full_space(self.forms(problem)[-1], problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        problem, sifting = sifted(problem, workers, monitor.stage("sifting", 0, 0.05))
        space, starts = self.space(problem), self.rounds[0].starts
        earlier, spent, still_fits = _resume(self.forms(problem), problem)
        if still_fits:  # a few fresh particles are enough beside it
            settings = problem.settings
            budget, starts = max(settings.budget // 4, settings.chosen("population")), 2
            problem = problem.with_settings(evaluations=budget)
        first = drawn_within(problem, *likely_box(space))
        watch = monitor.stage("searching", 0, 0.1, draws_curve=True)
        search = explore(problem.subset(self.swarm_rows), space, first, workers, watch)
        searched = Member(space.form, search.best_point)
        tuned = self.refine(
            problem, distinct_best(search, space, starts), workers, monitor, earlier, [searched], still_fits
        )
        stages = (Stage("first_population", Member(space.form, search.first_best)), Stage("searched", searched))
        evaluations = tuned.evaluations + search.computed + spent + sifting
        return replace(tuned, search=search, searched=space.dimensions, stages=stages, evaluations=evaluations)

    def refine(
        self,
        problem: Problem,
        starts: list[Floats],
        workers: Workers,
        monitor: Monitor,
        earlier: Sequence[Candidate] = (),
        unrefined: Sequence[Member] = (),
        is_warm: bool = False,
    ) -> Tuned:
        """Race these starts on the richest form, fit each plainer one from the usual starts, and blend.

        If the fitness is a validation error, it picks one model instead, from these and the `unrefined`.
        """
        *plainer, richest = self.forms(problem)
        entrants = entered(richest, starts, is_featured=True)
        for form in plainer:
            entrants += entered(form, Refiner.of(form, problem).starts()[: 1 if is_warm else None])
        candidates, evaluations = raced(entrants, self.rounds, problem, workers, monitor.stage("refining", 0.1, 0.9))
        candidates += earlier
        if error_decides(problem.settings) and not monitor.cancelled():
            proposals = [*(candidate.member for candidate in candidates), *unrefined]
            tuned = decided(proposals, problem, self.rounds[-1].starts, workers, monitor.stage("polishing", 0.9, 1))
            return replace(tuned, evaluations=evaluations + tuned.evaluations)
        members = weigh_forward(candidates, problem) if problem.is_series else weigh(candidates, problem)
        return Tuned(members, found_of(members[0], problem), evaluations)

    def settle(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        return self._moved(tuned, (), problem, workers)

    def take_in(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        """The optimum as it stands may compete here. In a calibration fold it would remember the rows held out."""
        return self._moved(tuned, tuned.members, problem, workers)

    def _moved(self, tuned: Tuned, rivals: Sequence[Member], problem: Problem, workers: Workers) -> Tuned:
        moved = stepped(tuned.members, problem, self.retune_steps, workers)
        if not error_decides(problem.settings):
            return moved
        best = decided([*moved.members, *rivals], problem, 1, workers, Monitor())
        return replace(best, evaluations=moved.evaluations + best.evaluations)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        kernels, kept = len(settings.kernels or self.rich_kernels), likely_kept(inputs)
        tune = sifting_seconds(rows, inputs)
        tune += settings.budget * kernels * 0.6 * validation_seconds(min(rows, self.swarm_rows))
        for starts, steps, most_rows in self.rounds:  # the other forms take about as many descents again
            on = min(rows, most_rows)
            others = starts * slope_seconds(on, 1, kept) * (kernels > 1)
            tune += min(steps, 12) * (starts * slope_seconds(on, kernels, kept) + others)
        fold, finalists, polish = int(0.8 * rows), self.rounds[-1].starts, BUDGET * kernels * error_decides(settings)
        tune += finalists * polish * validation_seconds(rows)
        if is_easily_memorised(fold, inputs):
            return tune, 0.8 * tune
        steps = (1 if polish else finalists) * self.retune_steps
        return tune, steps * slope_seconds(fold, kernels, kept) + polish * validation_seconds(fold)


def _resume(forms: list[Form], problem: Problem) -> tuple[list[Candidate], int, bool]:
    """An earlier fit, refined on these rows; the evaluations that took; and whether it had little to gain."""
    if not problem.settings.start:
        return [], 0, False
    for form in reversed(as_they_may_end(forms, problem)):
        refiner = Refiner.of(form, problem)
        point = earlier_point(refiner.space, problem.settings.start)
        if point is None:
            continue
        before = refiner.advance(Descent(point), 0)
        after = refiner.advance(before, 10)
        if np.isfinite(after.value):
            return [refiner.candidate(after)], after.evaluations, refiner.still_fits(before, after)
    return [], 0, False


def distinct_best(search: Search, space: Space, count: int) -> list[Floats]:
    """Half are the best points tried that lie well apart, and the rest are from the first population.

    A swarm on a few rows favours some basins, and they are not always the deepest. One start has almost
    no noise, a basin that is easily missed.
    """
    low, high = likely_box(space)
    chosen: list[Floats] = []
    best_first = search.points[np.argsort(search.fitness, kind="stable")]
    for points, most in ((best_first, -(-count // 2)), (search.points, count)):
        for point in points:
            if len(chosen) == most:
                break
            if all(np.sqrt(np.mean(((point - other) / np.maximum(high - low, 1e-9)) ** 2)) > 0.3 for other in chosen):
                chosen.append(point.copy())
    if len(chosen) > 1:
        chosen[-1][space.form.places("noise")] = low[space.form.places("noise")]
    return chosen


ACCURATE_GPR = RefinedGPR(256, (Round(10, 10, 400), Round(5, 4), Round(3, 12)), retune_steps=2)
FAST_GPR = RefinedGPR(128, (Round(3, 15, 350), Round(1, 6)), retune_steps=1, rich_kernels=("matern52",))
# Each step costs more on a longer table, and its optima differ less.
ACCURATE_GPR_LONG = RefinedGPR(256, (Round(10, 12, 400), Round(4, 6, 800), Round(2, 15)), retune_steps=2)
