"""The kinds of work that a study plans. Each task gives one run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.optimizers.registry import OPTIMIZERS
from swarmfit.search.cost import slowness
from swarmfit.study.source import Source
from swarmfit.tuning.baselines import BASELINES
from swarmfit.tuning.problem import EXACT_ROWS
from swarmfit.tuning.recipes.registry import fit_seconds, method_for

JOINT = "joint"
ABLATED = {"adaptive_step": "fixed step", "diversity_crossover": "plain crossover", "elite_perturbation": "no nudge"}
# A target or a test function; then the method; then whatever tells tasks of that method apart.
Key = tuple[str | int, ...]


@dataclass(frozen=True)
class ModelTask:
    """A model, scored on the study's split and kept for use."""

    method: str  # a tuned model's id, a baseline's, or JOINT
    data: DataSettings
    settings: ModelSettings
    seed: int

    @property
    def target(self) -> str:
        return self.data.target

    @property
    def key(self) -> Key:
        return self.target, self.method

    @property
    def baseline(self) -> str | None:
        return self.method if self.method in BASELINES else None

    @property
    def label(self) -> str:
        return (
            BASELINES[self.method].label
            if self.baseline
            else "Joint GPR"
            if self.method == JOINT
            else self.settings.label
        )

    def fingerprint(self, source: Source) -> str:
        """Equal for two tasks only when they give the same numbers."""
        return _digest(source.digest, self)

    def seconds(self, source: Source, check_intervals: bool = True) -> float:
        """Roughly, on one core."""
        rows = int(len(source.frame) * (1 - self.data.test_share))
        inputs = len(self.data.inputs) * (1 + len(self.data.lags[1]))
        share = len(self.data.targets) if self.method == JOINT else 1  # of one fit to all the targets' rows
        rows = min(rows * share, EXACT_ROWS) if share > 1 else rows
        fitting = fit_seconds(
            method_for(self.settings, rows, self.baseline), self.settings, rows, inputs, check_intervals
        )
        fitting *= 1.5 if self.data.validation == "groups" else 1  # intervals are sized for two kinds of row
        return 0.01 + 1e-7 * rows * inputs + fitting / share + (0.0 if self.baseline else _thinking(self.settings))


@dataclass(frozen=True)
class FoldTask:
    """A model again, tuned afresh for one fold of a repeated cross-validation."""

    model: ModelTask
    shuffle: int
    fold: int

    @property
    def key(self) -> Key:
        return *self.model.key, self.shuffle, self.fold

    def fingerprint(self, source: Source) -> str:
        return _digest(source.digest, self)

    def seconds(self, source: Source) -> float:
        return self.model.seconds(source, check_intervals=False)


@dataclass(frozen=True)
class _Trial:
    """One repeat of one optimiser, in a comparison."""

    entrant: str  # the optimiser's id and, for an ablation, a dash and the setting that is off
    repeat: int
    settings: ModelSettings
    seed: int  # draws the problem
    search_seed: int

    @property
    def label(self) -> str:
        optimizer, _, off = self.entrant.partition("-")
        return f"IBSA, {ABLATED[off]}" if off else OPTIMIZERS[optimizer].label


@dataclass(frozen=True)
class DataTrial(_Trial):
    data: DataSettings

    @property
    def key(self) -> Key:
        return self.data.target, self.settings.model, self.entrant, self.repeat

    def fingerprint(self, source: Source) -> str:
        return _digest(source.digest, self.data, self.settings, self.seed, self.search_seed)

    def seconds(self, source: Source) -> float:
        return ModelTask(self.settings.model, self.data, self.settings, self.seed).seconds(source)


@dataclass(frozen=True)
class FunctionTrial(_Trial):
    function: str
    dimensions: int

    @property
    def key(self) -> Key:
        return self.function, "", self.entrant, self.repeat

    def fingerprint(self, source: Source) -> str:
        return _digest(self.function, self.dimensions, self.settings, self.seed, self.search_seed)

    def seconds(self, source: Source) -> float:
        return _thinking(self.settings)


Trial = DataTrial | FunctionTrial
Task = ModelTask | FoldTask | Trial


def _digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()


def _thinking(settings: ModelSettings) -> float:
    """The optimiser's own time. Bayesian optimisation fits a model for every few candidates."""
    return settings.budget * (3e-3 if settings.optimizer == "bayes" else 2e-5)


def is_spread(task: Task) -> bool:
    """Whether it is one of many alike, of which each worker takes whole runs."""
    return not isinstance(task, ModelTask) or bool(task.data.other_targets and task.method == task.settings.model)


def estimate_seconds(source: Source, tasks: Sequence[Task], cores: int) -> float:
    """Whole runs share out well. Within one run, baselines keep to one core and the rest shares out in part."""

    def speed(task: Task) -> float:
        return cores if is_spread(task) else 1 if isinstance(task, ModelTask) and task.baseline else cores**0.75

    distinct = {task.fingerprint(source): task for task in tasks}.values()
    return slowness() * sum(task.seconds(source) / speed(task) for task in distinct)
