"""What the other inputs say of one that is unknown, by a straight line through the training rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned

DRAWS = 12
MOST_ROWS = 2000
ROUNDS = 3


class Encoded(NamedTuple):
    """Rows as numbers. `doubt` is 0 for a known cell, 1 for a gap, and more for a category that was never seen."""

    x: Floats
    doubt: Floats

    def take(self, rows: Indices | slice) -> "Encoded":
        return Encoded(self.x[rows], self.doubt[rows])


class Filler:
    def __init__(self, known: Floats, observed: Floats | None = None) -> None:
        """`observed` is each column's share of cells that were not themselves filled in, and so have any scatter."""
        self.low, self.high = known.min(axis=0), known.max(axis=0)
        known = known[thinned(len(known), MOST_ROWS)]
        self.centre, self.unit = known.mean(axis=0), np.where(np.ptp(known, axis=0), known.std(axis=0), 1.0)
        standard, crowding = (known - self.centre) / self.unit, known.shape[1] / len(known)
        self.precision = np.linalg.inv(standard.T @ standard / len(known) + crowding / 4 * np.eye(known.shape[1]))
        self.pulls = standard @ self.precision
        # The line was fitted to these very rows, so new ones scatter more.
        self.inflation = min(1 + crowding, 2.0) / np.sqrt(1.0 if observed is None else np.maximum(observed, 0.05))

    def filled(self, x: Floats, doubt: Floats) -> Floats:
        x = x.copy()
        for rows, unknown, inverse in self._patterns(doubt):
            # Unlike a matrix product, einsum rounds a row the same way whatever rows come with it.
            excess = np.einsum("ij,kj->ik", (x[rows] - self.centre) / self.unit, inverse @ self.precision[unknown])
            cells = np.ix_(rows, unknown)
            x[cells] = np.clip(x[cells] - excess * self.unit[unknown], self.low[unknown], self.high[unknown])
        return x

    def draws(self, x: Floats, doubt: Floats) -> Floats:
        """Likely versions of the rows, one whole set after another. They follow the training rows' own scatter."""
        draws = np.tile(self.filled(x, doubt), (DRAWS, 1, 1))
        for rows, unknown, inverse in self._patterns(doubt):
            scatter = self.pulls[:, unknown] @ inverse
            some = scatter[np.lexsort(scatter.T)[((np.arange(DRAWS) + 0.5) / DRAWS * len(scatter)).astype(int)]]
            some -= some.mean(axis=0)
            some *= np.minimum(scatter.std(axis=0) / np.maximum(some.std(axis=0), 1e-12), 3.0)
            draws[:, rows[:, None], unknown] += (some * (self.unit * self.inflation)[unknown])[:, None]
        return np.where(doubt > 0, np.clip(draws, self.low, self.high), draws).reshape(-1, x.shape[1])

    def _patterns(self, doubt: Floats) -> Iterator[tuple[Indices, Indices, Floats]]:
        """Rows with the same unknown columns, those columns, and their covariance given the rest."""
        rows: dict[bytes, list[int]] = {}
        for row in np.flatnonzero(doubt.any(axis=1)).tolist():
            rows.setdefault((doubt[row] > 0).tobytes(), []).append(row)
        for alike in rows.values():
            unknown = np.flatnonzero(doubt[alike[0]])
            yield np.array(alike), unknown, np.linalg.inv(self.precision[np.ix_(unknown, unknown)])


def completed(rows: Encoded, training: Indices) -> Floats:
    """Every gap filled from the training rows, whose own gaps are filled better in each round."""
    if not rows.doubt.any():
        return rows.x
    known, doubt = rows.take(training[thinned(len(training), MOST_ROWS)])
    for _ in range(ROUNDS if doubt.any() else 0):
        known = Filler(known).filled(known, doubt)
    return Filler(known).filled(*rows)
