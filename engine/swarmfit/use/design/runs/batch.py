"""The next experiments, as they are handed over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats
from swarmfit.notes import Note
from swarmfit.use.answers import beside
from swarmfit.use.design.goal import Aim

MOST_RUNS = 1000
REASON = "Reason"


class Progress(NamedTuple):
    """Of the first aim, over the measured rows in their order."""

    aim: Aim
    values: Floats
    counts: Flags  # the rows that meet the goal
    best: Floats  # so far, among those; NaN until one does
    to_gain: float | None  # by how much the best recipe there is should beat that, if the aim is the only one


@dataclass(frozen=True, eq=False)
class Batch:
    inputs: pd.DataFrame  # indexed by place in the list of candidates, if there is one
    outcomes: pd.DataFrame  # what is predicted, if anything is, and the reason
    notes: list[Note]
    progress: Progress | None = None

    @property
    def table(self) -> pd.DataFrame:
        return beside(self.inputs, self.outcomes).set_axis(self.inputs.index)

    def run_sheet(self, to_fill: Sequence[str], explained: bool = False) -> pd.DataFrame:
        """With these columns empty. Unless it is `explained` it has no others, and can be the start of a table."""
        sheet = self.inputs.assign(**dict.fromkeys(to_fill, np.nan))
        return beside(sheet, self.outcomes) if explained else sheet


def as_listed(inputs: pd.DataFrame, candidates: pd.DataFrame, places: np.ndarray) -> pd.DataFrame:
    """The user's own cells, and any column of theirs that is no input, such as a label."""
    own = candidates.iloc[places].set_axis(pd.Index(places))
    inputs = inputs.set_axis(own.index)
    return pd.concat([own, inputs[[name for name in inputs if name not in own]]], axis=1)
