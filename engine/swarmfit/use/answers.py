"""Predictions for new rows, as a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats
from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.series.ageing import Stale
from swarmfit.notes import Note, note
from swarmfit.use.together import between_targets, chance_of_all
from swarmfit.words import exactly

ALL_MET = "Chance of all"


class Requirement(NamedTuple):
    """A range that a value should lie in. Either end may be open."""

    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, low: float | None, high: float | None) -> "Requirement | None":
        if low is not None and high is not None and low > high:
            raise InputError(f"Nothing is at least {exactly(low)} and at most {exactly(high)}.")
        return None if low is None and high is None else cls(low, high)

    @property
    def ends(self) -> tuple[float, float]:
        return -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high

    def tails(self, predicted: Distribution) -> tuple[Floats, Floats]:
        """The chance of falling short of the low end, and that of staying within the high one."""
        rows = len(predicted)
        # Just below the end, so that a row held at a physical limit counts as reaching it.
        short = np.zeros(rows) if self.low is None else predicted.cdf(np.nextafter(self.low, -np.inf))
        return short, np.ones(rows) if self.high is None else predicted.cdf(self.high)

    def chance(self, predicted: Distribution) -> Floats:
        short, within = self.tails(predicted)
        return within - short

    def met(self, actual: Floats) -> Flags:
        return (actual >= self.ends[0]) & (actual <= self.ends[1])

    def __str__(self) -> str:
        low, high = map(exactly, self.ends)
        return f"at least {low}" if self.high is None else f"at most {high}" if self.low is None else f"{low} to {high}"


def answers(
    model: FittedModel,
    rows: Encoded,
    level: float = 0.95,
    requirement: Requirement | None = None,
    stale: Stale | None = None,
) -> pd.DataFrame:
    predicted, percent = model.predictor.predict(*rows).widened(stale.growth if stale else 1.0), f"{100 * level:g}%"
    table = pd.DataFrame({f"Predicted {model.target}": predicted.mean})
    table[[f"Lower {percent}", f"Upper {percent}"]] = predicted.interval(level)
    if requirement:
        table[f"Chance of {requirement}"] = requirement.chance(predicted)
    return table.assign(Caution=model.cautions(rows, stale))


def all_met(
    models: Sequence[FittedModel], rows: Sequence[tuple[Encoded, Stale]], wanted: Sequence[Requirement | None]
) -> Floats:
    pairs = zip(models, rows, strict=True)
    predicted = [model.predictor.predict(*own).widened(stale.growth) for model, (own, stale) in pairs]
    return chance_of_meeting(models, predicted, wanted)


def chance_of_meeting(
    models: Sequence[FittedModel], predicted: Sequence[Distribution], wanted: Sequence[Requirement | None]
) -> Floats:
    """Each row's chance of meeting every requirement at once."""
    tails = [each.tails(own) for each, own in zip(wanted, predicted, strict=True) if each]
    return chance_of_all(tails, between_targets([model for model, each in zip(models, wanted, strict=True) if each]))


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
