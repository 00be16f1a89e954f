"""The next experiments, as they are handed over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from swarmfit.notes import Note
from swarmfit.use.answers import beside

MOST_RUNS = 1000
REASON = "Reason"


@dataclass(frozen=True, eq=False)
class Batch:
    inputs: pd.DataFrame  # indexed by place in the list of candidates, if there is one
    outcomes: pd.DataFrame  # what is predicted, if anything is, and the reason
    notes: list[Note]
    # For one aim: by how much the best recipe there is may be expected to beat the best row, in the aim's units.
    to_gain: float | None = None

    @property
    def table(self) -> pd.DataFrame:
        return beside(self.inputs, self.outcomes).set_axis(self.inputs.index)

    def run_sheet(self, targets: Sequence[str]) -> pd.DataFrame:
        """To fill in. It has no other column, so that it can be the start of a table."""
        return self.inputs.assign(**dict.fromkeys(targets, np.nan))


def as_listed(inputs: pd.DataFrame, candidates: pd.DataFrame, places: np.ndarray) -> pd.DataFrame:
    """The user's own cells, and any column of theirs that is no input, such as a label."""
    own = candidates.iloc[places].set_axis(pd.Index(places))
    inputs = inputs.set_axis(own.index)
    return pd.concat([own, inputs[[name for name in inputs if name not in own]]], axis=1)
