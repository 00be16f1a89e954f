"""For tables too long for one solve: each prediction is the exact one from its nearest rows."""

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.models.form import Form, Rows
from swarmfit.models.solver import condition

NEIGHBOURS = 128
CHUNK = 1000


class NeighbourPosterior:
    def __init__(self, form: Form, vector: Floats, rows: Rows) -> None:
        from scipy.spatial import KDTree

        self.form, self.vector, self.rows = form, vector, rows
        # Near means near to the kernels, each counted by how steeply it falls.
        steepness = (
            form.value(vector, "signal", term) / form.lengths(vector, term) ** 2 for term in range(len(form.kernels))
        )
        self._stretch = np.sqrt(sum(steepness, np.full(len(form.columns), 0.0 if form.kernels else 1.0)))
        self._tree = KDTree(self._place(rows.x))

    def _place(self, x: Floats) -> Floats:
        return np.asarray(self.form.bent(self.vector, x) * self._stretch)

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The bias and the scale are each neighbourhood's own, so the variance follows the local noise."""
        mean, variance = np.empty((2, len(x)))
        ranks = np.arange(1, min(NEIGHBOURS, len(self.rows)) + 1)
        for start in range(0, len(x), CHUNK):
            # Rows that differ only in inputs that the kernels do not read share one solve.
            places, place_of = np.unique(self._place(x[start : start + CHUNK]), axis=0, return_inverse=True)
            nearest = np.asarray(self._tree.query(places, k=ranks.tolist(), eps=0.5)[1])
            for place, near in enumerate(nearest):
                rows = start + np.flatnonzero(place_of == place)
                mean[rows], variance[rows] = condition(self.form, self.vector, self.rows.take(near)).predict(x[rows])
        return mean, variance

    def mean(self, x: Floats) -> Floats:
        return self.predict(x)[0]
