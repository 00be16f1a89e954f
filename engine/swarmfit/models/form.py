"""The form of a kernel model, and how one vector of parameters fills it in.

    H = sum of signal_t * kernel_t(bent inputs / lengths_t)  +  trend * X X' / d  +  noise * I

The vector holds the log10 of each of these, then the target's Box-Cox power as it is.
The overall scale of H is not in it: that has a closed form.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.models.kernels import KERNELS, exponents
from swarmfit.models.warps import BoxCox, bend

LN10 = float(np.log(10.0))

Role = Literal["length", "signal", "shape", "bend", "trend", "noise", "power"]


class Slot(NamedTuple):
    """One place in the vector: what it does, and for which kernel and input, where that applies."""

    role: Role
    term: int | None = None
    column: int | None = None


@dataclass(frozen=True, eq=False)
class Rows:
    """Scaled inputs, and the scaled target."""

    x: Floats
    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices) -> "Rows":
        return Rows(self.x[rows], self.y[rows])


@dataclass(frozen=True)
class Form:
    inputs: int
    kernels: tuple[str, ...] = ("rbf",)
    per_input: bool = True
    bias: bool = False  # an unpenalised constant, as in LS-SVM
    trend: bool = False
    # For each input that may bend: its column, and the two ends of its range.
    bends: tuple[tuple[int, float, float], ...] = ()
    transform: BoxCox | None = None

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        slots: list[Slot] = []
        for term, name in enumerate(self.kernels):
            slots += [Slot("length", term, j) for j in (range(self.inputs) if self.per_input else [None])]
            slots += [Slot("signal", term)] + [Slot("shape", term)] * bool(KERNELS[name].shape_name)
        slots += [Slot("bend", column=column) for column, _, _ in self.bends]
        slots += [Slot("trend")] * self.trend + [Slot("noise")] + [Slot("power")] * bool(self.transform)
        return tuple(slots)

    @cached_property
    def _places(self) -> dict[tuple[Role, int | None], list[int]]:
        places: dict[tuple[Role, int | None], list[int]] = {}
        for place, slot in enumerate(self.slots):
            places.setdefault((slot.role, slot.term), []).append(place)
        return places

    def places(self, role: Role, term: int | None = None) -> list[int]:
        return self._places.get((role, term), [])

    def value(self, vector: Floats, role: Role, term: int | None = None) -> float:
        """The real value of a single positive parameter; 0 where the form has none."""
        return float(sum(10.0 ** vector[place] for place in self.places(role, term)))

    def lengths(self, vector: Floats, term: int) -> Floats:
        return np.broadcast_to(10.0 ** vector[self.places("length", term)], self.inputs)

    def bent(self, vector: Floats, x: Floats) -> Floats:
        if not self.bends:
            return x
        columns, low, high = (np.array(part) for part in zip(*self.bends, strict=True))
        bent = x.copy()
        unit = (x[:, columns] - low) / (high - low)
        bent[:, columns] = low + (high - low) * bend(unit, LN10 * vector[self.places("bend")])
        return bent

    def latent(self, vector: Floats, y: Floats) -> Floats:
        """The target as the Gaussian process sees it."""
        return self.transform.forward(y, vector[-1]) if self.transform else y

    def observed(self, vector: Floats, z: Floats) -> Floats:
        return self.transform.inverse(z, vector[-1]) if self.transform else z

    def log_jacobian(self, vector: Floats, y: Floats) -> float:
        return self.transform.log_jacobian(y, vector[-1]) if self.transform else 0.0

    def covariance(self, vector: Floats, a: Floats, b: Floats) -> Floats:
        """Between two sets of rows, without noise."""
        bent_a = self.bent(vector, a)
        bent_b = bent_a if a is b else self.bent(vector, b)
        total = (b @ (a.T * self.value(vector, "trend") / self.inputs)).T if self.trend else None
        for term, name in enumerate(self.kernels):
            lengths = self.lengths(vector, term)
            scaled = bent_a / lengths
            h = exponents(scaled, scaled if a is b else bent_b / lengths)
            part = KERNELS[name].values(h, self.value(vector, "shape", term))
            if (signal := self.value(vector, "signal", term)) != 1.0:
                part *= signal
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None, "a form has a kernel or a trend"
        return total

    def noisy_covariance(self, vector: Floats, rows: Rows) -> Floats:
        """H, for the training rows."""
        matrix = self.covariance(vector, rows.x, rows.x)
        matrix[np.diag_indices(len(rows))] += self.value(vector, "noise")
        return matrix

    def prior_variance(self, vector: Floats, x: Floats) -> Floats:
        signal = sum(self.value(vector, "signal", term) for term in range(len(self.kernels)))
        variance: Floats = signal + self.value(vector, "trend") * np.mean(x * x, axis=1)
        return variance
