"""The responses of baselines. They claim one spread everywhere, and calibration sizes it."""

from dataclasses import dataclass

import numpy as np

from swarmfit.arrays import Floats, Indices


class _Even:
    def median(self, x: Floats) -> Floats:
        raise NotImplementedError

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        return self.median(x), np.ones(len(x)) / np.sqrt(weights)

    def shared_error(self, x: Floats) -> Floats:
        return np.zeros((len(x), len(x)))


@dataclass(frozen=True, eq=False)
class Line(_Even):
    intercept: float
    slopes: Floats

    def median(self, x: Floats) -> Floats:
        return np.asarray(self.intercept + x @ self.slopes)


@dataclass(frozen=True, eq=False)
class Trees(_Even):
    """A sum of regression trees, with one entry a node. A child comes after its parent, and a leaf is its own."""

    intercept: float
    roots: Indices
    inputs: Indices
    thresholds: Floats
    children: Indices  # for a value up to the threshold, and for one above it
    values: Floats

    def median(self, x: Floats) -> Floats:
        total, cells, starts = np.full(len(x), self.intercept), x.ravel(), np.arange(len(x)) * x.shape[1]
        children = self.children.ravel()
        for root in self.roots:
            rows, nodes = np.arange(len(x)), np.full(len(x), root)
            while len(rows):
                below = children[2 * nodes + (cells[starts[rows] + self.inputs[nodes]] > self.thresholds[nodes])]
                done = below == nodes
                total[rows[done]] += self.values[nodes[done]]
                rows, nodes = rows[~done], below[~done]
        return total
