"""Which rows are held out. One scheme governs the test split, the tuning folds and the calibration."""

from dataclasses import dataclass

import numpy as np

from swarmfit.arrays import Floats, Fold, Indices
from swarmfit.errors import InputError

FEWEST_SETTINGS = 10


def number_rows(values: Floats) -> Indices:
    """A label for each row: equal rows share one, and labels count up in order of first appearance."""
    _, first, labels = np.unique(values + 0.0, axis=0, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[labels.ravel()]


@dataclass(frozen=True, eq=False)
class Scheme:
    """Rows that share a group stay on one side. Where rows are in time order, only the past predicts."""

    groups: Indices
    ordered: bool = False
    gap: int = 0  # rows left out before each held-out block, for a target that is known late

    @classmethod
    def of_settings(cls, groups: Indices) -> "Scheme":
        """Rows with identical inputs stay together, unless the table is a few settings measured many times."""
        return cls(groups if groups.max() + 1 >= FEWEST_SETTINGS else np.arange(len(groups)))

    def take(self, rows: Indices) -> "Scheme":
        return Scheme(self.groups[rows], self.ordered, self.gap)

    def split(self, test_share: float, seed: int) -> Fold:
        """Training rows and test rows."""
        count = len(self.groups)
        size = int(np.ceil(test_share * count))
        if self.ordered:
            return np.arange(count - size - self.gap), np.arange(count - size, count)
        return self._hold_out(self._parts(np.array([size]), seed) == 0)

    def folds(self, count: int | None, seed: int) -> list[Fold]:
        """`count` folds, or as many as there are groups when that is fewer or `count` is None."""
        if self.ordered:
            return self._forward_folds(count or 10)
        groups = np.unique(self.groups)
        if len(groups) < 2:
            raise InputError("All training rows fall in one group, so none can be held out to check the model.")
        if count is None or count >= len(groups):
            return [self._hold_out(self.groups == group) for group in groups]
        sizes = [len(part) for part in np.array_split(self.groups, count)]
        parts = self._parts(np.cumsum(sizes)[:-1], seed)
        return [self._hold_out(parts == part) for part in np.unique(parts)]

    def _parts(self, cuts: Indices, seed: int) -> Indices:
        """Shuffle the groups and cut them at these row counts. With no groups, these are scikit-learn's splits."""
        _, labels, sizes = np.unique(self.groups, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            raise InputError("All rows fall in one group, so none can be held out to test the model.")
        order = np.random.RandomState(seed).permutation(len(sizes))
        starts = np.cumsum(sizes[order]) - sizes[order]
        parts = np.searchsorted(cuts, starts, side="right")
        parts[-1] = max(parts[-1], 1)  # one huge group must not leave everything in the first part
        return parts[np.argsort(order)][labels]

    def _forward_folds(self, count: int) -> list[Fold]:
        """The later half of the rows in blocks, each predicted from everything before it."""
        rows = len(self.groups)
        first = max(rows // 2, self.gap + 2)
        if first >= rows:
            raise InputError(f"{rows} training rows are too few to check the model on later rows.")
        blocks = np.array_split(np.arange(first, rows), min(count, rows - first))
        return [(np.arange(block[0] - self.gap), block) for block in blocks]

    @staticmethod
    def _hold_out(held: np.ndarray) -> Fold:
        return np.flatnonzero(~held), np.flatnonzero(held)
