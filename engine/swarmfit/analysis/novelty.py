"""Rows that are unlike anything the model was trained on. A few in a hundred of ordinary rows are, at most."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.words import listing

# A combination is new when its nearest training row is further than this share of training rows' are.
USUAL = 0.99
# This share of ordinary rows may lie beyond the margins of the ranges, which are within these shares of each range.
BEYOND = 0.02
MARGINS = (0.01, 1.0)
SAMPLE, MOST_CELLS = (100, 1000), 1e7


class Novelty:
    """Distances are between standardised inputs."""

    def __init__(
        self, training: Floats, names: Sequence[str], groups: Indices | None = None, ahead: Floats | None = None
    ) -> None:
        """A row is compared with other `groups` than its own. `ahead` is how far each input was tried past its end."""
        from scipy.spatial import KDTree  # slow to import, and the first page has no use for it

        self.names = np.array(names)
        self.low, self.high = training.min(axis=0), training.max(axis=0)
        self.unit = np.where(self.high > self.low, training.std(axis=0), np.inf)
        self._ahead = np.zeros(len(names)) if ahead is None else ahead
        self._standard = self._placed(training)
        self._halves = np.einsum("ij,ij->i", self._standard, self._standard) / 2
        distinct, first = np.unique(self._standard, axis=0, return_index=True)
        self._tree = KDTree(distinct)
        groups = first if groups is None else groups[first]
        slack = 1.25 + 3 / len(np.unique(groups))  # a few gaps say little of how wide the next can be
        self._reach = slack * float(np.quantile(self._gaps(first, groups), USUAL, method="higher"))
        self._margins = [_margins(side * training[first], groups) for side in (-1, 1)]

    def _placed(self, x: Floats) -> Floats:
        """Later rows are meant to be far in time, so time is left out."""
        return np.asarray((x - self.low) / np.where(self._ahead > 0, np.inf, self.unit))

    def _gaps(self, rows: Indices, groups: Indices) -> Floats:
        some = thinned(len(rows), int(np.clip(MOST_CELLS / len(rows), *SAMPLE)))
        places, halves = self._standard[rows], self._halves[rows]
        squares = np.where(groups[some, None] == groups, np.inf, halves - places[some] @ places.T).min(axis=1)
        return np.asarray(np.sqrt(2 * np.maximum(squares + halves[some], 1e-12)))

    def nearest(self, point: Floats, how_many: int) -> Indices:
        # |a - b|^2 / 2, less the part that is the same for every row.
        return np.argsort(self._halves - self._standard @ self._placed(point), kind="stable")[:how_many]

    def remoteness(self, x: Floats) -> Floats:
        """Each row's distance from the nearest training row. Beyond 1, it is a new combination."""
        placed = self._placed(x)
        squares = np.sum(placed**2, axis=1) + 2 * np.min(self._halves - placed @ self._standard.T, axis=1)
        return np.asarray(np.sqrt(np.maximum(squares, 0.0)) / self._reach)

    def reasons(self, x: Floats, doubt: Floats | None = None) -> list[str]:
        """Why each row is to be treated with care; empty for a row that is not."""
        doubt = np.zeros(x.shape) if doubt is None else doubt
        beyond = (x < self.low - self._margins[0]) | (x > self.high + np.maximum(self._margins[1], self._ahead))
        far = np.asarray(~doubt.any(axis=1))
        for slack in (1000.0, 0.1):  # a hasty look finds a near row for most, and a careful one follows for the rest
            far[far] = np.isinf(self._tree.query(self._placed(x[far]), distance_upper_bound=self._reach, eps=slack)[0])
        reasons: list[str] = np.where(far, "Each value is in range, but not this combination", "").tolist()
        kinds = {
            "No value of": doubt == 1,
            "A new category of": doubt > 1,
            "Outside the training range of": beyond & (doubt == 0),
        }
        for row in np.flatnonzero((beyond | (doubt > 0)).any(axis=1)):
            named = {words: dict.fromkeys(self.names[cells[row]]) for words, cells in kinds.items()}
            reasons[row] = "; ".join(f"{words} {listing(names, most=3)}" for words, names in named.items() if names)
        return reasons


def _margins(x: Floats, groups: Indices) -> Floats:
    """How far past each column's highest value an ordinary row may lie, were its tail exponential.

    With few rows and many inputs, most new rows set some record. A highest value that recurs is a design's limit.
    """
    order = np.argsort(groups, kind="stable")
    highest = np.maximum.reduceat(x[order], np.flatnonzero(np.diff(groups[order], prepend=-1)), axis=0)
    top = -np.sort(-highest, axis=0)[:6]
    steps, span = -np.diff(top, axis=0), np.ptp(x, axis=0)
    if not len(steps):
        return np.asarray(MARGINS[0] * span)
    is_open = steps[0] > 0
    scale = np.mean(steps * np.arange(1, len(top))[:, None], axis=0) * is_open
    # The scale is itself judged from a few steps, which makes the tail of what is to come a heavier one.
    records = max(2 * is_open.sum() / (len(highest) + 1) / BEYOND, 1.0)
    margins = scale * len(steps) * (records ** (1 / len(steps)) - 1)
    return np.asarray(np.clip(margins, MARGINS[0] * span, MARGINS[1] * span))
