"""The box that an optimiser searches, and how a point in it becomes a form's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.models.form import Form
from swarmfit.models.kernels import kernel_label

Bounds = Mapping[str, tuple[float, float]]


class Dimension(NamedTuple):
    """One searched parameter. Its bounds are log10 values unless `log` is off."""

    name: str
    low: float
    high: float
    column: str | None = None  # the input that it belongs to
    kernel: str | None = None  # which kernel of a sum it belongs to
    log: bool = True

    @property
    def key(self) -> str:
        """Its name in a user's bounds, where the bare name stands for every input."""
        return f"{self.name}:{self.column}" if self.column else self.name

    @property
    def id(self) -> str:
        return f"{self.kernel}/{self.key}" if self.kernel else self.key

    @property
    def label(self) -> str:
        return label_of(self.id)

    def real(self, value: float) -> float:
        return float(10.0**value if self.log else value)

    def side(self, value: float) -> int:
        """-1 or 1 for a value within 1% of the range from the lower or the upper bound, else 0."""
        if np.isinf(self.low):
            return 0
        margin = 0.01 * (self.high - self.low)
        return int(value > self.high - margin) - int(value < self.low + margin)


def label_of(dimension_id: str) -> str:
    head, _, column = dimension_id.partition(":")
    kernel, _, name = head.rpartition("/")
    return (
        name.replace("_", " ") + (f" of {column}" if column else "") + (f" ({kernel_label(kernel)})" if kernel else "")
    )


def log_of(real: float, dimension: Dimension) -> float:
    """A real value in the units of the dimension's bounds."""
    if dimension.log and real <= 0:
        raise InputError(f"A bound of {dimension.label} must be above zero, not {real:g}.")
    return float(np.log10(real)) if dimension.log else real


@dataclass(frozen=True, eq=False)
class Space:
    """The form's vector is `offset + matrix @ point`, so a dimension can drive several slots, or none."""

    form: Form
    dimensions: tuple[Dimension, ...]
    matrix: Floats
    offset: Floats

    @cached_property
    def lower(self) -> Floats:
        return np.array([dimension.low for dimension in self.dimensions])

    @cached_property
    def upper(self) -> Floats:
        return np.array([dimension.high for dimension in self.dimensions])

    def vector(self, point: Floats) -> Floats:
        return self.offset + self.matrix @ point


@dataclass(frozen=True, eq=False)
class ClippedSpace(Space):
    """Where one dimension drives several slots, each stops at its own limit."""

    limits: tuple[Floats, Floats]  # the lowest vector, and the highest

    def vector(self, point: Floats) -> Floats:
        return np.asarray(np.clip(super().vector(point), *self.limits))


@dataclass(frozen=True, eq=False)
class TetheredSpace(ClippedSpace):
    """A validation error rises wherever the rows are far less likely than they are at `anchor`."""

    anchor: Floats  # a vector
