"""The textbook kernel with no swarm, as baselines: left untuned, or fitted by gradient from one start."""

import numpy as np

from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.optimizers.newton import Descent
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import slope_seconds, validation_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Problem, Recipe, Tuned
from swarmfit.tuning.recipes.refining import Refiner, stepped
from swarmfit.tuning.recipes.spaces import full_space, make_form


class UntunedGP(Recipe):
    NOISE = 0.1

    def space(self, problem: Problem) -> Space:
        return full_space(make_form(problem, ("rbf",)), problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        form = self.space(problem).form
        return Tuned((Member(form, np.append(np.zeros(len(form.slots) - 1), np.log10(self.NOISE))),))

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        return Tuned(tuned.members)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        return validation_seconds(rows), validation_seconds(rows) / 2


class GradientGP(Recipe):
    def space(self, problem: Problem) -> Space:
        return UntunedGP().space(problem)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        refiner = Refiner(self.space(problem), problem.rows)
        (state,) = refiner.race([Descent(refiner.usual_starts()[0])], 30, workers, monitor)
        return Tuned((Member(refiner.space.form, state.point),), evaluations=state.evaluations)

    def settle(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        return stepped(tuned.members, problem, 2, workers)

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        return 20 * slope_seconds(rows, 1, inputs), 3 * slope_seconds(int(0.8 * rows), 1, inputs)
