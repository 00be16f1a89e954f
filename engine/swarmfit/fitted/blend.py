"""Tuned members conditioned on rows, and mixed into one prediction."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.errors import InputError
from swarmfit.models.form import Form, Rows
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.models.solver import Posterior, condition
from swarmfit.parallel.memory import memory_at_hand

SMALL_BYTES = 300e6  # not worth asking the system about


@dataclass(frozen=True, eq=False)
class Member:
    """One tuned model, and its share of the blend."""

    form: Form
    vector: Floats
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Blend:
    members: tuple[Member, ...]  # the weightiest first
    rows: Rows
    local: bool = False  # predict from the nearest rows only
    task: int | None = None  # which target of a coregionalised model this is
    reference: Member | None = None  # whose latent units it predicts in, if not the first member's

    @cached_property
    def posteriors(self) -> list[Posterior | NeighbourPosterior]:
        needed = 0 if self.local else 8 * len(self.members) * len(self.rows) ** 2
        if needed > SMALL_BYTES and needed > memory_at_hand():
            raise InputError(f"The model needs {needed / 1e9:.1f} GB of memory, which is more than is free here.")
        solve = NeighbourPosterior if self.local else condition
        return [solve(member.form, member.vector, self.rows) for member in self.members]

    @property
    def shares(self) -> Floats:
        return np.divide(weights := [member.weight for member in self.members], sum(weights))

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The mixture's mean and standard deviation."""
        reference, (centres, spreads) = self.reference or self.members[0], np.empty((2, len(self.members), len(x)))
        for i, (member, posterior) in enumerate(zip(self.members, self.posteriors, strict=True)):
            mean, variance = posterior.predict(self._tagged(x), weights)
            scaled = member.form.observed(member.vector, mean + np.sqrt(variance) * [[-1], [0], [1]])
            below, centres[i], above = reference.form.latent(reference.vector, scaled)
            spreads[i] = (above - below) / 2
        centre = self.shares @ centres
        return centre, np.sqrt(self.shares @ (spreads**2 + (centres - centre) ** 2))

    def median(self, x: Floats) -> Floats:
        pairs, x = zip(self.members, self.posteriors, strict=True), self._tagged(x)
        return np.asarray(self.shares @ [member.form.observed(member.vector, each.mean(x)) for member, each in pairs])

    def _tagged(self, x: Floats) -> Floats:
        return x if self.task is None else np.column_stack([x, np.full(len(x), self.task)])

    def __getstate__(self) -> dict[str, Any]:
        """The factors are large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "posteriors"}
