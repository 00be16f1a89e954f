"""A task gives one run: one model, on one split, with one seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field

from swarmfit.fitted.settings import ModelSettings
from swarmfit.search.cost import slowness
from swarmfit.study.rivals import BASELINES, boosting_seconds
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings
from swarmfit.tuning.problem import Recipe
from swarmfit.tuning.recipes.gpr import RefinedGPR
from swarmfit.tuning.recipes.registry import fit_seconds, recipe_for

# In place of a model's name, for a task whose target is a test function.
FUNCTION = "function"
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
            (self.key.target, self.dimensions) if self.dimensions else (source.digest, self.data.model_dump_json())
        )
        method = self.key.model, self.seed, self.search_seed, self.spread, self.settings.model_dump_json()
        return hashlib.sha256(repr([subject, method]).encode()).hexdigest()

    def seconds(self, source: Source) -> float:
        """Roughly, on one core."""
        # Bayesian optimisation fits a model of its own for every few candidates.
        thinking = self.settings.budget * (3e-3 if self.settings.optimizer == "bayes" else 2e-5)
        if self.dimensions:
            return thinking
        rows, inputs = int(len(source.frame) * (1 - self.data.test_share)), self.data.most_inputs
        if self.key.model == JOINT:  # its share of one fit to all the targets' rows
            rows = min(rows * len(self.data.targets), 2000)
            return fit_seconds(recipe_for(self.settings, rows), self.settings, rows, inputs) / len(self.data.targets)
        preparing = 0.01 + 1e-7 * rows * inputs
        if recipe := self.recipe(rows):
            return preparing + thinking + fit_seconds(recipe, self.settings, rows, inputs, not self.is_outer_fold)
        return preparing + (boosting_seconds(rows, inputs) if self.key.model == "boosting" else 0.0)


def estimate_seconds(source: Source, tasks: Sequence[Task], cores: int) -> float:
    """Whole runs share out well. Within one run, baselines keep to one core and the rest shares out in part."""
    distinct = {task.fingerprint(source): task for task in tasks}.values()
    return slowness() * sum(
        task.seconds(source) / (cores if task.spread else 1 if task.is_baseline else cores**0.75) for task in distinct
    )
