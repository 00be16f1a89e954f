"""What each kind of task gives."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from swarmfit.analysis.metrics import covered
from swarmfit.arrays import Floats, Indices
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note
from swarmfit.search.loop import Search
from swarmfit.search.space import Dimension
from swarmfit.tuning.dataset import Dataset
from swarmfit.tuning.outcome import scores_of
from swarmfit.tuning.report import Report
from swarmfit.tuning.series.horizons import Horizons

Part = Literal["training", "validation", "test"]
PARTS: tuple[Part, ...] = ("training", "validation", "test")


@dataclass(frozen=True, eq=False)
class Predicted:
    """Some rows of the table, in order, with what was measured and what was predicted."""

    rows: Indices
    actual: Floats
    distribution: Distribution
    scores: dict[str, float]

    @property
    def error(self) -> float:
        """What models are ranked by: the RMSE, in decades for a target that spans several."""
        return self.scores.get("rmse_log10", self.scores["rmse"])

    @classmethod
    def of(cls, dataset: Dataset, rows: Indices, distribution: Distribution) -> "Predicted":
        order = np.argsort(rows)
        actual, distribution = dataset.y[rows[order]], distribution.take(order)
        coverage = float(covered(actual, distribution.interval()).mean())
        return cls(
            rows[order],
            actual,
            distribution,
            scores_of(actual, distribution, dataset.in_decades) | {"coverage": coverage},
        )


@dataclass(frozen=True, eq=False)
class ModelRun:
    """All but `model` are of the fit that never saw the test rows."""

    parts: dict[Part, Predicted]
    seconds: float
    calibration_rows: int
    notes: tuple[Note, ...]
    cancelled: bool
    importance: dict[str, float]  # by permutation, on the test rows
    report: Report | None  # a baseline has none
    model: FittedModel | None  # a file of version 1 kept no baseline's
    # Where rows come in families: validation for rows of known ones if the test rows are of new ones, and the reverse.
    other_kind: Predicted | None = None
    horizons: Horizons | None = None  # of a series


@dataclass(frozen=True, eq=False)
class FoldRun:
    test: Predicted


@dataclass(frozen=True, eq=False)
class TrialRun:
    search: Search
    searched: tuple[Dimension, ...]
    seconds: float
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class DataTrialRun(TrialRun):
    hyperparameters: dict[str, float]
    validation_rmse: float
    test: Predicted


Run = ModelRun | FoldRun | TrialRun


def is_finished(run: Run) -> bool:
    """Only a model is of any use half done."""
    return not (isinstance(run, ModelRun) and run.cancelled)
