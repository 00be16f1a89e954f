"""The textbook recipe for both models: one search over a fixed form, run to its full budget."""

from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings
from swarmfit.parallel.workers import Workers
from swarmfit.search.cost import validation_seconds
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Space
from swarmfit.tuning.problem import Found, Problem, Recipe, Tuned
from swarmfit.tuning.recipes.exploring import drawn_within, explore
from swarmfit.tuning.recipes.spaces import earlier_point, full_space, lssvm_space, make_form

# With fewer rows than this for each parameter, the search fits the noise of its own folds. Intervals
# must then be checked on rows that a fresh search, of a third of the length, has never seen.
ROWS_PER_PARAMETER = 40
SHORTER = 3


class Classic(Recipe):
    def space(self, problem: Problem) -> Space:
        if problem.settings.model == "lssvm":
            return lssvm_space(make_form(problem, ("rbf",)), problem)
        return full_space(make_form(problem, ("rbf",), bias=False), problem, textbook=True)

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned:
        space = self.space(problem)
        first = drawn_within(problem, space.lower, space.upper)
        if (earlier := earlier_point(space, problem.settings.start)) is not None:
            first[0] = earlier
        search = explore(problem, space, first, workers, monitor.stage("searching", 0, 1, draws_curve=True))
        return Tuned(
            (Member(space.form, space.vector(search.best_point)),),
            tuple(map(Found, space.dimensions, search.best_point)),
            search.computed,
            search,
            space.dimensions,
            notes=search.notes,
        )

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        if len(problem.rows) >= ROWS_PER_PARAMETER * len(tuned.searched):
            return Tuned(tuned.members)
        shorter = max(problem.settings.budget // SHORTER, problem.settings.chosen("population"))
        return self.tune(problem.with_settings(evaluations=shorter, start={}), Workers(), Monitor())

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        parameters = 2 + inputs * settings.chosen("per_input")
        fold = int(0.8 * rows)
        retune = settings.budget / SHORTER * validation_seconds(fold) * (fold < ROWS_PER_PARAMETER * parameters)
        # About half of the improved BSA's trials equal their parent, and come from the memo.
        computed = settings.budget * (0.55 if settings.chosen("optimizer") == "ibsa" else 1.0)
        return computed * validation_seconds(rows), retune
