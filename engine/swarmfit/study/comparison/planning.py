"""A comparison's settings as a list of trials."""

from itertools import product

from swarmfit.fitted.settings import RACE, ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.functions import FUNCTIONS
from swarmfit.study.spec import Study
from swarmfit.study.tasks import ABLATED, DataTrial, FunctionTrial, Task
from swarmfit.tuning.baselines import PLAIN


def plan_comparison(study: Study) -> list[Task]:
    """Repeat by repeat, so that whatever has finished is a fair comparison."""
    comparison, tasks = study.comparison, list[Task]()
    entrants = [*dict.fromkeys(comparison.optimizers), *(f"ibsa-{off}" for off in ABLATED if comparison.ablation)]
    on_data, narrowed = comparison.problem == "data", comparison.bounds
    models = {name: study.settings(name) for name in comparison.models}
    problems = {name: each.changed(bounds=each.bounds | narrowed.get(name, {})) for name, each in models.items()}
    entries = [
        (problem, entrant, _settings_of(entrant, base, study))
        for (problem, base), entrant in product(
            (problems if on_data else dict.fromkeys(FUNCTIONS, PLAIN)).items(), entrants
        )
    ]
    for repeat in range(comparison.repeats):
        redraw = repeat if comparison.redraw_split or not on_data else 0
        data = study.data.changed(split_seed=study.data.split_seed + redraw)
        for problem, entrant, settings in entries:
            # With no luck in it, a search is the same task in every repeat on one split, and is done once.
            is_lucky = OPTIMIZERS[settings.chosen("optimizer")].is_random or comparison.refine
            trial = entrant, repeat, settings, study.seed + redraw, study.seed + (repeat if is_lucky else 0)
            tasks.append(DataTrial(*trial, data) if on_data else FunctionTrial(*trial, problem, comparison.dimensions))
    return tasks


def _settings_of(entrant: str, base: ModelSettings, study: Study) -> ModelSettings:
    optimizer, _, off = entrant.partition("-")
    return base.changed(
        preset="accurate" if study.comparison.refine else "classic",
        optimizer=optimizer,
        optimizer_settings=study.optimizer_settings.get(optimizer, {}) | ({off: 0.0} if off else {}),
        population=study.comparison.population,
        evaluations=study.comparison.budget,
        generations=None,
        # These would give some runs a head start, or another problem.
        kernel=None if base.kernel == RACE else base.kernel,
        start={},
        select_inputs=False,
    )
