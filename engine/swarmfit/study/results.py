"""Runs, together with the table and the settings that made them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from swarmfit.analysis.metrics import errors
from swarmfit.study.runs import PARTS, Predicted, Run
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import RunKey, Task
from swarmfit.tuning.dataset import Dataset, prepare


@dataclass(frozen=True, eq=False)
class Results:
    source: Source
    study: Study
    tasks: list[Task]
    runs: dict[RunKey, Run]  # a cancel leaves some tasks without one

    def answers(self, source: Source, tasks: list[Task]) -> bool:
        """Whether these are the results of that table and those tasks."""
        return sorted(task.fingerprint(source) for task in tasks) == self._fingerprints

    @cached_property
    def _fingerprints(self) -> list[str]:
        return sorted(task.fingerprint(self.source) for task in self.tasks)

    @cached_property
    def by_target(self) -> dict[str, "Results"]:
        """Each target that has a tuned model, as results of its own. All that follows is about one target."""
        if not self.study.data.other_targets:
            return {self.study.data.target: self}
        views = {}
        for name in self.study.data.targets:
            tasks = [task for task in self.tasks if task.key.target == name]
            study = self.study.changed(data=self.study.data.for_target(name))
            views[name] = Results(
                self.source, study, tasks, {key: run for key, run in self.runs.items() if key.target == name}
            )
        return {name: view for name, view in views.items() if view.tuned}

    @cached_property
    def dataset(self) -> Dataset:
        return prepare(self.source, self.study.data)

    @property
    def clock(self) -> pd.Series | None:
        """Each row's time, for a study in time order."""
        data, frame = self.study.data, self.source.frame
        if data.validation != "time":
            return None
        return frame[data.time_column] if data.time_column else pd.Series(np.arange(len(frame)) + 1, name="Row number")

    @property
    def every_run(self) -> list[tuple[Task, Run]]:
        """The tuned models, then the baselines."""
        tasks = sorted(self.tasks, key=lambda task: task.is_baseline)
        return [(task, self.runs[task.key]) for task in tasks if task.key in self.runs]

    @property
    def finished(self) -> list[tuple[Task, Run]]:
        return [(task, run) for task, run in self.every_run if not task.is_outer_fold]

    @cached_property
    def cross_validation(self) -> pd.DataFrame | None:
        """For a small table: each model's scores over all rows, once for each shuffle. None if any fold is missing."""
        tasks = [task for task in self.tasks if task.is_outer_fold]
        if not tasks or any(task.key not in self.runs for task in tasks):
            return None
        shuffles: dict[tuple[str, int], dict[bytes, Predicted]] = {}
        for task in tasks:
            test = self.runs[task.key].parts["test"]  # with few groups, a fold comes round twice
            shuffles.setdefault((task.label, task.data.split_seed), {})[test.rows.tobytes()] = test
        return pd.DataFrame(
            {"model": label} | errors(*np.hstack([[test.actual, test.distribution.mean] for test in folds.values()]))
            for (label, _), folds in shuffles.items()
        )

    def repeated_scores(self, label: str) -> pd.DataFrame | None:
        """One model's part of `cross_validation`, if it has one."""
        repeated = self.cross_validation
        if repeated is None or label not in set(repeated["model"]):
            return None
        return repeated[repeated["model"] == label].drop(columns="model")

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

    def shared_notes(self) -> list[str]:
        """On the table, and those that every tuned model has."""
        data, runs = self.study.data, [run for _, run in self.tuned]
        checks = [check.note(data) for check in self.source.checks_for(data)]
        common = [note for run in runs[:1] for note in run.notes if all(note in other.notes for other in runs)]
        return list(dict.fromkeys([*checks, *self.source.notes, *self.dataset.notes, *common]))

    def notes(self) -> list[str]:
        """A note that only some models have carries their names."""
        shared = self.shared_notes()
        own = (f"{task.label}: {note}" for task, run in self.tuned for note in run.notes if note not in shared)
        return [*shared, *dict.fromkeys(own)]
