"""A study as a list of tasks, each of which gives one run."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field

from swarmfit.estimators.accurate_gpr import RefinedGPR
from swarmfit.estimators.fitting import fit_seconds, recipe_for
from swarmfit.estimators.problem import Recipe
from swarmfit.estimators.settings import RACE, ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.functions import FUNCTIONS
from swarmfit.study.baselines import BASELINES, PLAIN_GP
from swarmfit.study.source import Source
from swarmfit.study.spec import OUTER_FOLDS, DataSettings, Study

# In place of a model's name, for a task whose target is a test function.
FUNCTION = "function"
SMALL_TABLE = 150
OUTER_REPEATS = 3
JOINT = "joint"
ABLATED = {"adaptive_step": "fixed step", "diversity_crossover": "plain crossover", "elite_perturbation": "no nudge"}


class RunKey(NamedTuple):
    target: str
    model: str  # a tuned model's name, or a baseline's
    optimizer: str = ""
    repeat: int = 0


@dataclass(frozen=True)
class Task:
    key: RunKey
    # Pages show it as it is, so one read from a file must hold no markup.
    label: Annotated[str, Field(pattern=r"^[A-Za-z0-9 ,-]{1,60}$")]
    data: DataSettings
    settings: ModelSettings
    seed: int  # draws the folds
    search_seed: int = 0
    dimensions: int = 0  # of a test function
    # One of many alike, of which each worker takes whole runs.
    spread: bool = False

    @property
    def is_baseline(self) -> bool:
        return self.key.model in BASELINES

    @property
    def is_outer_fold(self) -> bool:
        return isinstance(self.data.part, int)

    @property
    def is_for_use(self) -> bool:
        """Its model is kept and explained. Those of a comparison or a cross-validation give only their scores."""
        return not (self.is_outer_fold or self.settings.evaluations)

    def recipe(self, rows: int) -> Recipe | None:
        """None for a baseline that is no kernel model."""
        if not self.is_baseline:
            return recipe_for(self.settings, rows)
        method = BASELINES[self.key.model].method
        return method if isinstance(method, RefinedGPR) else None

    def fingerprint(self, source: Source) -> str:
        """Equal for two tasks only when they give the same numbers."""
        subject = (
            f"{self.key.target} {self.dimensions}" if self.dimensions else source.digest + self.data.model_dump_json()
        )
        task = (
            f"{subject} {self.key.model} {self.seed} {self.search_seed} {self.spread} {self.settings.model_dump_json()}"
        )
        return hashlib.sha256(task.encode()).hexdigest()

    def seconds(self, source: Source) -> float:
        """Roughly, on one core."""
        # Bayesian optimisation fits a model of its own for every few candidates.
        thinking = self.settings.budget * (3e-3 if self.settings.optimizer == "bayes" else 2e-5)
        if self.dimensions:
            return thinking
        rows = int(len(source.frame) * (1 - self.data.test_share))
        if self.key.model == JOINT:  # its share of one fit to all the targets' rows
            rows = min(rows * len(self.data.targets), 2000)
            return fit_seconds(recipe_for(self.settings, rows), self.settings, rows, len(self.data.inputs)) / len(
                self.data.targets
            )
        recipe = self.recipe(rows)
        return (
            0.02
            + thinking
            + (
                fit_seconds(recipe, self.settings, rows, len(self.data.inputs), not self.is_outer_fold)
                if recipe
                else 0.0
            )
        )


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
    # The joint fit gives every target a run at once, so all their baselines come before it.
    return sorted(tasks, key=lambda task: task.key.model == JOINT)


def _plan_target(source: Source, study: Study, baselines: Iterable[str]) -> list[Task]:
    """The quick baselines first and the slow ones last, so that a cancel leaves something to compare."""
    data, plain = study.data, PLAIN_GP.changed(scaling=study.gpr.scaling)
    names = [name for name in baselines if name != "last" or data.validation == "time"]
    simple = [Task(RunKey(data.target, name), BASELINES[name].label, data, plain, study.seed) for name in names]
    tuned = [
        Task(
            RunKey(data.target, settings.model, settings.chosen("optimizer")),
            settings.label,
            data,
            settings,
            study.seed,
            study.seed,
        )
        for settings in map(study.settings, study.models)
    ]
    quick = [task for task in simple if task.key.model in ("mean", "linear", "last")]
    tasks = quick + tuned + [task for task in simple if task not in quick]
    if source.frame[data.target].count() >= SMALL_TABLE or source.test_rows or data.validation == "time":
        return tasks
    # One split of a small table is luck, so every row takes its turn as a test row, with tuning repeated each time.
    return tasks + [
        replace(
            task,
            key=task.key._replace(repeat=number + 1),
            data=data.changed(part=fold, split_seed=data.split_seed + shuffle),
            spread=True,
        )
        for number, (shuffle, fold) in enumerate(product(range(OUTER_REPEATS), range(OUTER_FOLDS)))
        for task in (*tuned, *quick)
    ]


def plan_comparison(study: Study) -> list[Task]:
    """Repeat by repeat, so that whatever has finished is a fair comparison."""
    comparison, tasks = study.comparison, []
    entrants: dict[str, tuple[str, str, dict[str, float]]] = {
        name: (OPTIMIZERS[name].label, name, {}) for name in comparison.optimizers
    }
    if comparison.ablation:
        entrants |= {
            f"ibsa-{change}": (f"IBSA, {instead}", "ibsa", {change: 0.0}) for change, instead in ABLATED.items()
        }
    shared: dict[str, object] = {
        "preset": "accurate" if comparison.refine else "classic",
        "population": comparison.population,
        "evaluations": comparison.budget,
        # These would give some runs a head start, or another problem.
        "start": {},
        "select_inputs": False,
    }
    if comparison.problem == "functions":
        problems = [(name, FUNCTION, PLAIN_GP) for name in FUNCTIONS]
    else:
        problems = [
            (
                study.data.target,
                model,
                study.settings(model).changed(bounds=study.settings(model).bounds | comparison.bounds.get(model, {})),
            )
            for model in comparison.models
        ]
    for repeat, (target, model, base), (name, (label, optimizer, changes)) in product(
        range(comparison.repeats), problems, entrants.items()
    ):
        own = study.optimizer_settings.get(optimizer, {}) | changes
        settings = base.changed(
            **shared,
            optimizer=optimizer,
            optimizer_settings=own,
            generations=None,
            kernel=None if base.kernel == RACE else base.kernel,
        )
        redraw = repeat if comparison.redraw_split or model == FUNCTION else 0
        data = study.data.changed(split_seed=study.data.split_seed + redraw)
        # With no luck in it, a search is the same task in every repeat on one split, and is done once.
        search_seed = study.seed + (repeat if OPTIMIZERS[optimizer].is_random or comparison.refine else 0)
        dimensions = comparison.dimensions if model == FUNCTION else 0
        tasks.append(
            Task(
                RunKey(target, model, name, repeat),
                label,
                data,
                settings,
                study.seed + redraw,
                search_seed,
                dimensions,
                True,
            )
        )
    return tasks


def estimate_seconds(source: Source, tasks: Sequence[Task], cores: int) -> float:
    """Whole runs share out well. Within one run, baselines keep to one core and the rest shares out in part."""
    distinct = {task.fingerprint(source): task for task in tasks}.values()
    return sum(
        task.seconds(source) / (cores if task.spread else 1 if task.is_baseline else cores**0.75) for task in distinct
    )
