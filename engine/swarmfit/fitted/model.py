"""The one fitted model. An estimator holds one, a run holds one, and a file stores one."""

from collections.abc import Collection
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
from swarmfit.fitted.series.ageing import Stale
from swarmfit.fitted.series.following import Follower
from swarmfit.fitted.series.past import Past
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import Note, note
from swarmfit.words import listing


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
    past: Past | None = None  # of rows in time order

    def predict(self, frame: pd.DataFrame) -> tuple[Distribution, list[Note]]:
        rows, stale, notes = self.read(frame)
        return self.predictor.predict(*rows).widened(stale.growth), notes

    def read(self, frame: pd.DataFrame, held: Collection[str] = ()) -> tuple[Encoded, Stale, list[Note]]:
        """New rows as numbers. A model that looks back also reads its remembered rows, and holds these inputs."""
        if not (self.follower and self.preparation.reach and len(frame)):
            rows, notes = self.preparation.new_rows(frame)
            return rows, Stale.none(len(frame)), notes
        joined, notes = self.follower.join(frame, False, held)
        rows, stale = self.follower.read(joined.log, joined.places, is_blind=bool(held))
        if stale.ages.any():
            notes.append(note("stale", target=self.target, rows=np.count_nonzero(stale.ages), oldest=stale.ages.max()))
        return rows, stale, notes

    @property
    def rows_late(self) -> int:
        """Its delay, counted in measured rows."""
        return -(-(self.data.delay or 1) // (self.past.spacing if self.past else 1))

    @property
    def follower(self) -> Follower | None:
        return Follower(self.past, self.preparation, self.predictor, self.data.target) if self.past else None

    @cached_property
    def novelty(self) -> Novelty:
        predictor = self.predictor
        ahead = predictor.horizon * (np.arange(predictor.known.shape[1]) == predictor.time)
        return Novelty(predictor.known, self.preparation.owners, predictor.groups, ahead)

    def cautions(self, rows: Encoded, stale: Stale | None = None) -> list[str]:
        reasons = self.novelty.reasons(self.predictor.scaling.apply(rows.x), rows.doubt)
        for row, age in enumerate(stale.ages.tolist() if stale and stale.ages.any() else ()):
            old = f"The last {listing([self.target])} is {age:,} rows old" if age else ""
            reasons[row] = "; ".join(filter(None, [old, reasons[row]]))
        return reasons
