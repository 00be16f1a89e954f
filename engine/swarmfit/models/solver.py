"""The one exact solver. GPR and LS-SVM differ only in whether the form has a bias.

With H = L L', everything is a product of whitened vectors: z = L^-1 y and, for the bias, u = L^-1 1.
The bias is b = u'z / u'u, the weights are H^-1 (y - b), and the scale of H is |z - b u|^2 / n.
"""

import numpy as np
from scipy.linalg import blas, lapack

from swarmfit.arrays import Floats
from swarmfit.models.form import Form, Rows

# Predictions are made this many matrix cells at a time, so their memory does not grow with the rows.
CHUNK_CELLS = 2_000_000


def cholesky(matrix: Floats, *, overwrite: bool = False) -> Floats:
    """The lower factor. Only the lower triangle is read, and only that of the result has meaning."""
    factor, failure = lapack.dpotrf(matrix, lower=True, clean=False, overwrite_a=overwrite)
    if failure:
        raise np.linalg.LinAlgError("the kernel matrix is not positive definite")
    return np.asarray(factor)


class Solution:
    """The linear system solved for one matrix H, which it overwrites, or for its factor; and for one target."""

    def __init__(self, matrix: Floats, y: Floats, bias: bool, is_factor: bool = False) -> None:
        self.factor = matrix if is_factor else cholesky(matrix, overwrite=True)
        whitened = self.whiten(np.column_stack([y, np.ones(len(y))]))
        z, u = whitened[:, 0], whitened[:, 1]
        # Without a bias, u = 0 and u'u = 1 turn each of its terms off.
        self.ones = u if bias else np.zeros(len(y))
        self.precision = float(u @ u) if bias else 1.0
        self.bias = float(self.ones @ z) / self.precision
        z = z - self.bias * u
        self.freedom = max(len(y) - bias, 1)
        self.scale = max(float(z @ z) / self.freedom, 1e-300)
        self.weights = self.unwhiten(z)

    def whiten(self, columns: Floats) -> Floats:
        return blas.dtrsm(1.0, self.factor, columns, lower=True)

    def unwhiten(self, vector: Floats) -> Floats:
        return blas.dtrsv(self.factor, vector, lower=True, trans=1)

    def negative_log_likelihood(self, scale: float | None = None) -> float:
        """With H multiplied by `scale`, or by its best value. A bias is integrated out."""
        scale = self.scale if scale is None else scale
        log_determinant = 2.0 * np.log(self.factor.diagonal()).sum() + np.log(self.precision)
        return float(0.5 * (self.freedom * (self.scale / scale + np.log(2 * np.pi * scale)) + log_determinant))

    def inverse(self) -> Floats:
        """The lower triangle of H^-1, less the bias's share: it maps a target to its weights."""
        inverse, _ = lapack.dpotri(self.factor, lower=True)
        return blas.dsyr(-1.0 / self.precision, self.unwhiten(self.ones), lower=1, a=inverse, overwrite_a=True)


class Posterior:
    """A form with its parameters, conditioned on rows. It predicts the latent target."""

    def __init__(self, form: Form, vector: Floats, rows: Rows) -> None:
        self.form, self.vector, self.rows = form, vector, rows
        self.solution = Solution(form.noisy_covariance(vector, rows), form.latent(vector, rows.y), form.bias)

    def negative_log_likelihood(self) -> float:
        return self.solution.negative_log_likelihood() - self.form.log_jacobian(self.vector, self.rows.y)

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The mean, and the variance of a new observation, noise included."""
        form, solution = self.form, self.solution
        mean, variance = np.empty(len(x)), form.prior_variance(self.vector, x)
        for chunk in self._chunks(len(x)):
            cross = form.covariance(self.vector, self.rows.x, x[chunk])
            mean[chunk] = solution.weights @ cross + solution.bias
            whitened = solution.whiten(cross)
            variance[chunk] -= np.einsum("ij,ij->j", whitened, whitened)
            if form.bias:
                variance[chunk] += (1.0 - solution.ones @ whitened) ** 2 / solution.precision
        return mean, solution.scale * (np.maximum(variance, 0.0) + form.noise(self.vector, x) / weights)

    def covariance(self, x: Floats) -> Floats:
        """Of the latent function at these rows, so with no noise."""
        solution = self.solution
        whitened = solution.whiten(self.form.covariance(self.vector, self.rows.x, x))
        covariance = self.form.covariance(self.vector, x, x) - whitened.T @ whitened
        if self.form.bias:
            unexplained = 1.0 - solution.ones @ whitened
            covariance += np.outer(unexplained, unexplained) / solution.precision
        return np.asarray(solution.scale * covariance)

    def mean(self, x: Floats) -> Floats:
        parts = [
            self.solution.weights @ self.form.covariance(self.vector, self.rows.x, x[chunk])
            for chunk in self._chunks(len(x))
        ]
        return np.concatenate(parts) + self.solution.bias

    def _chunks(self, count: int) -> list[slice]:
        step = max(256, CHUNK_CELLS // len(self.rows))
        return [slice(start, start + step) for start in range(0, count, step)]

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """Each row's latent residual when the others predict it, and the variance expected of it."""
        precision = self.solution.inverse().diagonal()
        return self.solution.weights / precision, self.solution.scale / precision


def condition(form: Form, vector: Floats, rows: Rows) -> Posterior:
    """Parameters tuned on other rows can leave these singular to rounding. A little more noise mends that."""
    vector = vector.copy()
    for _ in range(12):
        try:
            return Posterior(form, vector, rows)
        except np.linalg.LinAlgError:
            vector[form.places("noise")] += 1.0
    return Posterior(form, vector, rows)
