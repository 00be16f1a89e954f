"""Rows that are unlike anything the model was trained on."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.words import listing

# A combination is new when its nearest training row is further than this share of training rows' are.
USUAL = 0.99
# A value counts as out of range only beyond this share of the range.
MARGIN = 0.01
SAMPLE, MOST_WORK = (100, 1000), 4e8


class Novelty:
    """Distances are between standardised inputs."""

    def __init__(self, training: Floats, names: Sequence[str]) -> None:
        from scipy.spatial import KDTree  # slow to import, and the first page has no use for it

        self.names = np.array(names)
        self.low, self.high = training.min(axis=0), training.max(axis=0)
        self.unit = np.where(self.high > self.low, training.std(axis=0), np.inf)
        self._standard = (training - self.low) / self.unit
        self._halves = np.einsum("ij,ij->i", self._standard, self._standard) / 2
        distinct = np.unique(training / self.unit, axis=0)
        self._tree = KDTree(distinct)
        # With many inputs a tree is no quicker than looking at every row, so fewer rows set the reach.
        sample = distinct[thinned(len(distinct), int(np.clip(MOST_WORK / distinct.size, *SAMPLE)))]
        gaps = np.asarray(self._tree.query(sample, k=[2])[0])
        self.reach = 1.25 * float(np.quantile(gaps, USUAL)) if len(distinct) > 1 else np.inf

    def nearest(self, point: Floats, how_many: int) -> Indices:
        # |a - b|^2 / 2, less the part that is the same for every row.
        distances = self._halves - self._standard @ ((point - self.low) / self.unit)
        return np.argsort(distances, kind="stable")[:how_many]

    def reasons(self, x: Floats) -> list[str]:
        """Why each row is outside the training data; empty for a row that is not."""
        margin = MARGIN * (self.high - self.low)
        beyond = (x < self.low - margin) | (x > self.high + margin)
        far = np.ones(len(x), dtype=bool)
        for slack in (1000.0, 0.1):  # a hasty look finds a near row for most, and a careful one follows for the rest
            far[far] = np.isinf(self._tree.query(x[far] / self.unit, distance_upper_bound=self.reach, eps=slack)[0])
        reasons = np.where(far, "Each value is in range, but not this combination", "").tolist()
        for row in np.flatnonzero(beyond.any(axis=1)):
            reasons[row] = f"Outside the training range of {listing(dict.fromkeys(self.names[beyond[row]]), most=3)}"
        return list(reasons)
