"""Runs, together with the table and the settings that made them."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from swarmfit.analysis.novelty import Novelty
from swarmfit.study.dataset import Dataset, prepare
from swarmfit.study.runs import PARTS, Run
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import RunKey, Task


@dataclass(frozen=True, eq=False)
class Results:
    source: Source
    study: Study
    tasks: list[Task]
    runs: dict[RunKey, Run]  # a cancel leaves some tasks without one

    def answers(self, source: Source, tasks: list[Task]) -> bool:
        """Whether these are the results of that table and those tasks."""
        return source.digest == self.source.digest and tasks == self.tasks

    @cached_property
    def dataset(self) -> Dataset:
        return prepare(self.source, self.study.data)

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.dataset.x[self.dataset.train], self.dataset.encoding.owners)

    @property
    def finished(self) -> list[tuple[Task, Run]]:
        """The tuned models, then the baselines."""
        tasks = sorted(self.tasks, key=lambda task: task.is_baseline)
        return [(task, self.runs[task.key]) for task in tasks if task.key in self.runs]

    @property
    def tuned(self) -> list[tuple[Task, Run]]:
        return [(task, run) for task, run in self.finished if not task.is_baseline]

    @property
    def is_whole(self) -> bool:
        return len(self.runs) == len(self.tasks) and not any(run.cancelled for run in self.runs.values())

    def best(self, *, tuned_only: bool = False) -> tuple[Task, Run]:
        """Chosen on validation, never on the test rows."""
        return min(
            self.tuned if tuned_only else self.finished, key=lambda pair: pair[1].parts["validation"].scores["rmse"]
        )

    def scores(self) -> pd.DataFrame:
        """One row for each model and part."""
        return pd.DataFrame(
            {"model": task.label, "rows": part, **run.parts[part].scores, "seconds": run.seconds}
            for task, run in self.finished
            for part in PARTS
        )

    def notes(self) -> list[str]:
        """A note that only some models have carries their names."""
        notes = [*self.source.notes, *self.dataset.notes]
        for task, run in self.tuned:
            notes += [
                note if all(note in other.notes for _, other in self.tuned) else f"{task.label}: {note}"
                for note in run.notes
            ]
        return list(dict.fromkeys(notes))
