"""Errors that go together: those of nearby rows, and those of several targets.

Each prediction keeps its calibrated distribution. Their normal scores are taken to be jointly normal (a Gaussian
copula), with the posterior's correlations between rows and the held-out errors' between targets.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from scipy.special import ndtr, ndtri

from swarmfit.arrays import Floats
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.parallel.blas import one_blas_thread

# A correlation is drawn towards zero as if this many more rows had shown none.
DOUBTING_ROWS = 3
CHANCE_POINTS = 128
ROWS_AT_ONCE = 5000


def between_targets(models: Sequence[FittedModel]) -> Floats:
    """The correlations of their errors, over the held-out rows that each pair shares."""
    correlations = np.eye(len(models))
    for (i, one), (j, other) in combinations(enumerate(model.misses for model in models), 2):
        if one and other:
            rows, mine, theirs = np.intersect1d(one.rows, other.rows, return_indices=True)
            a, b = one.scores[mine], other.scores[theirs]
            if size := np.sqrt((a @ a) * (b @ b)):
                correlations[i, j] = correlations[j, i] = a @ b / size * len(rows) / (len(rows) + DOUBTING_ROWS)
    return correlations


def covariance(predicted: Distribution, shared_error: Floats) -> Floats:
    return np.asarray(np.outer(predicted.std, predicted.std) * _with_noise(shared_error))


def joint_scores(normal: Floats, shared_errors: Sequence[Floats], targets: Floats, noisy: bool = True) -> Floats:
    """Independent normal scores, of shape (targets, draws, rows), made to go together."""
    with one_blas_thread():
        mixed = np.tensordot(_root(targets), normal, axes=1)
        roots = (_root(_with_noise(each) if noisy else each) for each in shared_errors)
        return np.array([own @ root.T for own, root in zip(mixed, roots, strict=True)])


def chance_of_all(tails: Sequence[tuple[Floats, Floats]], targets: Floats) -> Floats:
    """For each row, that every target lies between its two tail chances. By Genz's separation of variables."""
    if len(tails) == 1:
        return tails[0][1] - tails[0][0]
    ends, root = np.clip(ndtri(np.array(tails)), -40, 40), _root(targets)
    parts = np.array_split(ends, -(-ends.shape[2] // ROWS_AT_ONCE) or 1, axis=2)
    return np.concatenate([_rectangle(part, root) for part in parts])


def _rectangle(ends: Floats, root: Floats) -> Floats:
    scores = np.zeros((len(root), ends.shape[2], CHANCE_POINTS))
    chance, places = np.ones(scores.shape[1:]), _even_points(len(root))
    for i, own in enumerate(ends):
        low, high = ndtr((own[:, :, None] - np.tensordot(root[i, :i], scores[:i], axes=1)) / root[i, i])
        chance *= high - low
        scores[i] = ndtri(np.clip(low + places[i] * (high - low), 1e-15, 1 - 1e-15))
    return np.asarray(chance.mean(axis=1))


@cache
def _even_points(dimensions: int) -> Floats:
    from scipy.stats import qmc  # slow to import

    return np.asarray(qmc.Sobol(dimensions, scramble=False).random(CHANCE_POINTS).T + 0.5 / CHANCE_POINTS)


def _with_noise(shared_error: Floats) -> Floats:
    return np.where(np.eye(len(shared_error), dtype=bool), 1.0, shared_error)


def _root(correlations: Floats) -> Floats:
    """A lower Cholesky factor. Rounding, or pairs judged on different rows, can call for a little shrinking."""
    own = np.diag(np.maximum(correlations.diagonal(), 1e-12))
    for shrinking in 10.0 ** np.arange(-10, 0):
        try:
            return np.linalg.cholesky((1 - shrinking) * correlations + shrinking * own)
        except np.linalg.LinAlgError:
            continue
    return np.asarray(np.sqrt(own))
