"""A fitted model with its preparation: a table in, predictions out."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.analysis.novelty import Novelty
from swarmfit.arrays import Flags, Floats
from swarmfit.data.clocks import time_order
from swarmfit.data.encoding import Encoding
from swarmfit.data.lags import Lags
from swarmfit.errors import InputError
from swarmfit.fitted.calibration import level_statement
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.settings import ModelSettings
from swarmfit.words import count, listing


class Requirement(NamedTuple):
    value: float
    at_least: bool = True

    def chance(self, predicted: Distribution) -> Floats:
        # Just below the value, so that a row held at a physical limit counts as reaching it.
        return 1 - predicted.cdf(np.nextafter(self.value, -np.inf)) if self.at_least else predicted.cdf(self.value)

    def met(self, actual: Floats) -> Flags:
        return actual >= self.value if self.at_least else actual <= self.value

    def __str__(self) -> str:
        return f"{'at least' if self.at_least else 'at most'} {self.value:g}"


@dataclass(frozen=True, eq=False)
class FittedModel:
    target: str
    settings: ModelSettings
    encoding: Encoding
    predictor: Predictor
    lags: Lags = field(default_factory=Lags)
    time_column: str | None = None
    hyperparameters: dict[str, float] = field(default_factory=dict)
    evaluations: int = 0
    notes: tuple[str, ...] = ()

    @property
    def inputs(self) -> list[str]:
        """The user's own columns, without the lags made from them."""
        columns = self.encoding.columns
        return [column.name for column in columns[: len(columns) - len(self.lags.pairs)]]

    @cached_property
    def novelty(self) -> Novelty:
        used = self.predictor.columns
        return Novelty(self.predictor.rows.x[:, : len(used)], [self.encoding.owners[column] for column in used])

    def prepare(self, frame: pd.DataFrame) -> tuple[Floats, list[str]]:
        """New rows as numbers, and notes on what was filled in. Columns are matched by name."""
        needed = list(dict.fromkeys([*self.inputs, *dict(self.lags.pairs)]))
        frame, notes = _renamed(frame.reset_index(drop=True), needed)
        if absent := [name for name in needed if name not in frame]:
            raise InputError(
                f"The model needs {listing(absent, 12)}, which the table lacks. It has {listing(frame.columns, 12)}."
            )
        order = time_order(frame, self.time_column if self.time_column in frame and self.lags.pairs else None)
        inputs = self.lags.beside(frame[self.inputs], frame.iloc[order])
        notes += Encoding(self.encoding.columns[: len(self.inputs)]).notes(inputs)
        if self.lags.reach:
            notes.append(
                f"The model looks back {count(self.lags.reach, 'row')}, so do not rely on that many first predictions."
            )
        return self.encoding.apply(inputs), notes

    def answers(self, x: Floats, level: float = 0.95, requirement: Requirement | None = None) -> pd.DataFrame:
        predicted, percent = self.predictor.predict(x), f"{100 * level:g}%"
        table = pd.DataFrame({f"Predicted {self.target}": predicted.mean})
        table[[f"Lower {percent}", f"Upper {percent}"]] = predicted.interval(level)
        if requirement:
            table[f"Chance of {requirement}"] = requirement.chance(predicted)
        return table.assign(Caution=self.novelty.reasons(self.predictor.scaled(x)))

    def cautions(self, answers: pd.DataFrame, level: float) -> list[str]:
        said = []
        if flagged := int((answers["Caution"] != "").sum()):
            said.append(f"Outside the training data, and marked so under Caution: {count(flagged, 'row')}.")
        if statement := level_statement(self.predictor.calibration.rows, level):
            said.append(statement)
        return said


def beside(frame: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then the answers. A name that is taken is never overwritten."""
    answers = answers.rename(columns=lambda name: f"{name} (new)" if name in frame else name)
    return pd.concat([frame.reset_index(drop=True), answers], axis=1)


def _renamed(frame: pd.DataFrame, needed: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """A name that differs only in case, spaces or the width of its characters is taken, if it alone does."""

    def loose(name: object) -> str:
        return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", str(name))).casefold()

    frame, spare = frame.rename(columns=str), [str(name) for name in frame.columns if str(name) not in needed]
    matches = {name: [other for other in spare if loose(other) == loose(name)] for name in needed if name not in frame}
    renames = {found[0]: name for name, found in matches.items() if len(found) == 1}
    return frame.rename(columns=renames), [f"{old!r} was taken for {new!r}." for old, new in renames.items()]
