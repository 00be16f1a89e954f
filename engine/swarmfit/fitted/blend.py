"""Tuned members conditioned on rows, and mixed into one prediction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.errors import InputError
from swarmfit.models.form import Form, Rows
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.models.rolling import extended, from_first_rows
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
    members: tuple[Member, ...]  # the leader first
    rows: Rows
    local: bool = False  # predict from the nearest rows only
    task: int | None = None  # which target of a coregionalised model this is
    reference: Member | None = None  # whose latent units it predicts in, if not the first member's
    scales: tuple[float, ...] = ()  # each member's, as it was calibrated, once rows have been added

    @cached_property
    def posteriors(self) -> list[Posterior | NeighbourPosterior]:
        needed = 0 if self.local else 8 * len(self.members) * len(self.rows) ** 2
        if needed > SMALL_BYTES and needed > memory_at_hand():
            raise InputError(f"The model needs {needed / 1e9:.1f} GB of memory, which is more than is free here.")
        solve = NeighbourPosterior if self.local else condition
        return self._as_calibrated([solve(member.form, member.vector, self.rows) for member in self.members])

    @property
    def shares(self) -> Floats:
        return np.divide(weights := [member.weight for member in self.members], sum(weights))

    def predict(self, x: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The mixture's mean and standard deviation."""
        return self._mixed(each.predict(self._tagged(x), weights) for each in self.posteriors)

    def from_first_rows(self, known: Indices, rows: Indices) -> tuple[Floats, Floats]:
        """The same for some of its own `rows`, each predicted from only the first `known` rows. It is not `local`."""
        return self._mixed(from_first_rows(each, known, rows) for each in self._exact)

    def with_rows(self, new: Rows, most: int) -> "Blend":
        """With these after its own, and the same parameters. If that makes over `most`, the first rows make way."""
        both = zip(vars(self.rows).values(), vars(replace(new, x=self._tagged(new.x))).values(), strict=True)
        rows = Rows(*map(np.concatenate, both))
        longer = replace(self, rows=rows, scales=tuple(each.solution.scale for each in self._exact))
        if len(rows) > most:  # many at once, since that takes a new factorisation
            return replace(longer, rows=rows.take(np.arange(len(rows))[-(most - most // 10) :]))
        if not self.local:
            vars(longer)["posteriors"] = longer._as_calibrated([extended(each, rows) for each in self._exact])
        return longer

    def _as_calibrated(self, posteriors: list[Posterior | NeighbourPosterior]) -> list[Posterior | NeighbourPosterior]:
        for each, scale in zip(posteriors, self.scales, strict=False):
            if isinstance(each, Posterior):
                each.solution.scale = scale
        return posteriors

    @property
    def _exact(self) -> list[Posterior]:
        return [each for each in self.posteriors if isinstance(each, Posterior)]

    def _mixed(self, predictions: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
        centres, spreads, _ = self._by_member(predictions)
        if self.members[0].form.wander:  # the past cannot tell how long a trend will last, so the least sure one counts
            spreads[:] = spreads.max(axis=0)
        centre = self.shares @ centres
        return centre, np.sqrt(self.shares @ (spreads**2 + (centres - centre) ** 2))

    def shared_error(self, x: Floats) -> Floats:
        """The correlations of new observations' errors. The diagonal is each one's share that is not its own noise."""
        centres, spreads, variances = self._by_member(each.predict(self._tagged(x)) for each in self.posteriors)
        apart = centres - self.shares @ centres
        covariance = apart.T * self.shares @ apart
        for share, posterior, slope in zip(self.shares, self.posteriors, spreads / np.sqrt(variances), strict=True):
            covariance += np.outer(share * slope, slope) * posterior.covariance(self._tagged(x))
        # Neighbourhoods each have a scale of their own, which their common solve may exceed.
        total = np.sqrt(np.maximum(self.shares @ (spreads**2 + apart**2), covariance.diagonal()) + 1e-300)
        return np.asarray(covariance / np.outer(total, total))

    def _by_member(self, predictions: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats, Floats]:
        """Centres and spreads in the reference's latent units, and variances in each member's own."""
        reference = self.reference or self.members[0]
        means, variances = map(np.array, zip(*predictions, strict=True))
        centres, spreads = np.empty((2, *means.shape))
        for i, (member, mean) in enumerate(zip(self.members, means, strict=True)):
            scaled = member.form.observed(member.vector, mean + np.sqrt(variances[i]) * [[-1], [0], [1]])
            below, centres[i], above = reference.form.latent(reference.vector, scaled)
            spreads[i] = (above - below) / 2
        return centres, spreads, variances

    def median(self, x: Floats) -> Floats:
        pairs, x = zip(self.members, self.posteriors, strict=True), self._tagged(x)
        return np.asarray(self.shares @ [member.form.observed(member.vector, each.mean(x)) for member, each in pairs])

    def _tagged(self, x: Floats) -> Floats:
        return x if self.task is None else np.column_stack([x, np.full(len(x), self.task)])

    def __getstate__(self) -> dict[str, Any]:
        """The factors are large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "posteriors"}
