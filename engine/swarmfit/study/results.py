"""Runs, together with the table and the settings that made them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from typing import TypeVar

import numpy as np
import pandas as pd

from swarmfit.analysis.metrics import errors
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note
from swarmfit.study.runs import PARTS, FoldRun, ModelRun, Predicted, Run, is_finished
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import FoldTask, Key, ModelTask, Task
from swarmfit.tuning.dataset import Dataset

VERSION = version("swarmfit")
AnyTask = TypeVar("AnyTask")
AnyRun = TypeVar("AnyRun")


@dataclass(frozen=True, eq=False)
class Results:
    source: Source
    study: Study
    tasks: list[Task]
    runs: dict[Key, Run]  # a cancel leaves some tasks without one
    # Results from a file bring each target's split, since another version might draw another.
    made_by: str = VERSION
    splits: dict[str, Dataset] = field(default_factory=dict)

    def answers(self, source: Source, tasks: list[Task]) -> bool:
        """Whether these are the results of that table and those tasks."""
        return sorted(task.fingerprint(source) for task in tasks) == self._fingerprints

    @cached_property
    def _fingerprints(self) -> list[str]:
        return sorted(task.fingerprint(self.source) for task in self.tasks)

    def reusable(self) -> dict[str, Run]:
        """By fingerprint, the runs that doing their tasks again would only repeat."""
        pairs = [(task, self.runs.get(task.key)) for task in self.tasks if self.made_by == VERSION]
        return {task.fingerprint(self.source): run for task, run in pairs if run and is_finished(run)}

    def done(self, kind: type[AnyTask], gives: type[AnyRun]) -> list[tuple[AnyTask, AnyRun]]:
        pairs = ((task, self.runs.get(task.key)) for task in self.tasks)
        return [(task, run) for task, run in pairs if isinstance(task, kind) and isinstance(run, gives)]

    @property
    def is_whole(self) -> bool:
        return len(self.runs) == len(self.tasks) and all(map(is_finished, self.runs.values()))

    @property
    def has_findings(self) -> bool:
        """Baselines alone are none."""
        return bool(self.tuned if isinstance(self.tasks[0], ModelTask) else self.runs)

    @cached_property
    def by_target(self) -> dict[str, "Results"]:
        """Each target that has a tuned model, as results of its own. All that follows is about one target."""
        if not self.study.data.other_targets:
            return {self.study.data.target: self}
        views = {
            name: replace(
                self,
                study=self.study.for_target(name),
                tasks=[task for task in self.tasks if task.key[0] == name],
                runs={key: run for key, run in self.runs.items() if key[0] == name},
            )
            for name in self.study.data.targets
        }
        return {name: view for name, view in views.items() if view.tuned}

    @cached_property
    def dataset(self) -> Dataset:
        return self.dataset_of(self.study.data.target)

    def dataset_of(self, target: str) -> Dataset:
        return self.splits.get(target) or self.source.dataset(self.study.data.for_target(target))

    @property
    def clock(self) -> pd.Series | None:
        """Each row's time, for a study in time order."""
        data, frame = self.study.data, self.source.frame
        if data.validation != "time":
            return None
        return frame[data.time_column] if data.time_column else pd.Series(np.arange(len(frame)) + 1, name="Row number")

    @property
    def finished(self) -> list[tuple[ModelTask, ModelRun]]:
        """The tuned models, then the baselines."""
        return sorted(self.done(ModelTask, ModelRun), key=lambda pair: bool(pair[0].baseline))

    @property
    def tuned(self) -> list[tuple[ModelTask, ModelRun]]:
        return [(task, run) for task, run in self.finished if not task.baseline]

    @property
    def labels(self) -> dict[str, str]:
        return {task.method: task.label for task in self.tasks if isinstance(task, ModelTask)}

    def best(self, *, tuned_only: bool = False) -> tuple[ModelTask, ModelRun]:
        """Chosen on validation, never on the test rows."""
        return min(self.tuned if tuned_only else self.finished, key=lambda pair: pair[1].parts["validation"].error)

    def model(self, method: str) -> FittedModel:
        """To use or to save, with what was said of its table."""
        (model,) = (run.model for task, run in self.finished if task.method == method and run.model)
        return replace(model, habits=self.source.habits, notes=(*self.source.notes_for(self.study.data), *model.notes))

    @cached_property
    def cross_validation(self) -> pd.DataFrame | None:
        """For a small table: each model's scores over all rows, once for each shuffle. None if any fold is missing."""
        folds = self.done(FoldTask, FoldRun)
        if not folds or len(folds) < sum(isinstance(task, FoldTask) for task in self.tasks):
            return None
        shuffles: dict[tuple[str, int], dict[bytes, Predicted]] = {}
        for task, run in folds:  # with few groups, a fold comes round twice
            shuffles.setdefault((task.model.method, task.shuffle), {})[run.test.rows.tobytes()] = run.test
        return pd.DataFrame(
            {"model": method} | _pooled(list(tests.values())) for (method, _), tests in shuffles.items()
        )

    def repeated_scores(self, method: str) -> pd.DataFrame | None:
        """One model's part of `cross_validation`, if it has one."""
        repeated = self.cross_validation
        if repeated is None or method not in set(repeated["model"]):
            return None
        return repeated[repeated["model"] == method].drop(columns="model")

    def scores(self) -> pd.DataFrame:
        """One row for each model and part."""
        return pd.DataFrame(
            {"model": task.method, "rows": part, **run.parts[part].scores, "seconds": run.seconds}
            for task, run in self.finished
            for part in PARTS
        )

    def notes(self, by_model: list[tuple[str, tuple[Note, ...]]] | None = None) -> list[Note]:
        """A note that only some models have carries their names."""
        by_model = [(task.label, run.notes) for task, run in self.tuned] if by_model is None else by_model
        shared = [each for _, notes in by_model[:1] for each in notes if all(each in other for _, other in by_model)]
        own = [
            note("of_model", model=name, note=each) for name, notes in by_model for each in notes if each not in shared
        ]
        return [*self.source.notes_for(self.study.data), *self.dataset.notes, *shared, *own]


def _pooled(folds: list[Predicted]) -> dict[str, float]:
    actual, mean = np.hstack([[test.actual, test.distribution.mean] for test in folds])
    if not all("rmse_log10" in test.scores for test in folds):
        return errors(actual, mean)
    squared = np.average([test.scores["rmse_log10"] ** 2 for test in folds], weights=[len(test.rows) for test in folds])
    return errors(actual, mean) | {"rmse_log10": squared**0.5, "r2_log10": 1 - squared / np.log10(actual).var()}
