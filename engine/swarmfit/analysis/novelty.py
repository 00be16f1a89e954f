"""Rows that are unlike anything the model was trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from swarmfit.arrays import Floats
from swarmfit.words import listing

# A combination is new when its nearest training row is further than this share of training rows' are.
USUAL = 0.99
# A value counts as out of range only beyond this share of the range.
MARGIN = 0.01
SAMPLE = 1000


class Novelty:
    """Distances are between standardised inputs."""

    def __init__(self, training: Floats, names: Sequence[str]) -> None:
        self.names = np.array(names)
        self.low, self.high = training.min(axis=0), training.max(axis=0)
        self.unit = np.where(self.high > self.low, training.std(axis=0), np.inf)
        distinct = np.unique(training / self.unit, axis=0)
        self._tree = KDTree(distinct)
        gaps = np.asarray(self._tree.query(distinct[:: max(1, len(distinct) // SAMPLE)], k=[2])[0])
        self.reach = 1.25 * float(np.quantile(gaps, USUAL)) if len(distinct) > 1 else np.inf

    def reasons(self, x: Floats) -> list[str]:
        """Why each row is outside the training data; empty for a row that is not."""
        margin = MARGIN * (self.high - self.low)
        beyond = (x < self.low - margin) | (x > self.high + margin)
        far = np.isinf(self._tree.query(x / self.unit, distance_upper_bound=self.reach, eps=0.1)[0])
        reasons = np.where(far, "Each value is in range, but not this combination", "").tolist()
        for row in np.flatnonzero(beyond.any(axis=1)):
            reasons[row] = f"Outside the training range of {listing(dict.fromkeys(self.names[beyond[row]]), most=3)}"
        return list(reasons)
