"""Put a study's model to work, and say how far a requirement can be judged."""

from dataclasses import replace

import numpy as np

from swarmfit.fitted.model import FittedModel, Requirement
from swarmfit.study.results import Results
from swarmfit.study.runs import Predicted, Run
from swarmfit.study.tasks import Task
from swarmfit.words import count


def model_of(results: Results, task: Task, run: Run) -> FittedModel:
    assert run.predictor is not None
    assert run.report is not None
    dataset, report = results.dataset, run.report
    return FittedModel(
        task.key.target,
        task.settings,
        dataset.encoding,
        run.predictor,
        dataset.lags,
        task.data.time_column,
        report.hyperparameters,
        report.evaluations,
        tuple(results.notes()),
    )


def refit_task(task: Task) -> Task:
    """The same model, tuned and fitted on every row."""
    return replace(task, data=task.data.changed(part="all"), spread=False)


def track_record(test: Predicted, requirement: Requirement) -> str:
    """How calls at even odds turned out on rows that the model had not seen."""
    called, met = requirement.chance(test.distribution) >= 0.5, requirement.met(test.actual)
    if not called.any():
        return (
            f"None of the {len(met):,} test rows was called to meet it, and {met.sum():,} did. So no such call has "
            "been tested."
        )
    return (
        f"On test rows, {np.mean(called == met):.0%} of such calls were right: of {count(called.sum(), 'row')} called "
        f"to meet it, {met[called].sum():,} did; of {np.sum(~called):,} called to miss it, {np.sum(~met[~called]):,} "
        "did."
    )
