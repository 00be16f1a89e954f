"""What a recipe is given, and what it gives back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarmfit.analysis.seasons import find_seasons, find_tick
from swarmfit.analysis.series import find_period
from swarmfit.arrays import Flags, Fold, Indices
from swarmfit.data.scaling import Scaling
from swarmfit.data.splits import Scheme
from swarmfit.fitted.blend import Member
from swarmfit.fitted.distribution import TargetMap
from swarmfit.fitted.settings import ModelSettings, Solver
from swarmfit.models.form import Rows
from swarmfit.notes import Note
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Search
from swarmfit.search.monitor import Monitor
from swarmfit.search.space import Dimension, Space

FEWEST_ROWS = 3
EXACT_ROWS = 2000
CALIBRATION_FOLDS = 5
CALIBRATION_ROWS = 1500  # held out, in one fold, from a longer table
WIDE, VERY_WIDE = 16, (48, 150)
FEW_GROUPS = 30
PILED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Problem:
    """It holds no table, so that the workers that are sent one need not load pandas."""

    rows: Rows
    scheme: Scheme
    settings: ModelSettings
    names: tuple[str, ...]
    owners: tuple[str, ...]  # the user's column behind each input
    scaling: Scaling
    targets: dict[str, TargetMap]
    seed: int  # draws the folds and subsets
    search_seed: int  # draws the first population and the optimiser's moves
    by_groups: bool = False  # the model is wanted for new groups
    family: tuple[int, ...] = ()  # the inputs by which a row of a known family can be told
    in_decades: bool = False  # the target spans so many that its errors are judged as ratios
    kernel_inputs: tuple[int, ...] | None = None  # the columns that the kernels need, if not all

    @property
    def tasks(self) -> int:
        """How many targets are stacked in the rows, if several are."""
        return len(self.targets) if len(self.targets) > 1 else 0

    @property
    def target(self) -> TargetMap:
        """Stacked targets have no units in common."""
        return TargetMap(0.0, 1.0) if self.tasks else next(iter(self.targets.values()))

    @cached_property
    def rows_off_the_pile(self) -> int:
        """Those that do not share the commoner of the target's two extremes. They alone can shape a rich form."""
        y = self.rows.y
        return len(y) - max(int(np.sum(y == y.min())), int(np.sum(y == y.max()))) + 1

    @property
    def is_piled(self) -> bool:
        """As at a floor or a ceiling. The likelihood rewards, without limit, any way to shrink the noise there."""
        return self.rows_off_the_pile < (1 - PILED_SHARE) * len(self.rows)

    @property
    def transform_is_settled(self) -> bool:
        """By the user or by the target's span, so that no trial may take it off."""
        return self.in_decades or self.settings.target_transform is not None

    @property
    def log_zero(self) -> float | None:
        """Where errors are judged in decades, the user's zero as a scaled target."""
        return -self.target.centre / self.target.unit if self.in_decades else None

    @property
    def rows_of_targets(self) -> dict[str, Indices]:
        task = self.rows.x[:, -1] if self.tasks else np.zeros(len(self.rows))
        return {name: np.flatnonzero(task == number) for number, name in enumerate(self.targets)}

    def of_target(self, name: str) -> "Problem":
        own = self.take(self.rows_of_targets[name])
        rows = replace(own.rows, x=own.rows.x[:, : len(self.names)])
        return replace(own, rows=rows, targets={name: self.targets[name]})

    @cached_property
    def categories(self) -> tuple[tuple[int, ...], ...]:
        return categories_among(self.names, self.owners)

    @property
    def size(self) -> tuple[int, int]:
        """Its rows, and its inputs with each category as one."""
        return len(self.rows), len(self.names) - sum(len(category) - 1 for category in self.categories)

    @property
    def is_very_wide(self) -> bool:
        """Its kernels read too many inputs to give each a parameter."""
        rows, inputs = self.size
        return self.kernel_inputs is None and inputs > np.clip(rows / 2, *VERY_WIDE)

    @property
    def is_series(self) -> bool:
        return self.scheme.ordered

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

    @cached_property
    def tick(self) -> float:
        """Of the scaled time."""
        assert self.time is not None
        unit = float(self.scaling.unit[self.time])
        return find_tick(unit * self.rows.x[:, self.time]) / unit

    @cached_property
    def seasons(self) -> tuple[float, ...]:
        """Their periods, in ticks."""
        assert self.time is not None
        unit, y = float(self.scaling.unit[self.time]), self.rows.y
        return find_seasons(unit * self.rows.x[:, self.time], y, unit * self.tick, self.period and unit * self.period)

    @property
    def own_past(self) -> tuple[int, ...]:
        """The inputs that are the target's earlier values, the latest first."""
        lag = re.compile(rf"{re.escape(next(iter(self.targets)))}, [\d,]+ rows? back")
        return tuple(place for place, name in enumerate(self.names) if lag.fullmatch(name))

    def take(self, rows: Indices) -> "Problem":
        return replace(self, rows=self.rows.take(rows), scheme=self.scheme.take(rows))

    def with_settings(self, **changes: object) -> "Problem":
        return replace(self, settings=self.settings.changed(**changes))

    def subset(self, size: int) -> "Problem":
        """At most this many rows, at random. A smaller subset lies within a larger one."""
        if len(self.rows) <= size:
            return self
        return self.take(np.sort(np.random.default_rng(self.seed).permutation(len(self.rows))[:size]))

    def folds(self) -> list[Fold]:
        return self.scheme.folds(None if self.settings.folds == "loo" else self.settings.folds, self.seed)


