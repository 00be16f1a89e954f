"""The form of a kernel model, and how one vector of parameters fills it in.

    H = u u' * sum of signal_t * kernel_t(bent inputs / lengths_t)  +  trend * X X' / d  +  noise * I

A row's amplitude u is 1, or has a log that is linear in the inputs, so that one input can magnify the others' effects.
The log of its noise may be linear in them too.
A category's indicators share one length, which each level's likeness to the rest may multiply.
A forecast may add what wanders in time, a periodic kernel, which is an RBF on a circle, and a term in time squared.
Rows that come in families may add a kernel too narrow to reach past a family, which gives each a level of its own.
For several targets, each kernel is multiplied by B[target, target'], with B = L L' and L among the parameters.

The vector holds the log10 of each of these, then the target's Box-Cox power as it is.
The overall scale of H is not in it: that has a closed form.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.linalg import blas

from swarmfit.arrays import Floats, Indices
from swarmfit.models import wander as wandering
from swarmfit.models.kernels import KERNELS, PERIODIC, exponents
from swarmfit.models.warps import BoxCox, bend

LN10 = float(np.log(10.0))
WHOLE_ROWS = 400
STRIP = 128
FAMILY_LENGTH = 0.01
# The amplitude levels off at this many units of a scaled input, so that it cannot run away beyond the rows.
AMPLITUDE_REACH = 2.5

InputRole = Literal["length", "bend", "likeness", "amplitude", "scatter"]
Role = Literal[InputRole, "signal", "shape", "trend", "quadratic", "mix", "noise", "power", wandering.Role]


class Slot(NamedTuple):
    """One place in the vector: what it does, and for which kernel and input, where that applies."""

    role: Role
    term: int | None = None
    column: int | None = None


@dataclass(frozen=True, eq=False)
class Rows:
    """Scaled inputs, and the scaled target. A row's noise variance is divided by its weight."""

    x: Floats
    y: Floats
    weights: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        if not len(self.weights):
            object.__setattr__(self, "weights", np.ones(len(self.y)))

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices) -> "Rows":
        return Rows(self.x[rows], self.y[rows], self.weights[rows])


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
    time: int = 0  # the column that the next two read
    period: float | None = None
    quadratic: bool = False
    # How many targets are stacked. If any, the last column of the rows says which one each row holds.
    tasks: int = 0
    kernel_inputs: tuple[int, ...] | None = None  # the columns that the kernels read, if not all
    family: tuple[int, ...] = ()  # the columns that a family's rows agree in; never beside a period
    wander: wandering.Wander | None = None  # along `time`; it needs the bias
    categories: tuple[tuple[int, ...], ...] = ()  # each one's indicators, among `columns`
    levels: tuple[int, ...] = ()  # the indicators that have a likeness
    amplifying: tuple[int, ...] = ()  # the columns that the amplitude follows
    uneven: bool = False  # the noise follows them too

    turn: tuple[tuple[float, ...], ...] = ()  # a matrix that the kernels' inputs are multiplied by; never with bends

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """The kernels of the sum. One of a period or of families comes last."""
        return (*self.kernels, "rbf") if self.period or self.family else self.kernels

    @property
    def term_ids(self) -> tuple[str, ...]:
        return (*self.kernels, PERIODIC if self.period else "family")[: len(self.terms)]

    @cached_property
    def columns(self) -> list[int]:
        return list(range(self.inputs) if self.kernel_inputs is None else self.kernel_inputs)

    @cached_property
    def bending(self) -> list[int]:
        """Where the inputs that may bend lie among `columns`."""
        return [self.columns.index(column) for column, _, _ in self.bends]

    @cached_property
    def leaders(self) -> list[int]:
        """For each of `columns`, the one whose length it takes: its category's first, or itself."""
        first = {column: category[0] for category in self.categories for column in category}
        return [first.get(column, column) for column in self.columns]

    @cached_property
    def length_numbers(self) -> Indices:
        """For each of `columns`, which of a kernel's lengths it takes."""
        return np.unique(self.leaders, return_inverse=True)[1] * self.per_input

    @cached_property
    def levelled(self) -> list[int]:
        """Where the indicators that have a likeness lie among `columns`."""
        return [self.columns.index(column) for column in self.levels]

    @property
    def periods(self) -> list[float]:
        """In the scaled time: of the periodic kernel, or of the seasons that wander."""
        if self.wander:
            return [self.wander.tick * period for period in self.wander.periods]
        return [self.period] if self.period else []

    def is_added(self, term: int) -> bool:
        return term == len(self.kernels)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        slots: list[Slot] = []
        for term, name in enumerate(self.terms):
            if not (self.family and self.is_added(term)):
                per_input = self.per_input and not self.is_added(term)
                slots += [Slot("length", term, j) for j in (sorted(set(self.leaders)) if per_input else [None])]
            slots.append(Slot("signal", term))
            if KERNELS[name].shape_name:
                slots.append(Slot("shape", term))
            slots += [Slot("mix", term, entry) for entry in range(self.tasks * (self.tasks + 1) // 2)]
        slots += [Slot("bend", column=column) for column, _, _ in self.bends]
        slots += [Slot("likeness", column=column) for column in self.levels]
        slots += [Slot("amplitude", column=column) for column in self.amplifying]
        slots += [Slot("scatter", column=column) for column in self.amplifying if self.uneven]
        if self.trend:
            slots.append(Slot("trend"))
        if self.quadratic:
            slots.append(Slot("quadratic"))
        slots += map(Slot, self.wander.roles if self.wander else ())
        slots += [Slot("noise", column=task) for task in range(self.tasks)] or [Slot("noise")]
        if self.transform:
            slots.append(Slot("power"))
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

    def wandering(self, vector: Floats) -> wandering.Values:
        return {role: self.value(vector, role) for role in (self.wander.roles if self.wander else ())}

    def lengths(self, vector: Floats, term: int) -> Floats:
        """Of one of `kernels`, for each of `columns`."""
        logs = vector[self.places("length", term)][self.length_numbers]
        if self.levels:
            logs[self.levelled] += vector[self.places("likeness")]
        return np.asarray(10.0**logs)

    def amplifiers(self, x: Floats) -> Floats:
        return AMPLITUDE_REACH * np.tanh(x[:, self.amplifying] / AMPLITUDE_REACH)

    def amplitude(self, vector: Floats, x: Floats) -> Floats:
        return 10.0 ** (self.amplifiers(x) @ vector[self.places("amplitude")])

    def mixing(self, vector: Floats, term: int) -> Floats:
        """L, whose entries are in the vector as they are."""
        factor = np.zeros((self.tasks, self.tasks))
        factor[np.tril_indices(self.tasks)] = vector[self.places("mix", term)]
        return factor

    def coupling(self, vector: Floats, term: int, a: Floats, b: Floats) -> Floats:
        """B for every pair of rows."""
        factor = self.mixing(vector, term)
        return np.asarray(factor[b[:, -1].astype(int)] @ factor[a[:, -1].astype(int)].T).T

    def noise(self, vector: Floats, x: Floats) -> Floats:
        """Each row's noise variance."""
        logs = vector[self.places("noise")][x[:, -1].astype(int) if self.tasks else 0]
        return np.asarray(10.0 ** (logs + self.amplifiers(x) @ vector[self.places("scatter")] if self.uneven else logs))

    def scaled(self, vector: Floats, term: int, x: Floats, bent: Floats) -> Floats:
        """The coordinates in which one kernel measures distance."""
        if self.family and self.is_added(term):
            return x[:, self.family] / FAMILY_LENGTH
        if self.period and self.is_added(term):
            angle = 2 * np.pi * x[:, self.time] / self.period
            bent = np.column_stack([np.sin(angle), np.cos(angle)])
            return bent / self.value(vector, "length", term)
        return np.asarray(bent / self.lengths(vector, term))

    def polynomials(self, vector: Floats, x: Floats) -> dict[Role, Floats]:
        """For each polynomial term, the features whose inner products are its covariance."""
        features: dict[Role, Floats] = {}
        if self.trend:
            features["trend"] = x * np.sqrt(self.value(vector, "trend") / self.inputs)
        if self.quadratic:
            features["quadratic"] = x[:, [self.time]] ** 2 * np.sqrt(self.value(vector, "quadratic"))
        return features

    def bent(self, vector: Floats, x: Floats) -> Floats:
        """The kernels' inputs, after their bends."""
        bent = x[:, : self.inputs] if self.kernel_inputs is None else x[:, self.columns]
        if self.turn:
            return np.asarray(bent @ np.array(self.turn))
        if self.bends:
            _, low, high = np.array(self.bends).T
            unit = (bent[:, self.bending] - low) / (high - low)
            bent = bent.copy()
            bent[:, self.bending] = low + (high - low) * bend(unit, LN10 * vector[self.places("bend")])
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
        total = None
        for term, name in enumerate(self.terms):
            scaled = self.scaled(vector, term, a, bent_a)
            h = exponents(scaled, scaled if a is b else self.scaled(vector, term, b, bent_b))
            part = KERNELS[name].values(h, self.value(vector, "shape", term))
            if (signal := self.value(vector, "signal", term)) != 1.0:
                part *= signal
            if self.tasks:
                part *= self.coupling(vector, term, a, b)
            total = part if total is None else np.add(total, part, out=total)
        if self.amplifying and total is not None:
            total *= self.amplitude(vector, a)[:, None]
            total *= self.amplitude(vector, b)
        if self.trend or self.quadratic:
            of_a, of_b = (np.hstack(list(self.polynomials(vector, x).values())) for x in (a, b))
            total = blas.dgemm(1.0, of_a.T, of_b.T, 1.0, total, trans_a=True, overwrite_c=True)
        if self.wander:
            part = self.wander.covariance(self.wandering(vector), a[:, self.time], b[:, self.time])
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None, "a form has a kernel, a trend or a part that wanders"
        return total

    def noisy_covariance(self, vector: Floats, rows: Rows) -> Floats:
        """H, for the training rows. Only its lower triangle is sure to be filled."""
        if len(rows) <= WHOLE_ROWS:
            matrix = self.covariance(vector, rows.x, rows.x)
        else:  # in strips, so that a long table needs no second matrix
            matrix = np.empty((len(rows), len(rows)), order="F")
            for start in range(0, len(rows), STRIP):
                matrix[start:, start : start + STRIP] = self.covariance(
                    vector, rows.x[start:], rows.x[start : start + STRIP]
                )
            np.fill_diagonal(matrix, self.prior_variance(vector, rows.x))
        matrix[np.diag_indices(len(rows))] += self.noise(vector, rows.x) / rows.weights
        return matrix

    def prior_variance(self, vector: Floats, x: Floats) -> Floats:
        variance = self.wander.variance(self.wandering(vector), x[:, self.time]) if self.wander else np.zeros(len(x))
        swell = self.amplitude(vector, x) ** 2
        for term in range(len(self.terms)):
            share = np.sum(self.mixing(vector, term) ** 2, axis=1)[x[:, -1].astype(int)] if self.tasks else 1.0
            variance += self.value(vector, "signal", term) * share * swell
        for features in self.polynomials(vector, x).values():
            variance += np.sum(features**2, axis=1)
        return variance
