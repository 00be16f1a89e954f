"""The slope and curvature of the negative log marginal likelihood, with no rows x rows x inputs array.

With C = H^-1, a = C y and s the fitted scale, a parameter that moves H by dH has the slope
(tr(C dH) - a' dH a / s) / 2. The vectors v = dH a also give the average information,
v_i' C v_j / (2 s) (Gilmour, Thompson and Cullis 1995). It stands in for the Hessian at almost no cost,
so refinement takes Newton steps.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import blas

from swarmfit.arrays import Floats
from swarmfit.models.form import LN10, Form, Role, Rows
from swarmfit.models.kernels import KERNELS, exponent_factors
from swarmfit.models.solver import Solution

# The bends and the target's power act on single columns, where a central difference is cheap and exact enough.
STEP = 1e-5
PANEL = 96
_LOWER = np.asfortranarray(np.tri(PANEL) - np.eye(PANEL) / 2)


@dataclass(frozen=True)
class Slope:
    value: float
    gradient: Floats
    curvature: Floats


def likelihood_slope(form: Form, vector: Floats, rows: Rows) -> Slope:
    bent = form.bent(vector, rows.x)
    polynomials, noise = form.polynomials(vector, rows.x), form.noise(vector, rows.x) / rows.weights
    matrix = np.zeros((len(rows),) * 2, order="F")
    terms = [
        _Term(form, vector, term, form.scaled(vector, term, rows.x, bent), rows.x, matrix)
        for term in range(len(form.terms))
    ]
    amplitude = form.amplitude(vector, rows.x)
    _magnify(matrix, form, amplitude)
    for features in polynomials.values():
        matrix = blas.dsyrk(1.0, features, 1.0, matrix, lower=True, overwrite_c=True)
    if form.wander:
        matrix += form.wander.covariance(form.wandering(vector), rows.x[:, form.time], rows.x[:, form.time])
    matrix[np.diag_indices(len(rows))] += noise
    solution = Solution(matrix, form.latent(vector, rows.y), form.bias)
    inverse, weights = solution.inverse(), solution.weights

    # One trace, tr(C dH), and one move, dH a, for each parameter: by its natural log at first.
    traces, moves = np.zeros(len(vector)), np.zeros((len(rows), len(vector)))
    # With dH = U dK U, the kernels need not know of the amplitudes U: they are given U C U and U a.
    bend_shifts, amplifiers = _bend_shifts(form, vector, rows.x), form.amplifiers(rows.x)
    _magnify(inverse, form, amplitude)
    for term in terms:
        term.differentiate(inverse, amplitude * weights, bend_shifts, amplifiers, traces, moves)
    _magnify(inverse, form, 1.0 / amplitude)
    moves *= amplitude[:, None]
    for role, features in polynomials.items():
        (place,) = form.places(role)
        traces[place] = np.sum(features * blas.dsymm(1.0, inverse, features, lower=True))
        moves[:, place] = features @ (features.T @ weights)
    if form.wander:
        halved = np.asfortranarray(np.tril(inverse) - np.diag(inverse.diagonal() / 2))
        for part, change in form.wander.changes(form.wandering(vector), rows.x[:, form.time]):
            (place,) = form.places(part)
            traces[place], moves[:, place] = 2.0 * np.einsum("ij,ij", halved, change), change @ weights
    for task, place in enumerate(form.places("noise")):
        own = noise * (rows.x[:, -1] == task if form.tasks else np.ones(len(rows)))
        traces[place], moves[:, place] = inverse.diagonal() @ own, own * weights
    if places := form.places("scatter"):
        traces[places], moves[:, places] = (
            inverse.diagonal() * noise @ amplifiers,
            amplifiers * (noise * weights)[:, None],
        )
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
    information = moves.T @ blas.dsymm(1.0, inverse, moves, lower=True)
    information -= np.outer(along_scale, along_scale) / (solution.freedom * solution.scale)
    value = solution.negative_log_likelihood() - form.log_jacobian(vector, rows.y)
    return Slope(value, gradient, information / (2.0 * solution.scale))


class _Term:
    """One kernel of the sum, which adds itself to `matrix`.

    It keeps only the lower triangle of its values and slopes, in panels that fit the processor's cache.
    The diagonal is halved, so that the whole matrix is the triangle plus its transpose.
    """

    def __init__(self, form: Form, vector: Floats, term: int, z: Floats, x: Floats, matrix: Floats) -> None:
        self.form, self.term, kernel = form, term, KERNELS[form.terms[term]]
        self.signal, shape = form.value(vector, "signal", term), form.value(vector, "shape", term)
        self.z, self.lengths = z, np.empty(0) if form.is_added(term) else form.lengths(vector, term)
        # The derivative by each of these parameters, over the signal; and by h.
        self.changes: dict[Role, list[Floats]] = {"signal": [], "shape": []}
        self.slopes: list[Floats] = []
        self.uncoupled: list[Floats] = []
        self.task, self.mixing = x[:, -1], form.mixing(vector, term) if form.tasks else np.empty(0)
        left, right = exponent_factors(self.z, self.z)
        for start in range(0, len(z), PANEL):
            h = (right[start : start + PANEL] @ left[start:].T).T
            np.fill_diagonal(h, 0.0)
            coupling = form.coupling(vector, term, x[start:], x[start : start + PANEL]) if form.tasks else 1.0
            if kernel.shape_name:
                self.changes["shape"].append(_triangle(coupling * kernel.shape_slopes(h.copy("F"), shape)))
            values, slopes = kernel.values_and_slopes(h, shape)
            if form.tasks:
                self.uncoupled.append(values)
                values, slopes = coupling * values, coupling * slopes
                _triangle(self.uncoupled[-1])
            matrix[start:, start : start + PANEL] += self.signal * values
            self.changes["signal"].append(_triangle(values))
            self.slopes.append(values if slopes is values else _triangle(slopes))

    def differentiate(
        self, inverse: Floats, a: Floats, shifts: Floats, amplifiers: Floats, traces: Floats, moves: Floats
    ) -> None:
        form, ones = self.form, np.ones((len(a), 1))
        inverses = [inverse[start:, start : start + PANEL] for start in range(0, len(a), PANEL)]
        for role, panels in self.changes.items():
            for place in form.places(role, self.term):
                traces[place] = 2.0 * self.signal * sum(map(partial(np.einsum, "ij,ij"), inverses, panels))
                moves[:, place] = self.signal * _times(panels, a)

        if form.tasks:
            self._differentiate_mixing(inverses, a, traces, moves)

        if form.amplifying:  # along a feature f, dK[i, k] = K[i, k] * (f_i + f_k)
            places, values = form.places("amplitude"), self.changes["signal"]
            traces[places] += 2.0 * self.signal * _times(map(np.multiply, inverses, values), ones)[:, 0] @ amplifiers
            products = self.signal * _times(values, np.hstack([amplifiers, ones]) * a[:, None])
            moves[:, places] += amplifiers * products[:, -1:] + products[:, :-1]

        if not (lengths := form.places("length", self.term)):
            return
        # When a column z moves by u, dH[i, k] = -signal * slopes[i, k] * (z_i - z_k) * (u_i - u_k).
        # Expanding the two differences leaves only products of a matrix with a few columns.
        width = self.z.shape[1]
        bending = [] if form.is_added(self.term) else form.bending
        columns = [*range(width), *bending]
        z, u = self.z[:, columns], np.hstack([-self.z, shifts[:, bending] / self.lengths[bending]])
        sums = _times(map(np.multiply, inverses, self.slopes), np.hstack([self.z, ones]))
        column_traces = -2.0 * self.signal * np.sum(u * (z * sums[:, -1:] - sums[:, columns]), axis=0)
        products = _times(self.slopes, np.hstack([u, z * u, ones]) * a[:, None])
        by_u, by_zu = np.hsplit(products[:, :-1], 2)
        column_moves = -self.signal * (z * (u * products[:, -1:] - by_u) + u * by_u[:, columns] + by_zu)

        if form.is_added(self.term):
            traces[lengths], moves[:, lengths] = column_traces.sum(), column_moves.sum(axis=1, keepdims=True)
            return
        shared = np.equal.outer(form.length_numbers, range(len(lengths))).astype(float)
        traces[lengths], moves[:, lengths] = column_traces[:width] @ shared, column_moves[:, :width] @ shared
        places, own = form.places("likeness") + form.places("bend"), [*form.levelled, *range(width, len(columns))]
        traces[places] += column_traces[own]
        moves[:, places] += column_moves[:, own]

    def _differentiate_mixing(self, inverses: list[Floats], a: Floats, traces: Floats, moves: Floats) -> None:
        """dH is the kernel times dB, which is the same over each block of two targets, so sums by block are enough."""
        member = np.equal.outer(self.task, np.arange(self.form.tasks)).astype(float)
        by_block = member.T @ _times(map(np.multiply, inverses, self.uncoupled), member)
        by_target = _times(self.uncoupled, member * a[:, None])
        for place, i, j in zip(self.form.places("mix", self.term), *np.tril_indices(self.form.tasks), strict=True):
            change = np.outer(np.eye(self.form.tasks)[i], self.mixing[:, j]) * self.signal / LN10  # these are not logs
            change += change.T
            traces[place] = np.sum(change * by_block)
            moves[:, place] = np.sum((member @ change) * by_target, axis=1)


def _magnify(matrix: Floats, form: Form, amplitude: Floats) -> None:
    if form.amplifying:
        matrix *= amplitude[:, None]
        matrix *= amplitude


def _triangle(panel: Floats) -> Floats:
    width = panel.shape[1]
    panel[:width] *= _LOWER[:width, :width]
    return panel


def _times(panels: Iterable[Floats], columns: Floats) -> Floats:
    """The symmetric matrix that the panels stand for, times some columns."""
    product = np.zeros(columns.shape)
    for panel in panels:
        start = len(columns) - len(panel)
        product[start:] += panel @ columns[start : start + PANEL]
        product[start : start + PANEL] += panel.T @ columns[start:]
    return product


def _nudged(vector: Floats, places: list[int]) -> tuple[Floats, Floats]:
    step = np.zeros(len(vector))
    step[places] = STEP
    return vector + step, vector - step


def _bend_shifts(form: Form, vector: Floats, x: Floats) -> Floats:
    """How each input moves with the natural log of its own bend."""
    above, below = _nudged(vector, form.places("bend"))
    return (form.bent(above, x) - form.bent(below, x)) / (2 * STEP * LN10)
