"""The runs of several optimisers on one problem, over the repeats that all of them have finished."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from swarmfit.analysis.paired import Difference, Pairwise, paired, paired_on_rows
from swarmfit.arrays import Floats
from swarmfit.fitted.settings import MODELS
from swarmfit.search.functions import FUNCTIONS
from swarmfit.search.loop import Search
from swarmfit.search.space import Bounds, Dimension
from swarmfit.study.results import Results
from swarmfit.study.runs import Run
from swarmfit.study.tasks import FUNCTION, Task
from swarmfit.tuning.report import Report
from swarmfit.words import listing

CLOSE = 0.01
CURVE_POINTS = 120
# On a test function, values below this count as the optimum itself.
SOLVED = 1e-8


@dataclass(frozen=True, eq=False)
class Contest:
    results: Results
    # By optimiser, then by repeat.
    entries: dict[str, list[tuple[Task, Run]]]

    @property
    def task(self) -> Task:
        return next(iter(self.entries.values()))[0][0]

    @property
    def on_data(self) -> bool:
        return self.task.key.model != FUNCTION

    @property
    def title(self) -> str:
        return MODELS[self.task.settings.model] if self.on_data else FUNCTIONS[self.task.key.target].label

    @property
    def labels(self) -> list[str]:
        return [entries[0][0].label for entries in self.entries.values()]

    @property
    def baseline(self) -> str:
        """The plainest entrant, which changes are measured against unless the user picks another."""
        return next((label for label in ("Random", "Grid", "BSA") if label in self.labels), self.labels[-1])

    @property
    def repeats(self) -> int:
        return min(map(len, self.entries.values()))

    @cached_property
    def searches(self) -> dict[str, list[Search]]:
        return {name: [run.search for _, run in entries] for name, entries in self.entries.items()}

    @property
    def dimensions(self) -> tuple[Dimension, ...]:
        return self._report.searched

    @property
    def search_label(self) -> str:
        return self._report.fitness

    @property
    def _report(self) -> Report:
        report = next(iter(self.entries.values()))[0][1].report
        assert report is not None
        return report

    @property
    def is_refined(self) -> bool:
        return self.on_data and self.task.settings.preset != "classic"

    @property
    def fitness_label(self) -> str:
        """Refinement carries on past the search, so refined runs are judged by their validation RMSE."""
        return "Validation RMSE" if self.is_refined else self.search_label

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row a run."""
        rows = []
        for name, entries in self.entries.items():
            for task, run in entries:
                search = run.search
                fitness = run.parts["validation"].scores["rmse"] if self.is_refined else search.best_fitness
                best = min(other.search.best_fitness for _, other in self.same_problem(task))
                close = np.flatnonzero(search.fitness <= best + CLOSE * abs(best) + SOLVED * (not self.on_data))
                rows.append(
                    {"problem": self.title, "optimizer": name, "label": task.label, "repeat": task.key.repeat}
                    | {"evaluations": len(search.points), "computed": search.computed, "fitness": fitness}
                    | (run.parts["test"].scores if self.on_data else {})
                    | {"seconds": run.seconds, "evaluations_to_1_percent": close[0] + 1 if len(close) else np.nan}
                    | (run.report.hyperparameters if run.report else {})
                )
        return pd.DataFrame(rows)

    def same_problem(self, task: Task) -> list[tuple[Task, Run]]:
        return [pair for entries in self.entries.values() for pair in entries if pair[0].seed == task.seed]

    def matrix(self, column: str) -> Floats:
        """Repeats by optimisers."""
        return self.runs[column].to_numpy(dtype=float).reshape(len(self.entries), -1).T

    @property
    def overlap(self) -> float:
        share = self.task.data.test_share
        return share / (1 - share) if self.on_data and self.results.study.comparison.redraw_split else 0.0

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
        tests = [[run.parts["test"] for _, run in list(self.entries.values())[place]] for place in (first, second)]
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

    def notes(self) -> list[str]:
        if not self.on_data:
            return list(
                dict.fromkeys(note for pairs in self.entries.values() for _, run in pairs for note in run.notes)
            )
        best = min((each for group in self.searches.values() for each in group), key=lambda each: each.best_fitness)
        pressed = [each.label for each, value in zip(self.dimensions, best.best_point, strict=True) if each.side(value)]
        if self.is_refined or not pressed:
            return self.results.notes()
        bound = (
            f"The best {self.title} found lies on a bound of {listing(pressed)}. A better one may lie beyond, and the "
            "ranking may differ there."
        )
        return [bound, *self.results.notes()]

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
    problems: dict[tuple[str, str], dict[str, list[tuple[Task, Run]]]] = {}
    for task, run in results.tuned:
        entries = problems.setdefault((task.key.target, task.key.model), {})
        entries.setdefault(task.key.optimizer, []).append((task, run))
    found = []
    for entries in problems.values():
        shared = set.intersection(*({task.key.repeat for task, _ in pairs} for pairs in entries.values()))
        if shared:
            fair = {name: [pair for pair in pairs if pair[0].key.repeat in shared] for name, pairs in entries.items()}
            found.append(Contest(results, fair))
    return found
