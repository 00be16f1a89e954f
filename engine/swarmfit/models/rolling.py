"""A solved model, row after row: what the first rows alone predict, and the solution with more rows.

The factor of the first rows is the top of the whole factor, so neither needs a new factorisation.
"""

from copy import copy

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.models.form import Rows
from swarmfit.models.solver import Posterior, Solution, cholesky, condition


def from_first_rows(posterior: Posterior, known: Indices, rows: Indices) -> tuple[Floats, Floats]:
    """The latent mean and variance of each of the posterior's own `rows`, given only its first `known` rows."""
    solution, y = posterior.solution, posterior.form.latent(posterior.vector, posterior.rows.y)
    z, u = solution.whiten(y[:, None])[:, 0], solution.ones
    precisions = np.cumsum(u * u) if posterior.form.bias else np.ones(len(u))
    biases, (mean, variance) = np.cumsum(u * z) / precisions, np.empty((2, len(rows)))
    for count in np.unique(known):
        own = np.flatnonzero(known == count)
        unseen = np.arange(count, rows[own].max() + 1)
        block = np.where(unseen <= rows[own, None], solution.factor[np.ix_(rows[own], unseen)], 0.0)
        mean[own] = y[rows[own]] - block @ (z[unseen] - biases[count - 1] * u[unseen])
        variance[own] = np.sum(block**2, axis=1) + (block @ u[unseen]) ** 2 / precisions[count - 1]
    return mean, solution.scale * variance


def extended(posterior: Posterior, rows: Rows) -> Posterior:
    """On `rows`, which begin with the posterior's own."""
    form, vector, old = posterior.form, posterior.vector, len(posterior.rows)
    new = rows.take(np.arange(old, len(rows)))
    across = posterior.solution.whiten(form.covariance(vector, posterior.rows.x, new.x))
    factor = np.empty((len(rows), len(rows)), order="F")
    factor[:old, :old], factor[:old, old:], factor[old:, :old] = posterior.solution.factor, 0.0, across.T
    try:
        factor[old:, old:] = cholesky(np.tril(form.noisy_covariance(vector, new)) - across.T @ across)
    except np.linalg.LinAlgError:
        return condition(form, vector, rows)
    longer = copy(posterior)
    longer.rows, longer.solution = rows, Solution(factor, form.latent(vector, rows.y), form.bias, is_factor=True)
    return longer
