"""A study's settings as a list of tasks."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from swarmfit.fitted.settings import RACE, ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.functions import FUNCTIONS
from swarmfit.study.rivals import BASELINES, PLAIN_GP, QUICK
from swarmfit.study.source import Source
from swarmfit.study.spec import OUTER_FOLDS, Comparison, Study
from swarmfit.study.tasks import ABLATED, FUNCTION, JOINT, RunKey, Task

SMALL_TABLE = 150
OUTER_REPEATS = 3


def plan(source: Source, study: Study, baselines: Iterable[str] = BASELINES) -> list[Task]:
    if not study.data.other_targets:
        return _plan_target(source, study, baselines)
    tasks = []
    for place, name in enumerate(study.data.targets):
        # Limits and a warm start were given for the first target.
        own = study.with_both_models(limits=(None, None), start={}) if place else study
        own = own.changed(data=study.data.for_target(name))
        tasks += [
            task if task.is_baseline else replace(task, spread=True) for task in _plan_target(source, own, baselines)
        ]
        if study.gpr.joint and "gpr" in study.models:
            settings = study.gpr.changed(limits=(None, None), start={})
            tasks.append(Task(RunKey(name, JOINT), "Joint GPR", own.data, settings, study.seed, study.seed))
    return sorted(tasks, key=_turn)


def _turn(task: Task) -> int:
    """Of several targets, all have their models before any has its cross-validation or its slow baselines."""
    if task.is_outer_fold:
        return 2
    if task.is_baseline:
        return 0 if task.key.model in QUICK else 4
    return 3 if task.key.model == JOINT else 1


def _plan_target(source: Source, study: Study, baselines: Iterable[str]) -> list[Task]:
    """The quick baselines first and the slow ones last, so that a cancel leaves something to compare."""
    data, plain = study.data, PLAIN_GP.changed(scaling=study.gpr.scaling)
    names = [name for name in baselines if name != "last" or data.validation == "time"]
    simple = [Task(RunKey(data.target, name), BASELINES[name].label, data, plain, study.seed) for name in names]
    tuned = []
    for settings in map(study.settings, study.models):
        key = RunKey(data.target, settings.model, settings.chosen("optimizer"))
        tuned.append(Task(key, settings.label, data, settings, study.seed, study.seed))
    quick = [task for task in simple if task.key.model in QUICK]
    tasks = quick + tuned + [task for task in simple if task not in quick]
    if source.frame[data.target].count() >= SMALL_TABLE or source.test_rows or data.validation == "time":
        return tasks
    # One split of a small table is luck, so every row takes its turn as a test row, with tuning repeated each time.
    for number, (shuffle, fold) in enumerate(product(range(OUTER_REPEATS), range(OUTER_FOLDS)), 1):
        part = data.changed(part=fold, split_seed=data.split_seed + shuffle)
        tasks += [replace(task, key=task.key._replace(repeat=number), data=part, spread=True) for task in tuned + quick]
    return tasks


def plan_comparison(study: Study) -> list[Task]:
    """Repeat by repeat, so that whatever has finished is a fair comparison."""
    comparison, tasks = study.comparison, []
    on_data = comparison.problem == "data"
    runs = [
        (target, model, entrant, _settings_of(entrant, base, study))
        for (target, model, base), entrant in product(_problems(study), _entrants(comparison))
    ]
    for repeat in range(comparison.repeats):
        redraw = repeat if comparison.redraw_split or not on_data else 0
        data = study.data.changed(split_seed=study.data.split_seed + redraw)
        for target, model, entrant, settings in runs:
            # With no luck in it, a search is the same task in every repeat on one split, and is done once.
            is_lucky = OPTIMIZERS[entrant.optimizer].is_random or comparison.refine
            seeds = study.seed + redraw, study.seed + (repeat if is_lucky else 0)
            key, dimensions = RunKey(target, model, entrant.name, repeat), 0 if on_data else comparison.dimensions
            tasks.append(Task(key, entrant.label, data, settings, *seeds, dimensions, spread=True))
    return tasks


class _Entrant(NamedTuple):
    name: str
    label: str
    optimizer: str
    changes: dict[str, float]  # to the optimiser's own settings


def _entrants(comparison: Comparison) -> list[_Entrant]:
    entrants = [_Entrant(name, OPTIMIZERS[name].label, name, {}) for name in dict.fromkeys(comparison.optimizers)]
    if comparison.ablation:
        entrants += [
            _Entrant(f"ibsa-{off}", f"IBSA, {instead}", "ibsa", {off: 0.0}) for off, instead in ABLATED.items()
        ]
    return entrants


def _problems(study: Study) -> list[tuple[str, str, ModelSettings]]:
    """Each one's target, model and settings."""
    if study.comparison.problem == "functions":
        return [(name, FUNCTION, PLAIN_GP) for name in FUNCTIONS]
    narrowed = study.comparison.bounds
    return [
        (study.data.target, each.model, each.changed(bounds=each.bounds | narrowed.get(each.model, {})))
        for each in map(study.settings, study.comparison.models)
    ]


def _settings_of(entrant: _Entrant, base: ModelSettings, study: Study) -> ModelSettings:
    return base.changed(
        preset="accurate" if study.comparison.refine else "classic",
        optimizer=entrant.optimizer,
        optimizer_settings=study.optimizer_settings.get(entrant.optimizer, {}) | entrant.changes,
        population=study.comparison.population,
        evaluations=study.comparison.budget,
        generations=None,
        # These would give some runs a head start, or another problem.
        kernel=None if base.kernel == RACE else base.kernel,
        start={},
        select_inputs=False,
    )
