"""What the tuning of a model found."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from swarmfit.fitted.blend import Member
from swarmfit.fitted.settings import ModelSettings, Solver
from swarmfit.models.solver import condition
from swarmfit.notes import Note, note
from swarmfit.search.loop import Search
from swarmfit.search.space import Dimension
from swarmfit.tuning.outcome import Fit
from swarmfit.tuning.problem import Found, Problem, Stage, Tuned
from swarmfit.tuning.recipes.weighing import leave_one_out_rmse
from swarmfit.tuning.relevance import relevance_of_inputs, target_correlations
from swarmfit.tuning.selection.subsets import Subset

# The population has collapsed when its spread is this share of the ranges; early, before this share of the budget.
COLLAPSED = 0.005
EARLY = 0.35


class Gain(NamedTuple):
    """A stage's model, scored on the rows that tuned it."""

    stage: str
    log_likelihood: float
    rmse: float  # leave-one-out, in the target's units


@dataclass(frozen=True, eq=False)
class Report:
    search: Search
    searched: tuple[Dimension, ...]
    evaluations: int
    found: tuple[Found, ...]
    members: tuple[Member, ...]
    inputs: tuple[str, ...]  # as the members number them
    outliers: int
    solver: Solver
    gains: tuple[Gain, ...]
    relevance: dict[str, float]  # the most relevant input has 1
    advice: tuple[Note, ...]
    front: tuple[Subset, ...]
    chosen_inputs: tuple[str, ...]
    race: dict[str, float]
    correlations: dict[str, float]  # of this target with each target of a joint model

    @property
    def hyperparameters(self) -> dict[str, float]:
        return {dimension.id: dimension.real(value) for dimension, value in self.found}


def report(fit: Fit) -> Report:
    steps, tuned, problem = fit.steps, fit.steps.tuned, fit.steps.tuned.on
    assert problem is not None, "a baseline has no report"
    assert tuned.search is not None, "a baseline has no report"
    has_stages = tuned.stages and not steps.cancelled and not problem.tasks
    stages = (*tuned.stages, Stage("refined", tuned.members[0])) if has_stages else ()
    return Report(
        tuned.search,
        tuned.searched,
        fit.evaluations,
        tuned.found,
        tuned.members,
        problem.names,
        len(fit.rows_where(steps.screened.outliers)),
        steps.screened.solver,
        tuple(_gain(stage, problem) for stage in stages),
        {} if steps.cancelled else relevance_of_inputs(tuned, problem),
        tuple(_advice(tuned, tuned.search, fit.settings)) if fit.settings.preset == "classic" else (),
        steps.selection.front,
        steps.selection.chosen,
        fit.race,
        target_correlations(tuned, problem, fit.dataset.data.target),
    )


def _gain(stage: Stage, problem: Problem) -> Gain:
    likelihood = -condition(stage.member.form, stage.member.vector, problem.rows).negative_log_likelihood()
    return Gain(stage.name, likelihood, problem.target.unit * leave_one_out_rmse(stage.member, problem.rows))


def _advice(tuned: Tuned, search: Search, settings: ModelSettings) -> Iterator[Note]:
    if pressed := [dimension.label for dimension, value in tuned.found if dimension.side(value)]:
        yield note("on_a_bound", parameters=pressed)
    collapsed = search.spent[search.diversity < COLLAPSED]
    if search.diversity[0] > COLLAPSED and len(collapsed) and collapsed[0] < EARLY * settings.budget:
        yield note("collapsed", share=collapsed[0] / settings.budget, fitness=search.best_fitness)
