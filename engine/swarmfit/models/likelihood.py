"""The slope and curvature of the negative log marginal likelihood, with no rows x rows x inputs array.

With C = H^-1, a = C y and s the fitted scale, a parameter that moves H by dH has the slope
(tr(C dH) - a' dH a / s) / 2. The vectors v = dH a also give the average information,
v_i' C v_j / (2 s) (Gilmour, Thompson and Cullis 1995). It stands in for the Hessian at almost no cost,
so refinement takes Newton steps.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from swarmfit.arrays import Floats
from swarmfit.models.form import LN10, Form, Rows
from swarmfit.models.kernels import KERNELS, exponents
from swarmfit.models.solver import Solution

# The bends and the target's power act on single columns, where a central difference is cheap and exact enough.
STEP = 1e-5


@dataclass(frozen=True)
class Slope:
    value: float
    gradient: Floats
    curvature: Floats


def likelihood_slope(form: Form, vector: Floats, rows: Rows) -> Slope:
    bent = form.bent(vector, rows.x)
    terms = [_Term(form, vector, term, bent) for term in range(len(form.kernels))]
    linear = rows.x * np.sqrt(form.value(vector, "trend") / form.inputs)
    noise = form.value(vector, "noise")

    matrix = blas.dsyrk(1.0, linear, lower=True) if form.trend else np.zeros((len(rows),) * 2, order="F")
    for term in terms:
        blas.daxpy(term.values.ravel("F"), matrix.ravel("F"), a=term.signal)
    matrix[np.diag_indices(len(rows))] += noise
    solution = Solution(matrix, form.latent(vector, rows.y), form.bias)
    inverse, weights = solution.inverse(), solution.weights

    # One trace, tr(C dH), and one move, dH a, for each parameter: by its natural log at first.
    traces, moves = np.zeros(len(vector)), np.zeros((len(rows), len(vector)))
    bend_shifts = _bend_shifts(form, vector, rows.x)
    for term in terms:
        term.differentiate(inverse, weights, bend_shifts, traces, moves)
    for place in form.places("trend"):
        traces[place] = np.sum(linear * _times(inverse, linear))
        moves[:, place] = linear @ (linear.T @ weights)
    for place in form.places("noise"):
        traces[place], moves[:, place] = noise * inverse.trace(), noise * weights
    traces, moves = LN10 * traces, LN10 * moves
    gradient = 0.5 * (traces - weights @ moves / solution.scale)

    for place in form.places("power"):
        above, below = _nudged(vector, [place])
        shift = (form.latent(above, rows.y) - form.latent(below, rows.y)) / (2 * STEP)
        jacobian = (form.log_jacobian(above, rows.y) - form.log_jacobian(below, rows.y)) / (2 * STEP)
        gradient[place] = weights @ shift / solution.scale - jacobian
        moves[:, place] = -2.0 * shift  # moving y is like moving H against it, twice as far

    # The scale is fitted along with each step, which takes its direction out of the curvature.
    along_scale = weights @ moves
    information = moves.T @ _times(inverse, moves)
    information -= np.outer(along_scale, along_scale) / (solution.freedom * solution.scale)
    value = solution.negative_log_likelihood() - form.log_jacobian(vector, rows.y)
    return Slope(value, gradient, information / (2.0 * solution.scale))


class _Term:
    """One kernel of the sum, with the matrices that its derivatives share."""

    def __init__(self, form: Form, vector: Floats, term: int, bent: Floats) -> None:
        self.form, self.term, self.kernel = form, term, KERNELS[form.kernels[term]]
        self.signal, self.shape = form.value(vector, "signal", term), form.value(vector, "shape", term)
        self.lengths = form.lengths(vector, term)
        self.z = bent / self.lengths
        self.values, self.slopes = self.kernel.values_and_slopes(exponents(self.z, self.z), self.shape)

    def differentiate(self, inverse: Floats, a: Floats, shifts: Floats, traces: Floats, moves: Floats) -> None:
        form, ones = self.form, np.ones((len(a), 1))
        weighted = inverse * self.values
        (signal,) = form.places("signal", self.term)
        traces[signal], moves[:, signal] = (self.signal * _times(weighted, ones).sum(), self.signal * (self.values @ a))
        for place in form.places("shape", self.term):
            change = self.signal * self.kernel.shape_slopes(exponents(self.z, self.z), self.shape)
            traces[place], moves[:, place] = _times(inverse * change, ones).sum(), change @ a
        if self.slopes is not self.values:
            np.multiply(inverse, self.slopes, out=weighted)

        # When a column z moves by u, dH[i, k] = -signal * slopes[i, k] * (z_i - z_k) * (u_i - u_k).
        # Expanding the two differences leaves only products of a matrix with a few columns.
        bending = [column for column, _, _ in form.bends]
        columns = [*range(form.inputs), *bending]
        z, u = self.z[:, columns], np.hstack([-self.z, shifts[:, bending] / self.lengths[bending]])
        sums = _times(weighted, np.hstack([self.z, ones]))
        column_traces = -2.0 * self.signal * np.sum(u * (z * sums[:, -1:] - sums[:, columns]), axis=0)
        products = self.slopes @ (np.hstack([u, z * u, ones]) * a[:, None])
        by_u, by_zu = np.hsplit(products[:, :-1], 2)
        column_moves = -self.signal * (z * (u * products[:, -1:] - by_u) + u * by_u[:, columns] + by_zu)

        lengths = form.places("length", self.term)
        places = (lengths if form.per_input else lengths * form.inputs) + form.places("bend")
        np.add.at(traces, places, column_traces)
        for column, place in enumerate(places):
            moves[:, place] += column_moves[:, column]


def _times(lower: Floats, columns: Floats) -> Floats:
    """A symmetric matrix, of which only the lower triangle is given, times some columns."""
    return blas.dsymm(1.0, lower, columns, lower=True)


def _nudged(vector: Floats, places: list[int]) -> tuple[Floats, Floats]:
    step = np.zeros(len(vector))
    step[places] = STEP
    return vector + step, vector - step


def _bend_shifts(form: Form, vector: Floats, x: Floats) -> Floats:
    """How each input moves with the natural log of its own bend."""
    above, below = _nudged(vector, form.places("bend"))
    return (form.bent(above, x) - form.bent(below, x)) / (2 * STEP * LN10)
