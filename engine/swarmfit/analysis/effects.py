"""A quick look at which inputs move the target on their own, and how quickly."""

import numpy as np

from swarmfit.analysis.quick import ranks
from swarmfit.arrays import Floats, Indices

MOST_WAVES = 8
MOST_EFFECTS = 20


def main_effects(x: Floats, y: Floats, at_least: int = 0) -> Indices:
    """For each input, the half-waves over its range that describe its effect; 0 where none shows.

    Inputs join an additive model one at a time, each as a few cosines of its rank, while BIC improves
    or there are fewer than `at_least`.
    """
    rows, inputs = x.shape
    places = np.column_stack([ranks(column) for column in x.T])
    orders = np.arange(1, min(MOST_WAVES, max(rows // 8, 1)) + 1)
    waves = np.cos(np.pi * places.T[:, :, None] * orders)
    waves -= waves.mean(axis=1, keepdims=True)
    # Picking the best of many inputs is itself a way to fit noise.
    price = orders * np.log(rows) + 2 * np.log(inputs)
    left, found = y - y.mean(), np.zeros(inputs, dtype=np.intp)
    while np.count_nonzero(found) < min(max(MOST_EFFECTS, at_least), inputs) and found.sum() < rows / 3 and left.any():
        # The Cholesky factor of each input's Gram matrix makes its waves orthonormal, in their order.
        factors = np.linalg.cholesky(waves.mT @ waves + 1e-8 * rows * np.eye(len(orders)))
        explained = np.cumsum(np.linalg.solve(factors, (left @ waves)[..., None])[..., 0] ** 2, axis=1)
        gains = -rows * np.log(np.maximum(1 - explained / (left @ left), 1e-12)) - price
        gains[found > 0] = -np.inf
        best, order = np.unravel_index(gains.argmax(), gains.shape)
        if gains[best, order] <= 0 and np.count_nonzero(found) >= at_least:
            break
        found[best] = order + 1
        basis = np.linalg.solve(factors[best], waves[best].T)[: order + 1].T
        left = left - basis @ (basis.T @ left)
        waves -= basis @ (basis.T @ waves)
    return found
