"""Exact cross-validation from one kernel matrix, for about the cost of two factorisations."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas

from swarmfit.arrays import Floats, Folds
from swarmfit.models.form import Form, Rows
from swarmfit.models.solver import Posterior, Solution, cholesky

BLOCK = 80


def misses(actual: Floats, predicted: Floats, log_zero: float | None) -> Floats:
    """Actual less predicted. Given where the target's zero lies, in decades."""
    if log_zero is None:
        return actual - predicted
    above = actual - log_zero
    return np.asarray(np.log10(above / np.maximum(predicted - log_zero, above.min() / 10)))


class CrossValidation:
    """Rows and their folds, laid out once so that each candidate is quick to score."""

    def __init__(self, rows: Rows, folds: Folds, log_zero: float | None = None) -> None:
        self.log_zero = log_zero
        held_out = np.concatenate([validation for _, validation in folds])
        self.y: Floats = rows.y[held_out]
        self.weights: Floats = rows.weights[held_out]
        self.sizes = [len(validation) for _, validation in folds]
        is_partition = np.array_equal(np.sort(held_out), np.arange(len(rows))) and all(
            len(training) + len(validation) == len(rows) for training, validation in folds
        )
        # Folds that partition the rows are blocks of the sorted rows, and need no indices.
        self.rows = rows.take(held_out) if is_partition else rows
        self.folds = None if is_partition else folds
        self.is_forward = all(np.array_equal(training, np.arange(len(training))) for training, _ in folds)

    def residuals(self, form: Form, vector: Floats) -> Floats:
        """Actual less predicted for the held-out rows, fold after fold."""
        predicted = form.observed(vector, form.latent(vector, self.y) - self._latent(form, vector))
        return misses(self.y, predicted, self.log_zero)

    def _latent(self, form: Form, vector: Floats) -> Floats:
        if self.folds is None and max(self.sizes) == 1:
            return Posterior(form, vector, self.rows).leave_one_out()[0]
        z = form.latent(vector, self.rows.y)
        if self.folds is not None and not self.is_forward:
            x = self.rows.x
            whole = form.covariance(vector, x, x) + np.diag(form.noise(vector, x) / self.rows.weights)
            return _by_refitting(whole, z, form.bias, self.folds)
        matrix = form.noisy_covariance(vector, self.rows)
        if self.folds is not None:
            return _going_forward(matrix, z, form.bias, self.folds)
        sides = np.column_stack([z, np.ones(len(z))] if form.bias else [z])
        return np.concatenate(_by_halves(matrix, sides, np.zeros(sides.shape[1]), self.sizes))


def _by_refitting(matrix: Floats, y: Floats, bias: bool, folds: Folds) -> Floats:
    residuals = []
    for training, validation in folds:
        solution = Solution(matrix[np.ix_(training, training)].T, y[training], bias)
        residuals.append(y[validation] - matrix[np.ix_(validation, training)] @ solution.weights - solution.bias)
    return np.concatenate(residuals)


def _going_forward(matrix: Floats, y: Floats, bias: bool, folds: Folds) -> Floats:
    """Each fold trains on the first rows, whose factor is the top of the whole matrix's. So one factor serves all."""
    factor = cholesky(matrix, overwrite=True)
    z, u = blas.dtrsm(1.0, factor, np.column_stack([y, np.ones(len(y))]), lower=True).T
    residuals = []
    for training, validation in folds:
        known = slice(len(training))
        b = u[known] @ z[known] / (u[known] @ u[known]) if bias else 0.0
        residuals.append(y[validation] - b - factor[validation, known] @ (z[known] - b * u[known]))
    return np.concatenate(residuals)


def _by_halves(matrix: Floats, sides: Floats, sums: Floats, sizes: Sequence[int]) -> list[Floats]:
    """Eliminate each half of the folds from the other, and recurse on what is left.

    `sides` holds y and, with a bias, a column of ones. What remains of y at a single fold is its
    residual. `sums` gathers 1' H^-1 y and 1' H^-1 1 over the eliminated rows: their ratio is the bias.
    """
    half = len(sizes) // 2
    first, second = slice(sum(sizes[:half])), slice(sum(sizes[:half]), None)
    between = matrix[second, first]
    residuals = []
    for kept, gone, cross, kept_sizes in (
        (first, second, between.T, sizes[:half]),
        (second, first, between, sizes[half:]),
    ):
        factor = cholesky(matrix[gone, gone])
        whitened = blas.dtrsm(1.0, factor, sides[gone], lower=True)
        left = sides[kept] - cross @ blas.dtrsm(1.0, factor, whitened, lower=True, trans_a=1)
        totals = sums + whitened[:, -1] @ whitened
        if len(kept_sizes) > 1:
            carried = _divided(np.array(cross, order="F"), factor)
            complement = blas.dsyrk(-1.0, carried, 1.0, matrix[kept, kept], lower=True)
            residuals += _by_halves(complement, left, totals, kept_sizes)
        elif len(totals) == 1:
            residuals.append(left[:, 0])
        else:
            residuals.append(left[:, 0] - totals[0] / totals[1] * left[:, 1])
    return residuals


def _divided(columns: Floats, factor: Floats) -> Floats:
    """columns L^-T, in place. BLAS solves at half the speed that it multiplies, so most of this is products."""
    if len(factor) <= BLOCK:
        return blas.dtrsm(1.0, factor, columns, side=1, lower=True, trans_a=1, overwrite_b=True)
    half = len(factor) // 2 // 16 * 16
    _divided(columns[:, :half], factor[:half, :half])
    blas.dgemm(-1.0, columns[:, :half], factor[half:, :half], 1.0, columns[:, half:], trans_b=1, overwrite_c=True)
    _divided(columns[:, half:], factor[half:, half:])
    return columns
