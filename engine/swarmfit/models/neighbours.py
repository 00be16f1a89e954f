"""For tables too long for one solve: each prediction is the exact one from its nearest rows."""

from collections.abc import Iterator

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.models.form import Form, Rows
from swarmfit.models.solver import condition

NEIGHBOURS = 128
SHARED_ROWS = 2000
CHUNK = 1000
# With more effective dimensions than this, a tree is slower than measuring every distance, so many cells at a time.
TREE_DIMENSIONS = 10
CELLS = 4_000_000


class NeighbourPosterior:
    def __init__(self, form: Form, vector: Floats, rows: Rows) -> None:
        from scipy.spatial import KDTree

        self.form, self.vector, self.rows = form, vector, rows
        # Near means near to the kernels, each counted by how steeply it falls.
        steepness = (
            form.value(vector, "signal", term) / form.lengths(vector, term) ** 2 for term in range(len(form.kernels))
        )
        self._stretch = np.sqrt(sum(steepness, np.full(len(form.columns), 0.0 if form.kernels else 1.0)))
        self._places = self._place(rows.x)
        spreads = self._places.var(axis=0)
        is_worth_a_tree = spreads.sum() ** 2 <= TREE_DIMENSIONS * (spreads @ spreads)
        self._tree = KDTree(self._places) if is_worth_a_tree else None

    def _place(self, x: Floats) -> Floats:
        return np.asarray(self.form.bent(self.vector, x) * self._stretch)

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The bias and the scale are each neighbourhood's own, so the variance follows the local noise."""
        (mean, variance), weights = np.empty((2, len(x))), np.broadcast_to(weights, len(x))
        for start in range(0, len(x), CHUNK):
            # Rows that differ only in inputs that the kernels do not read share one solve.
            places, place_of = np.unique(self._place(x[start : start + CHUNK]), axis=0, return_inverse=True)
            for place, near in enumerate(self._nearest(places)):
                rows = start + np.flatnonzero(place_of == place)
                posterior = condition(self.form, self.vector, self.rows.take(near))
                mean[rows], variance[rows] = posterior.predict(x[rows], weights[rows])
        return mean, variance

    def covariance(self, x: Floats) -> Floats:
        """From one solve, on the nearest row to each of these, then the second nearest, and so on."""
        by_rank = np.array(list(self._nearest(self._place(x)))).T.ravel()
        near = by_rank[np.sort(np.unique(by_rank, return_index=True)[1])[:SHARED_ROWS]]
        return condition(self.form, self.vector, self.rows.take(near)).covariance(x)

    def _nearest(self, places: Floats) -> Iterator[Indices]:
        count = min(NEIGHBOURS, len(self.rows))
        if self._tree is not None:
            yield from np.asarray(self._tree.query(places, k=list(range(1, count + 1)), eps=0.5)[1])
            return
        halves, step = np.einsum("ij,ij->i", self._places, self._places) / 2, max(CELLS // len(self.rows), 1)
        for start in range(0, len(places), step):
            # |a - b|^2 / 2, less the part that is the same for every row.
            distances = halves - places[start : start + step] @ self._places.T
            yield from np.argpartition(distances, count - 1)[:, :count]

    def mean(self, x: Floats) -> Floats:
        return self.predict(x)[0]
