"""What a visitor brought, chose and asked."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from swarmfit.data.reader import ReadOptions, Table
from swarmfit.formats.model_file import SavedModels
from swarmfit.study.choices import Choices
from swarmfit.study.spec import Study
from swarmfit.use.answers import Requirement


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
    at_least: bool = True
    value: float | None = None

    @property
    def requirement(self) -> Requirement | None:
        return Requirement.of(*((self.value, None) if self.at_least else (None, self.value)))


@dataclass
class Memory:
    """What was chosen for the tables that have one set of columns."""

    choices: Choices = field(default_factory=Choices)
    study: Study | None = None  # as it was when another table was opened
    target_is_a_guess: bool = False
    asked: dict[str, Asked] = field(default_factory=dict)
    what_if: dict[str, Any] = field(default_factory=dict)
