"""Centring and scaling, learned from the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from swarmfit.arrays import Floats, Indices

ScalingKind = Literal["standard", "minmax"]

# A value is wild when it lies this many times the spread of the rest beyond them.
WILD = 20.0
FEWEST_ROWS_TO_JUDGE = 12
# As a share of its range: the standard deviation of a flag that one row in five has.
LEAST_FLAG_UNIT = 0.4


@dataclass(frozen=True, eq=False)
class Scaling:
    """One entry a column. `low` and `high` are the range of its values, leaving out wild ones."""

    centre: Floats
    unit: Floats
    low: Floats
    high: Floats
    wild: Floats  # how many wild values it has

    @classmethod
    def fit(cls, x: Floats, kind: ScalingKind = "standard") -> "Scaling":
        tame = _without_wild_values(x)
        low, high = np.nanmin(tame, axis=0), np.nanmax(tame, axis=0)
        if kind == "minmax":
            centre, unit = (low + high) / 2, (high - low) / 2
        else:
            centre, unit = np.nanmean(tame, axis=0), np.nanstd(tame, axis=0)
        # A constant column is scaled to zero, whatever it holds later: nothing was learned about it.
        return cls(centre, np.where(high > low, unit, np.inf), low, high, np.isnan(tame).sum(axis=0).astype(float))

    def evened(self, x: Floats, categories: Sequence[Sequence[int]]) -> "Scaling":
        """Standardising would make a rare level or a rare flag count many times as much as a whole other input."""
        is_flag = np.all((x == self.low) | (x == self.high), axis=0)
        unit = np.maximum(self.unit, is_flag * LEAST_FLAG_UNIT * (self.high - self.low))
        indicators = [column for category in categories for column in category if np.isfinite(unit[column])]
        unit[indicators] = 1.0
        return replace(self, unit=unit)

    def take(self, columns: Indices) -> "Scaling":
        return Scaling(*(values[columns] for values in vars(self).values()))

    def apply(self, x: Floats) -> Floats:
        if self.wild.any():
            # Wild values keep their order but are drawn in, so that they cannot flatten the rest.
            inside = np.clip(x, self.low, self.high)
            width = np.where(self.wild > 0, self.high - self.low, 1.0)
            drawn_in = inside + np.sign(x - inside) * width * np.log1p(np.log1p(np.abs(x - inside) / width))
            x = np.where(self.wild > 0, drawn_in, x)
        return np.ascontiguousarray((x - self.centre) / self.unit)

    def undo(self, scaled: Floats) -> Floats:
        x = scaled * np.where(np.isfinite(self.unit), self.unit, 0.0) + self.centre
        inside = np.clip(x, self.low, self.high)
        width = np.where(self.wild > 0, self.high - self.low, np.inf)
        beyond = np.sign(x - inside) * (self.high - self.low) * np.expm1(np.expm1(np.abs(x - inside) / width))
        return np.where(self.wild > 0, inside + beyond, x)


def _without_wild_values(x: Floats) -> Floats:
    if len(x) < FEWEST_ROWS_TO_JUDGE:
        return x
    trimmed = max(1, len(x) // 50)
    core = np.sort(x, axis=0)[trimmed:-trimmed]
    low, high = core[0], core[-1]
    # A column of a few codes, or of mostly zeros, has no spread to judge by.
    varied = np.count_nonzero(np.diff(core, axis=0), axis=0) >= 2
    reach = np.where(varied, WILD * (high - low), np.inf)
    return np.where((x < low - reach) | (x > high + reach), np.nan, x)
