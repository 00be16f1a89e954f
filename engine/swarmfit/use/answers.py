"""Predictions for new rows, as a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats
from swarmfit.data.gaps import Encoded
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note


class Requirement(NamedTuple):
    value: float
    at_least: bool = True

    def chance(self, predicted: Distribution) -> Floats:
        # Just below the value, so that a row held at a physical limit counts as reaching it.
        return 1 - predicted.cdf(np.nextafter(self.value, -np.inf)) if self.at_least else predicted.cdf(self.value)

    def met(self, actual: Floats) -> Flags:
        return actual >= self.value if self.at_least else actual <= self.value

    def __str__(self) -> str:
        digits = 6 if float(f"{self.value:g}") == self.value else 15
        return f"{'at least' if self.at_least else 'at most'} {self.value:.{digits}g}"


def answers(
    model: FittedModel, rows: Encoded, level: float = 0.95, requirement: Requirement | None = None
) -> pd.DataFrame:
    predicted, percent = model.predictor.predict(*rows), f"{100 * level:g}%"
    table = pd.DataFrame({f"Predicted {model.target}": predicted.mean})
    table[[f"Lower {percent}", f"Upper {percent}"]] = predicted.interval(level)
    if requirement:
        table[f"Chance of {requirement}"] = requirement.chance(predicted)
    return table.assign(Caution=model.cautions(rows))


def cautions(model: FittedModel, table: pd.DataFrame, level: float) -> list[Note]:
    flagged = (table["Caution"] != "").sum()
    said = ([note("outside", rows=flagged)] if flagged else []) + ([] if model.finished else [note("cancelled")])
    return said + model.predictor.calibration.notes(level)


def beside(frame: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then the answers. A name that is taken is never overwritten."""
    table = table.rename(columns=lambda name: f"{name} (new)" if name in frame else name)
    return pd.concat([frame.reset_index(drop=True), table], axis=1)


def side_by_side(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each target's answers. After the first target's, every column names its own."""
    (_, first), *others = tables.items()
    named = (table.rename(columns={name: f"{name} ({own})" for name in table.columns[1:]}) for own, table in others)
    return pd.concat([first, *named], axis=1)
