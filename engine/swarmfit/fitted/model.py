"""The one fitted model. An estimator holds one, a run holds one, and a file stores one."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.analysis.novelty import Novelty
from swarmfit.arrays import Floats, Indices
from swarmfit.data.encoding import Column
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import Note


class Habits(NamedTuple):
    """How a table's file was written, which files of new rows are taken to be too."""

    durations: tuple[str, ...] = ()  # the columns that were read as hours
    day_first: bool | None = None
    missing: tuple[str, ...] = ()


class Misses(NamedTuple):
    """Errors on held-out rows of the table, as normal scores. They show how several targets' errors go together."""

    rows: Indices
    scores: Floats


@dataclass(frozen=True, eq=False)
class FittedModel:
    target: str
    baseline: str | None  # which one it is, unless it is the tuned model that `settings` names
    data: DataSettings
    settings: ModelSettings
    seed: int
    preparation: Preparation  # of only the columns that it uses
    predictor: Predictor
    seen: Indices  # the rows of its table that it was given
    finished: bool
    hyperparameters: dict[str, float]  # by the ids of their dimensions
    evaluations: int
    notes: tuple[Note, ...]
    habits: Habits = field(default_factory=Habits)
    misses: Misses | None = None
    unused: tuple[Column, ...] = ()  # inputs that were constant or not chosen; a recipe still states them

    def predict(self, frame: pd.DataFrame) -> tuple[Distribution, list[Note]]:
        rows, notes = self.preparation.new_rows(frame)
        return self.predictor.predict(*rows), notes

    @cached_property
    def novelty(self) -> Novelty:
        predictor = self.predictor
        ahead = predictor.horizon * (np.arange(predictor.known.shape[1]) == predictor.time)
        return Novelty(predictor.known, self.preparation.owners, predictor.groups, ahead)

    def cautions(self, rows: Encoded) -> list[str]:
        return self.novelty.reasons(self.predictor.scaling.apply(rows.x), rows.doubt)
