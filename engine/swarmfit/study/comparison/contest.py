"""The runs of several optimisers on one problem, over the repeats that all of them have finished."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from swarmfit.analysis.paired import Difference, Pairwise, paired, paired_on_rows
from swarmfit.arrays import Floats
from swarmfit.fitted.settings import MODELS
from swarmfit.notes import Note, note
from swarmfit.search.functions import FUNCTIONS
from swarmfit.search.loop import Search
from swarmfit.search.objectives import FITNESSES
from swarmfit.search.space import Bounds, Dimension, label_of
from swarmfit.study.results import Results
from swarmfit.study.runs import DataTrialRun, TrialRun
from swarmfit.study.tasks import DataTrial, FunctionTrial, Key, Trial

CLOSE = 0.01
CURVE_POINTS = 120
# On a test function, values below this count as the optimum itself.
SOLVED = 1e-8


@dataclass(frozen=True, eq=False)
class Contest:
    results: Results
    # By optimiser, then by repeat.
    entries: dict[str, list[tuple[Trial, TrialRun]]]

    @property
    def task(self) -> Trial:
        return next(iter(self.entries.values()))[0][0]

    @property
    def on_data(self) -> bool:
        return isinstance(self.task, DataTrial)

    @property
    def id(self) -> str:
        return self.task.settings.model if isinstance(self.task, DataTrial) else self.task.function

    @property
    def title(self) -> str:
        return MODELS[self.task.settings.model] if self.on_data else FUNCTIONS[self.id].label

    @property
    def labels(self) -> list[str]:
        return [entries[0][0].label for entries in self.entries.values()]

    @property
    def baseline(self) -> str:
        """The plainest entrant, which changes are measured against unless the user picks another."""
        return next((name for name in ("random", "grid", "bsa") if name in self.entries), list(self.entries)[-1])

    @property
    def repeats(self) -> int:
        return min(map(len, self.entries.values()))

    @cached_property
    def searches(self) -> dict[str, list[Search]]:
        return {name: [run.search for _, run in entries] for name, entries in self.entries.items()}

    @property
    def dimensions(self) -> tuple[Dimension, ...]:
        return next(iter(self.entries.values()))[0][1].searched

    @property
    def search_label(self) -> str:
        return FITNESSES[self.task.settings.chosen("fitness")].label if self.on_data else "Function value"

    @property
    def is_refined(self) -> bool:
        return self.on_data and self.task.settings.preset != "classic"

    @property
    def fitness_label(self) -> str:
        """Refinement carries on past the search, so refined runs are judged by their validation RMSE."""
        return "Validation RMSE" if self.is_refined else self.search_label

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row a run. Repeats count from 1, as they do on screen."""
        rows = []
        for name, entries in self.entries.items():
            for task, run in entries:
                search = run.search
                fitted = run if isinstance(run, DataTrialRun) else None
                fitness = fitted.validation_rmse if fitted and self.is_refined else search.best_fitness
                best = min(other.search.best_fitness for _, other in self.same_problem(task))
                close = np.flatnonzero(search.fitness <= best + CLOSE * abs(best) + SOLVED * (not self.on_data))
                rows.append(
                    {"problem": self.title, "optimizer": name, "label": task.label, "repeat": task.repeat + 1}
                    | {"evaluations": len(search.points), "computed": search.computed, "fitness": fitness}
                    | (fitted.test.scores if fitted else {})
                    | {"seconds": run.seconds, "evaluations_to_1_percent": close[0] + 1 if len(close) else np.nan}
                    | {label_of(key): value for key, value in (fitted.hyperparameters if fitted else {}).items()}
                )
        return pd.DataFrame(rows)

    def same_problem(self, task: Trial) -> list[tuple[Trial, TrialRun]]:
        return [pair for entries in self.entries.values() for pair in entries if pair[0].seed == task.seed]

    def matrix(self, column: str) -> Floats:
        """Repeats by optimisers."""
        return self.runs[column].to_numpy(dtype=float).reshape(len(self.entries), -1).T

    @property
    def overlap(self) -> float:
        """Test rows for each training row, if splits were redrawn."""
        study = self.results.study
        is_fixed = self.results.source.has_one_split(study.data)
        share = study.data.test_share
        return share / (1 - share) if self.on_data and study.comparison.redraw_split and not is_fixed else 0.0

    @cached_property
    def logs(self) -> Floats:
        """Fitness on a scale where a difference is a ratio. A likelihood is there already, once it is per row."""
        fitness = self.matrix("fitness")
        if self.on_data and not self.is_refined and self.task.settings.chosen("fitness") == "nlml":
            return fitness / len(self.results.dataset.train)
        return np.log(np.maximum(fitness, 1e-300 if self.on_data else SOLVED))

    @cached_property
    def pairwise(self) -> Pairwise:
        return Pairwise.of(self.logs, self.overlap)

    def test_difference(self, first: int, second: int) -> Difference:
        """The change in test RMSE from one optimiser to another, as a share, and its p-value."""
        errors = self.matrix("rmse")
        change = float(errors[:, first].mean() / max(errors[:, second].mean(), 1e-300) - 1)
        if self.overlap:
            return Difference(change, paired(errors[:, first] - errors[:, second], self.overlap).p)
        sides = (list(self.entries.values())[place] for place in (first, second))
        tests = [[run.test for _, run in side if isinstance(run, DataTrialRun)] for side in sides]
        ours, theirs = (np.array([(test.actual - test.distribution.mean) ** 2 for test in side]) for side in tests)
        return Difference(change, paired_on_rows(ours - theirs).p)

    def curves(self, name: str, by_seconds: bool = False) -> tuple[Floats, Floats]:
        """A shared axis, and the best fitness so far on it, one row a repeat."""
        searches = self.searches[name]
        axes = [search.seconds if by_seconds else search.spent.astype(float) for search in searches]
        axis = np.linspace(max(each[0] for each in axes), max(each[-1] for each in axes), CURVE_POINTS)
        axis = axis if by_seconds else np.unique(np.round(axis))
        steps = [np.searchsorted(each, axis, side="right") - 1 for each in axes]
        return axis, np.array([search.curve[step] for search, step in zip(searches, steps, strict=True)])

    def notes(self) -> list[Note]:
        by_run = [(task.label, run.notes) for pairs in self.entries.values() for task, run in pairs]
        if not self.on_data:
            return [each for _, notes in by_run for each in notes]
        best = min((each for group in self.searches.values() for each in group), key=lambda each: each.best_fitness)
        pressed = [each.label for each, value in zip(self.dimensions, best.best_point, strict=True) if each.side(value)]
        bound = [note("contest_on_a_bound", model=self.title, parameters=pressed)]
        return (bound if pressed and not self.is_refined else []) + self.results.notes(by_run)

    def narrowed(self) -> Bounds:
        """Around the better half of the optima found, with a tenth of each range to spare, past a bound too."""
        searches = sorted(
            (each for group in self.searches.values() for each in group), key=lambda each: each.best_fitness
        )
        optima = np.array([search.best_point for search in searches[: -(-len(searches) // 2)]])
        bounds = {}
        for dimension, values in zip(self.dimensions, optima.T, strict=True):
            spare = 0.1 * (dimension.high - dimension.low)
            low, high = np.clip([values.min() - spare, values.max() + spare], -12, 12).round(2)
            bounds[dimension.key] = (float(low), float(high))
        return bounds


def contests(results: Results) -> list[Contest]:
    """One for each model or test function, as soon as it has a run."""
    problems: dict[Key, dict[str, list[tuple[Trial, TrialRun]]]] = {}
    for task, run in results.done(DataTrial, TrialRun) + results.done(FunctionTrial, TrialRun):
        entries = problems.setdefault(task.key[:2], {})
        entries.setdefault(task.entrant, []).append((task, run))
    found = []
    for entries in problems.values():
        shared = set.intersection(*({task.repeat for task, _ in pairs} for pairs in entries.values()))
        if shared:
            fair = {name: [pair for pair in pairs if pair[0].repeat in shared] for name, pairs in entries.items()}
            found.append(Contest(results, fair))
    return found