def categories_among(names: Sequence[str], owners: Sequence[str]) -> tuple[tuple[int, ...], ...]:
    """The indicators of each category that has several."""
    found: dict[str, list[int]] = {}
    for column, (name, owner) in enumerate(zip(names, owners, strict=True)):
        if name.startswith(f"{owner} = "):
            found.setdefault(owner, []).append(column)
    return tuple(tuple(columns) for columns in found.values() if len(columns) > 1)


class Screened(NamedTuple):
    """Which rows count, which of them tune the model, and which are held out to size its intervals."""

    copies: Flags
    outliers: Flags
    solver: Solver
    folds: list[Fold]
    # A long table has one fold. Tuning keeps to that fold's training rows, and so is not repeated.
    is_tuned_apart: bool
    stand_ins: Indices | None = None  # after a cancel, the few rows that a long table is fitted on

    @property
    def sound(self) -> Flags:
        return ~self.copies & ~self.outliers

    @property
    def kept(self) -> Flags:
        return self.sound if self.stand_ins is None else np.isin(np.arange(len(self.copies)), self.stand_ins)

    @property
    def for_tuning(self) -> Indices:
        return self.folds[0][0] if self.is_tuned_apart else np.flatnonzero(self.sound)


class Found(NamedTuple):
    """A hyperparameter's final value, in the units of its dimension."""

    dimension: Dimension
    value: float


class Stage(NamedTuple):
    """The model after one stage of tuning, for showing what each stage gained."""

    name: str  # an id
    member: Member


@dataclass(frozen=True, eq=False)
class Tuned:
    members: tuple[Member, ...]  # the leader first
    found: tuple[Found, ...] = ()
    evaluations: int = 0
    # The optimiser's run, over these dimensions.
    search: Search | None = None
    searched: tuple[Dimension, ...] = ()
    stages: tuple[Stage, ...] = ()
    notes: tuple[Note, ...] = ()
    local: bool = False  # predictions come from the nearest rows only
    on: Problem | None = None  # the rows that the stages were tuned on
    most_rows: int = 0  # of a long table, how many had a say

    def mapped(self, target: TargetMap) -> TargetMap:
        """With the leading member's transform."""
        if not self.members or not (lead := self.members[0]).form.transform:
            return target
        return replace(target, transform=lead.form.transform, power=float(lead.vector[-1]))


class Recipe(ABC):
    @abstractmethod
    def space(self, problem: Problem) -> Space:
        """What the optimiser searches."""

    @abstractmethod
    def tune(self, problem: Problem, workers: Workers, monitor: Monitor) -> Tuned: ...

    @abstractmethod
    def seconds(self, settings: ModelSettings, rows: int, inputs: int) -> tuple[float, float]:
        """Rough time on one core, to tune and to retune once."""

    def settle(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        """A few steps from the optimum, on somewhat other rows. By default, none."""
        return Tuned(tuned.members)

    def take_in(self, tuned: Tuned, problem: Problem, workers: Workers) -> Tuned:
        """Go on from the optimum, now that there are more rows."""
        return self.settle(tuned, problem, workers)

    def retune(self, tuned: Tuned, problem: Problem) -> Tuned:
        """Tune again on a calibration fold's training rows, far enough to forget the rows held out."""
        few_groups = (
            problem.by_groups and len(np.unique(problem.scheme.groups)) < FEW_GROUPS and len(problem.rows) < 200
        )
        if few_groups or is_easily_memorised(*problem.size):
            return self.tune(problem.with_settings(start={}), Workers(), Monitor())
        return self.settle(tuned, problem, Workers())


def is_easily_memorised(rows: int, inputs: int) -> bool:
    """If so, a calibration fold is tuned afresh: the optimum of all the rows would remember those held out."""
    return rows < (300 if inputs >= WIDE else 60)
