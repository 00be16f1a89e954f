"""The one fitted model. An estimator holds one, a run holds one, and a file stores one."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from swarmfit.analysis.novelty import Novelty
from swarmfit.arrays import Indices
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.preparation import Preparation
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import Note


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

    def predict(self, frame: pd.DataFrame) -> tuple[Distribution, list[Note]]:
        x, notes = self.preparation.new_rows(frame)
        return self.predictor.predict(x), notes

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.predictor.known, self.preparation.owners)
