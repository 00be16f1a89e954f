"""Put a study's model to work: new rows, what-if curves, and how far a requirement can be judged."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cachetools import LRUCache

from swarmfit.arrays import Floats
from swarmfit.data.encoding import Column, as_labels, as_numbers
from swarmfit.estimators.distribution import Distribution
from swarmfit.estimators.model import FittedModel, Requirement
from swarmfit.study.results import Results
from swarmfit.study.runs import Predicted, Run
from swarmfit.study.tasks import Task
from swarmfit.words import count

CURVE_POINTS = 21

# In the process that answers for the server, the last few models keep their factorisations.
_warm: LRUCache[str, FittedModel] = LRUCache(3)
_warm_lock = threading.Lock()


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


def warm(key: str, model: FittedModel) -> FittedModel:
    with _warm_lock:
        return _warm.setdefault(key, model)


def predict_warm(key: str, model: FittedModel, x: Floats) -> Distribution:
    return warm(key, model).predictor.predict(x)


def answer_warm(key: str, model: FittedModel, x: Floats, level: float, requirement: Requirement | None) -> pd.DataFrame:
    return warm(key, model).answers(x, level, requirement)


class Dial(NamedTuple):
    """One input of the what-if view: the values that its curve passes through, and where it starts."""

    column: Column
    values: list[Any]
    start: Any


def dials(model: FittedModel, inputs: pd.DataFrame) -> list[Dial]:
    """They start on the most central row really measured, since a table of medians may be no real case."""
    x = model.encoding.apply(inputs)
    row = int(
        np.argmin(np.sum(np.abs(x - np.median(x, axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1), axis=1))
    )
    found = []
    for column in model.encoding.columns:
        if column.kind == "category":
            label = str(as_labels(inputs[column.name]).iloc[row])
            found += (
                [Dial(column, list(column.levels), label if label in column.levels else column.levels[0])]
                if column.levels
                else []
            )
            continue
        numbers = as_numbers(inputs[column.name])
        start = numbers[row] if np.isfinite(numbers[row]) else column.fill[0]
        known = np.append(numbers[np.isfinite(numbers)], start)
        values = np.append(np.linspace(known.min(), known.max(), CURVE_POINTS), start)
        *grid, start = (
            pd.to_datetime(values, unit="D").round("s").to_pydatetime() if column.kind == "date" else values.tolist()
        )
        found.append(Dial(column, grid, start))
    return found


def varied(model: FittedModel, point: Mapping[str, Any], changes: list[dict[str, Any]]) -> Floats:
    """The point as numbers, once for each set of changes to it."""
    names = [column.name for column in model.encoding.columns]
    return model.encoding.apply(pd.DataFrame([{**point, **change} for change in changes], columns=names))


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


def nearest_rows(results: Results, x: Floats, how_many: int = 5) -> pd.DataFrame:
    """The measured rows closest to a point that is encoded as the study's own rows are."""
    dataset = results.dataset
    rows = np.append(dataset.train, dataset.test)
    distances = np.sum(((dataset.x[rows] - x) / dataset.novelty.unit) ** 2, axis=1)
    near = rows[np.argsort(distances, kind="stable")[:how_many]]
    return results.source.frame.iloc[near][[results.study.data.target, *results.study.data.inputs]].set_axis(
        pd.Index(near + 1, name="Row")
    )
