"""Tuned members conditioned on rows, and mixed into one prediction."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.models.form import Rows
from swarmfit.models.neighbours import NeighbourPosterior
from swarmfit.models.solver import Posterior, condition
from swarmfit.tuning.problem import Member


class Blend:
    """It predicts in the latent units of `reference`, whatever transform each member has."""

    def __init__(self, members: Sequence[Member], rows: Rows, reference: Member, local: bool = False) -> None:
        self.members, self.reference = members, reference
        self.weights = np.array([member.weight for member in members]) / sum(member.weight for member in members)
        self.posteriors: list[Posterior | NeighbourPosterior] = [
            (NeighbourPosterior if local else condition)(member.form, member.vector, rows) for member in members
        ]

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The mixture's mean and standard deviation."""
        centres, spreads = np.empty((2, len(self.weights), len(x)))
        for i, (member, posterior) in enumerate(zip(self.members, self.posteriors, strict=True)):
            mean, variance = posterior.predict(x)
            scaled = member.form.observed(member.vector, mean + np.sqrt(variance) * [[-1], [0], [1]])
            below, centres[i], above = self.reference.form.latent(self.reference.vector, scaled)
            spreads[i] = (above - below) / 2
        centre = self.weights @ centres
        return centre, np.sqrt(self.weights @ (spreads**2 + (centres - centre) ** 2))

    def median(self, x: Floats) -> Floats:
        """The members' medians of the scaled target, averaged."""
        pairs = zip(self.members, self.posteriors, strict=True)
        return np.asarray(self.weights @ [member.form.observed(member.vector, each.mean(x)) for member, each in pairs])
