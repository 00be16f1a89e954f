"""What a visitor brought, chose and asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from swarmfit.data.reader import ReadOptions, Table
from swarmfit.fitted.model import FittedModel
from swarmfit.formats.model_file import SavedModels
from swarmfit.notes import Note
from swarmfit.study.choices import Choices
from swarmfit.study.spec import Study
from swarmfit.use.design.goal import Goal


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    refusal: str = ""


class OpenedModels(NamedTuple):
    name: str
    saved: SavedModels
    key: str


@dataclass
class Asked:
    """What is asked of one target on the Predict screen."""

    method: str | None = None  # None leaves it to validation


@dataclass
class Ahead:
    """What is asked of a forecast."""

    steps: int | None = None  # None leaves it to the calendar
    inputs: tuple[str, bytes] | None = None


class Updated(NamedTuple):
    """A model that has taken in measurements since its fit."""

    model: FittedModel
    key: str
    notes: list[Note]


@dataclass
class Designing:
    """The goal, whose requirements Predict shares, and what else was chosen on the Design screen."""

    goal: Goal = field(default_factory=Goal)
    is_stated: bool = False  # on that screen, or in a file
    aims_are_chosen: bool = False
    shows_runs: bool = False
    runs: int = 4
    to_learn: bool = False
    counts_unmeasured: bool = True  # the table's rows with no result are under way
    candidates: tuple[str, bytes] | None = None

    @classmethod
    def of(cls, goal: Goal | None) -> "Designing":
        goal = goal or Goal()
        return cls(goal, is_stated=goal != Goal(require=goal.require), aims_are_chosen=bool(goal.aims))

    def goal_for(self, inputs: Sequence[str], targets: Sequence[str]) -> Goal:
        """Until an aim is chosen for a target, the first is raised, unless there is both a price and a requirement."""
        goal = self.goal.within(inputs, targets)
        is_whole = self.aims_are_chosen or (goal.aims and goal.requirements)
        return goal if is_whole else goal.with_aim(targets[0], "maximize")


@dataclass
class Memory:
    """What was chosen for the tables that have one set of columns."""

    choices: Choices = field(default_factory=Choices)
    study: Study | None = None  # as it was when another table was opened
    target_is_a_guess: bool = False
    asked: dict[str, Asked] = field(default_factory=dict)
    what_if: dict[str, Any] = field(default_factory=dict)
    designing: Designing = field(default_factory=Designing)
    ahead: Ahead = field(default_factory=Ahead)
    updated: dict[str, Updated] = field(default_factory=dict)  # by the key of the fit
