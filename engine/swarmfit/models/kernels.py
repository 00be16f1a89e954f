"""Correlation as a function of squared distance, `r2`, between inputs that are already scaled."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from swarmfit.arrays import Floats

# exp(-100) is zero for every purpose, and anything far smaller makes subnormal numbers, which are slow.
LOWEST_EXPONENT = -100.0


class Kernel(ABC):
    """Both methods take `h = -r2 / 2`, which is the RBF's exponent, and may overwrite it."""

    label: ClassVar[str]
    # The name of the kernel's own positive parameter, if it has one.
    shape_name: ClassVar[str | None] = None

    @abstractmethod
    def values(self, h: Floats, shape: float) -> Floats:
        """The correlations."""

    @abstractmethod
    def values_and_slopes(self, h: Floats, shape: float) -> tuple[Floats, Floats]:
        """The correlations and their derivative by `h`."""

    def shape_slopes(self, h: Floats, shape: float) -> Floats:
        """The derivative of the correlations by the natural log of `shape`."""
        raise NotImplementedError(f"{self.label} has no shape parameter")


class RBF(Kernel):
    """exp(-r2 / 2)"""

    label = "RBF"

    def values(self, h: Floats, shape: float) -> Floats:
        return np.exp(np.clip(h, LOWEST_EXPONENT, 0.0, out=h), out=h)

    def values_and_slopes(self, h: Floats, shape: float) -> tuple[Floats, Floats]:
        values = self.values(h, shape)
        return values, values


class Matern32(Kernel):
    """(1 + s) exp(-s), with s = sqrt(3 r2)"""

    label = "Matern 3/2"

    def values(self, h: Floats, shape: float) -> Floats:
        return self.values_and_slopes(h, shape)[0]

    def values_and_slopes(self, h: Floats, shape: float) -> tuple[Floats, Floats]:
        s, decay = _distance_and_decay(h, 3.0)
        s += 1.0
        s *= decay
        decay *= 3.0
        return s, decay


class Matern52(Kernel):
    """(1 + s + s^2 / 3) exp(-s), with s = sqrt(5 r2)"""

    label = "Matern 5/2"

    def values(self, h: Floats, shape: float) -> Floats:
        s, decay = _distance_and_decay(h, 5.0)
        # The polynomial as ((s + 3/2)^2 + 3/4) / 3, which needs no second array.
        s += 1.5
        s *= s
        s += 0.75
        s *= decay
        s /= 3.0
        return s

    def values_and_slopes(self, h: Floats, shape: float) -> tuple[Floats, Floats]:
        s, decay = _distance_and_decay(h, 5.0)
        slopes = s + 1.0
        slopes *= decay
        s *= s
        s *= decay
        s /= 3.0
        s += slopes
        slopes *= 5.0 / 3.0
        return s, slopes


class RationalQuadratic(Kernel):
    """(1 + r2 / (2 alpha))^-alpha"""

    label = "Rational quadratic"
    shape_name = "alpha"

    def values(self, h: Floats, shape: float) -> Floats:
        np.minimum(h, 0.0, out=h)
        h /= -shape
        np.log1p(h, out=h)
        h *= -shape
        return RBF().values(h, shape)

    def values_and_slopes(self, h: Floats, shape: float) -> tuple[Floats, Floats]:
        base = 1.0 - h / shape
        values = self.values(h, shape)
        return values, np.divide(values, base, out=base)

    def shape_slopes(self, h: Floats, shape: float) -> Floats:
        ratio = np.maximum(-h / shape, 0.0)
        return shape * (ratio / (1.0 + ratio) - np.log1p(ratio)) * self.values(h, shape)


KERNELS: dict[str, Kernel] = {
    "rbf": RBF(),
    "matern32": Matern32(),
    "matern52": Matern52(),
    "rational_quadratic": RationalQuadratic(),
}
PERIODIC = "periodic"  # the id of a forecast's RBF on a circle


def kernel_label(name: str) -> str:
    return KERNELS[name].label if name in KERNELS else name.capitalize()


def exponent_factors(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Two matrices whose rows have the inner products -|a_i - b_j|^2 / 2."""
    left = np.column_stack([a, -0.5 * np.einsum("ij,ij->i", a, a), np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), -0.5 * np.einsum("ij,ij->i", b, b)])
    return left, right


def exponents(a: Floats, b: Floats) -> Floats:
    """`h` for every pair of rows, as one matrix product, in LAPACK's column order."""
    left, right = exponent_factors(a, b)
    h: Floats = (right @ left.T).T
    if a is b:
        np.fill_diagonal(h, 0.0)  # rounding leaves a trace of the rows' own lengths there
    return h


def _distance_and_decay(h: Floats, factor: float) -> tuple[Floats, Floats]:
    h *= -2.0 * factor
    s = np.sqrt(np.clip(h, 0.0, LOWEST_EXPONENT**2, out=h), out=h)
    decay = np.negative(s)
    return s, np.exp(decay, out=decay)
