"""A study as a list of tasks, each of which gives one run."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from swarmfit.estimators.accurate_gpr import RefinedGPR
from swarmfit.estimators.fitting import fit_seconds, recipe_for
from swarmfit.estimators.problem import Recipe
from swarmfit.estimators.settings import ModelSettings
from swarmfit.study.baselines import BASELINES, PLAIN_GP
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings, Study


class RunKey(NamedTuple):
    target: str
    model: str  # a tuned model's name, or a baseline's
    optimizer: str = ""
    repeat: int = 0


@dataclass(frozen=True)
class Task:
    key: RunKey
    label: str
    data: DataSettings
    settings: ModelSettings
    seed: int  # draws the folds
    search_seed: int = 0

    @property
    def is_baseline(self) -> bool:
        return self.key.model in BASELINES

    def recipe(self, rows: int) -> Recipe | None:
        """None for a baseline that is no kernel model."""
        if not self.is_baseline:
            return recipe_for(self.settings, rows)
        method = BASELINES[self.key.model].method
        return method if isinstance(method, RefinedGPR) else None

    def fingerprint(self, source: Source) -> str:
        """Equal for two tasks only when they give the same numbers."""
        settings = self.data.model_dump_json() + self.settings.model_dump_json()
        return hashlib.sha256(
            f"{source.digest} {self.key.model} {self.seed} {self.search_seed} {settings}".encode()
        ).hexdigest()

    def seconds(self, source: Source) -> float:
        """Roughly, on one core."""
        rows = int(len(source.frame) * (1 - self.data.test_share))
        recipe = self.recipe(rows)
        return 0.02 + (fit_seconds(recipe, self.settings, rows, len(self.data.inputs)) if recipe else 0.0)


def plan(study: Study, baselines: Iterable[str] = BASELINES) -> list[Task]:
    """The quick baselines first and the slow ones last, so that a cancel leaves something to compare."""
    data, plain = study.data, PLAIN_GP.changed(scaling=study.gpr.scaling)
    simple = [Task(RunKey(data.target, name), BASELINES[name].label, data, plain, study.seed) for name in baselines]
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
    return simple[:2] + tuned + simple[2:]


def estimate_seconds(source: Source, tasks: list[Task], cores: int) -> float:
    """Baselines run on one core, and the rest shares out imperfectly."""
    return sum(task.seconds(source) / (1 if task.is_baseline else cores**0.75) for task in tasks)
