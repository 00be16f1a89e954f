"""What every optimiser shares: the box, the budget, and the ask/tell protocol."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.notes import Note

# An algorithm yields candidates, one a row, and is sent their fitness. Lower is better.
Steps = Generator[Floats, Floats, None]
# Points tried, their values, and new points in; the mean and standard deviation expected there out.
Surrogate = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]


class Option(NamedTuple):
    """One of an optimiser's own settings. A bool default makes it a switch."""

    label: str
    default: float
    help: str
    low: float = 0.0
    high: float = 1.0


class Optimizer(ABC):
    label: ClassVar[str]
    about: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    is_random: ClassVar[bool] = True
    options: ClassVar[Mapping[str, Option]] = {}

    def __init__(
        self,
        lower: Floats,
        upper: Floats,
        first: Floats,
        budget: int,
        random: np.random.Generator,
        settings: Mapping[str, float] | None = None,
        surrogate: Surrogate | None = None,
    ) -> None:
        """`first` is the first population. `budget` counts every candidate proposed, those included."""
        self.lower, self.upper, self.budget, self.random = lower, upper, budget, random
        self.settings, self.surrogate = self.checked(settings or {}), surrogate
        self.population = first.copy()
        self.spent = 0
        self.notes: list[Note] = []
        self._steps = self.steps()
        self._asked = next(self._steps)

    @classmethod
    def checked(cls, settings: Mapping[str, float]) -> dict[str, float]:
        """The settings with their defaults filled in."""
        for name, value in settings.items():
            if name not in cls.options:
                raise InputError(f"{cls.label} has no setting {name!r}. It has: {', '.join(cls.options) or 'none'}.")
            option = cls.options[name]
            if not option.low <= value <= option.high:
                raise InputError(f"{option.label} must be between {option.low:g} and {option.high:g}, not {value:g}.")
        return {name: settings.get(name, option.default) for name, option in cls.options.items()}

    @abstractmethod
    def steps(self) -> Steps:
        """The algorithm. It need not watch the budget: `ask` ends it."""

    def ask(self) -> Floats:
        """The next candidates; none once the budget is spent or the algorithm has ended."""
        return self._asked[: self.budget - self.spent].copy()

    def tell(self, fitness: Floats) -> None:
        """The fitness of the candidates last asked for, in their order."""
        self.spent += len(fitness)
        # Candidates that the budget cut off count as failures, so they replace nothing.
        padded = np.pad(fitness, (0, len(self._asked) - len(fitness)), constant_values=np.inf)
        try:
            self._asked = self._steps.send(padded)
        except StopIteration:
            self._asked = self._asked[:0]

    @property
    def elapsed(self) -> float:
        """t / T for the generation about to be proposed, measured in budget so that schedules are fair."""
        return min(self.spent / max(self.budget - len(self.population), 1), 1.0)

    def clip(self, points: Floats) -> Floats:
        return np.clip(points, self.lower, self.upper)

    def uniform(self, count: int) -> Floats:
        return self.random.uniform(self.lower, self.upper, (count, len(self.lower)))

    def keep_better(self, fitness: Floats, trials: Floats, trial_fitness: Floats, *, always: bool = False) -> None:
        """Let each trial replace its parent, and the parent's fitness, when strictly better."""
        better = (trial_fitness < fitness) | always
        self.population[better], fitness[better] = trials[better], trial_fitness[better]
