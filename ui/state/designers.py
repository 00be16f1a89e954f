"""The models that the Design screen works with, and their answers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.study.designing import designers, usual_count
from swarmfit.study.results import Results
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.recipes import Recipes, best_recipes
from ui.state.bench import Bench
from ui.state.hosting import assistant
from ui.state.visitor import Visitor


def design_benches(visitor: Visitor, results: Results) -> list[Bench]:
    """For each target, the model that was chosen for it, if that is a tuned one."""
    benches = []
    for name, view in results.by_target.items():
        chosen, able = visitor.asked(name).method, designers(view)
        benches.append(Bench.of(view, chosen if chosen in able else able[0], visitor.level).updated_by(visitor))
    return benches


def recipes_question(goal: Goal, level: float) -> Callable[[list[FittedModel]], Recipes]:
    return partial(best_recipes, goal=goal, count=usual_count(goal), level=level)


def recommender(visitor: Visitor, results: Results, goal: Goal) -> Callable[[], Recipes | None]:
    """For a report, which is made apart from any page. A goal that cannot be used has no recommendation."""
    helper = assistant()

    def recommend() -> Recipes | None:
        models = {bench.key: bench.model for bench in design_benches(visitor, results)}
        with suppress(InputError):
            return helper.ask_models(models, recipes_question(goal, visitor.level)) if goal.wants_something else None
        return None

    return recommend
