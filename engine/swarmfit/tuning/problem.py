"""What a recipe is given, and what it gives back."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from swarmfit.analysis.series import find_period
from swarmfit.arrays import Floats, Fold, Indices
from swarmfit.data.splits import Scheme
from swarmfit.fitted.settings import ModelSettings
from swarmfit.models.form import Form, Rows
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Search
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension, Space


@dataclass(frozen=True, eq=False)
class Problem:
    rows: Rows
    scheme: Scheme
    settings: ModelSettings
    names: tuple[str, ...]
    unit: float  # one step of the scaled target, in the user's units
    zero: float  # where the user's zero lies on the scaled target
    seed: int  # draws the folds and subsets
    search_seed: int  # draws the first population and the optimiser's moves
    tasks: int = 0  # how many targets are stacked in the rows
    kernel_inputs: tuple[int, ...] | None = None  # the columns that the kernels need, if not all

    @cached_property
    def time(self) -> int | None:
        """With rows in time order, the first input that moves steadily on."""
        steps = np.diff(self.rows.x, axis=0)
        steady = np.flatnonzero(
            np.all(steps >= 0, axis=0) & (np.count_nonzero(steps, axis=0) >= max(len(steps) // 25, 9))
        )
        return int(steady[0]) if self.scheme.ordered and len(steady) else None

    @cached_property
    def period(self) -> float | None:
        return None if self.time is None else find_period(self.rows.x[:, self.time], self.rows.y)

    def take(self, rows: Indices) -> "Problem":
        return replace(self, rows=self.rows.take(rows), scheme=self.scheme.take(rows))

    def cold(self) -> "Problem":
        return replace(self, settings=self.settings.changed(start={}))

    def subset(self, size: int) -> "Problem":
        """At most this many rows, at random. A smaller subset lies within a larger one."""
        if len(self.rows) <= size:
            return self
        return self.take(np.sort(np.random.default_rng(self.seed).permutation(len(self.rows))[:size]))

    def folds(self) -> list[Fold]:
        return self.scheme.folds(None if self.settings.folds == "loo" else self.settings.folds, self.seed)


@dataclass(frozen=True, eq=False)
class Member:
    """One tuned model, and its share of the blend."""

    form: Form
    vector: Floats
    weight: float = 1.0


class Found(NamedTuple):
    """A hyperparameter's final value, in the units of its dimension."""

    dimension: Dimension
    value: float


class Stage(NamedTuple):
    """The model after one stage of tuning, for showing what each stage gained."""

    name: str
    member: Member


@dataclass(frozen=True, eq=False)
class Tuned:
    members: tuple[Member, ...]  # the weightiest first
    found: tuple[Found, ...] = ()
    evaluations: int = 0
    # The optimiser's run, over these dimensions.
    search: Search | None = None
    searched: tuple[Dimension, ...] = ()
    stages: tuple[Stage, ...] = ()
    notes: list[str] = field(default_factory=list)
    local: bool = False  # predictions come from the nearest rows only


class Recipe(Protocol):
    def space(self, problem: Problem) -> Space:
        """What the optimiser searches."""
        ...

    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned: ...

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        """Tune again on a calibration fold's training rows, far enough to forget the rows held out."""
        ...

    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        """Rough time on one core, to tune and to retune once."""
        ...
