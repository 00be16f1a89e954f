"""Earlier rows as inputs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from swarmfit.data.encoding import as_numbers
from swarmfit.words import count

INPUT_LAGS = 4
TARGET_LAGS = 3


@dataclass(frozen=True)
class Lags:
    """Pairs of a column and how many rows back it is read."""

    pairs: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(cls, inputs: list[str], history: int, target: str, delay: int | None) -> "Lags":
        """The inputs at up to four even steps through their history, and the target's latest known values."""
        steps = np.unique(np.ceil(np.arange(1, INPUT_LAGS + 1) * history / INPUT_LAGS)) if history else ()
        of_target = [(target, delay + step) for step in range(TARGET_LAGS)] if delay else []
        return cls((*of_target, *((name, int(step)) for name in inputs for step in steps)))

    @property
    def reach(self) -> int:
        return max((back for _, back in self.pairs), default=0)

    def beside(self, inputs: pd.DataFrame, in_order: pd.DataFrame) -> pd.DataFrame:
        """The inputs and then the lags, read from the same rows in time order. A gap takes the value before it."""
        known = {name: pd.Series(as_numbers(in_order[name]), in_order.index).ffill() for name in dict(self.pairs)}
        lagged = {f"{name}, {count(back, 'row')} back": known[name].shift(back) for name, back in self.pairs}
        return pd.concat([inputs, pd.DataFrame(lagged, index=inputs.index)], axis=1) if lagged else inputs
