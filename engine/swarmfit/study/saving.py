"""A whole study to a file and back: the table, the settings and every result."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from swarmfit.fitted.distribution import Distribution
from swarmfit.formats import model_file, version_1_study
from swarmfit.formats import study_schema as schema
from swarmfit.formats.container import fitting_together, pack, require, unpack
from swarmfit.formats.model_file import built
from swarmfit.formats.tables import frame_of, values_of
from swarmfit.search.functions import FUNCTIONS
from swarmfit.search.loop import Search
from swarmfit.search.space import Dimension
from swarmfit.study.checks.check import Check
from swarmfit.study.results import Results
from swarmfit.study.runs import PARTS, DataTrialRun, FoldRun, ModelRun, Predicted, TrialRun
from swarmfit.study.settings_file import Origin
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import JOINT, DataTrial, FoldTask, FunctionTrial, ModelTask
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.problem import Found
from swarmfit.tuning.report import Gain, Report
from swarmfit.tuning.selection.subsets import Subset
from swarmfit.tuning.series.horizons import Horizons
from swarmfit.use.design.goal import Goal

LISTS = {"models": ModelTask, "folds": FoldTask, "data_trials": DataTrial, "function_trials": FunctionTrial}
MAKERS: dict[type, Callable[..., Any]] = model_file.MAKERS | {
    schema.Check: Check,
    schema.Split: dict,
    schema.Distribution: Distribution,
    schema.Predicted: Predicted,
    schema.Horizons: Horizons,
    schema.Dimension: Dimension,
    schema.Search: Search,
    schema.Found: Found,
    schema.Gain: Gain,
    schema.Subset: Subset,
    schema.Report: Report,
    schema.ModelTask: ModelTask,
    schema.ModelRun: ModelRun,
    schema.FoldTask: FoldTask,
    schema.FoldRun: FoldRun,
    schema.DataTrial: DataTrial,
    schema.FunctionTrial: FunctionTrial,
    schema.TrialRun: TrialRun,
    schema.DataTrialRun: DataTrialRun,
}


class Saved(NamedTuple):
    source: Source
    study: Study
    results: dict[str, Results]  # by kind: "tuning" and "comparison"
    origin: Origin | None = None
    goal: Goal | None = None


def pack_study(saved: Saved) -> bytes:
    sources = list(dict.fromkeys([saved.source, *(results.source for results in saved.results.values())]))
    tables = [vars(source) | {"columns": [values_of(each) for _, each in source.frame.items()]} for source in sources]
    results = {kind: _stored(each, sources.index(each.source)) for kind, each in saved.results.items()}
    content = {"tables": tables, "study": saved.study, "results": results, "origin": saved.origin}
    content["goal"] = saved.goal
    return pack("study", schema.StudyFile.model_validate(content))


def _stored(results: Results, table: int) -> dict[str, Any]:
    work = {
        name: [{"task": task, "run": results.runs.get(task.key)} for task in results.tasks if isinstance(task, kind)]
        for name, kind in LISTS.items()
    }
    targets = [] if work["function_trials"] else dict.fromkeys(str(key[0]) for key in results.runs)
    splits = {target: results.dataset_of(target) for target in targets}
    return {"table": table, "study": results.study, "made_by": results.made_by, "splits": splits} | work


def unpack_study(source: str | os.PathLike[str] | bytes) -> Saved:
    file = unpack(source, "study", schema.StudyFile, {1: version_1_study.study})
    with fitting_together("study"):
        sources = [
            Source(
                table.name,
                frame_of(table),
                built(table.notes, MAKERS),
                table.test_rows,
                built(table.checks, MAKERS),
                built(table.habits, MAKERS),
            )
            for table in file.tables
        ]
        results = {str(kind): _results(each, sources[each.table]) for kind, each in file.results.items()}
        origin, goal = Origin.checked(file.origin) if file.origin else None, file.goal and Goal.checked(file.goal)
        return Saved(sources[0], Study.checked(file.study), results, origin, goal or None)


def _results(stored: schema.Results, source: Source) -> Results:
    study, work = Study.checked(stored.study), [built((each.task, each.run), MAKERS) for each in stored.work]
    splits = {
        target: Dataset(source.frame, study.data.for_target(target), **split)
        for target, split in built(stored.splits, MAKERS).items()
    }
    for split in splits.values():
        require(len(split.order) == len(split.y) and len(split.y[split.train]) and len(split.y[split.test]))
        require(set(split.preparation.needs) <= set(source.frame))
    for task, run in work:
        model = task.model if isinstance(task, FoldTask) else task
        require(model.label)  # which only ids that are known have
        require(not isinstance(model, ModelTask) or model.baseline or model.method in (JOINT, model.settings.model))
        require(not isinstance(task, FunctionTrial) or task.function in FUNCTIONS)
        parts = [run.parts[part] for part in PARTS] if isinstance(run, ModelRun) else [getattr(run, "test", None)]
        for part in filter(None, parts):
            require(
                source.frame.index[part.rows].shape == part.actual.shape == part.distribution.interval()[:, 0].shape
            )
        if isinstance(run, ModelRun) and (ahead := run.horizons):
            require(ahead.steps.shape == ahead.actual.shape == ahead.distribution.interval()[:, 0].shape)
    runs = {task.key: run for task, run in work if run}
    return Results(source, study, [task for task, _ in work], runs, stored.made_by, splits)
