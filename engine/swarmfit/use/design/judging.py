"""How well recipes meet a goal, allowing for the search that picked them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats, Indices
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.measures import Measures
from swarmfit.use.design.predicting import Oracle
from swarmfit.use.design.space.region import Region
from swarmfit.use.together import between_targets, chance_of_all

# The ranks of a recipe that breaks a limit, lies far from the data, or is not sure enough. A sound one has 0.
BROKEN, REMOTE, UNSURE = 3, 2, 1


class Verdicts(NamedTuple):
    points: Floats
    ranks: Indices
    faults: Floats  # how far each is from the next better rank
    losses: Floats  # one column an aim

    def take(self, rows: np.ndarray) -> "Verdicts":
        return Verdicts(*(each[rows] for each in self))


class Judge:
    def __init__(self, models: Sequence[FittedModel], measures: Measures, goal: Goal, region: Region) -> None:
        self.measures, self.goal, self.region = measures, goal, region
        self.oracles = {model.target: Oracle(model, region.levers) for model in models}
        self.required = [name for name in self.oracles if name in measures.requirements]
        self._correlations = between_targets([self.oracles[name].model for name in self.required])
        self._measured_range = np.array(
            [(-np.inf, np.inf) if each.is_category else (each.low, each.high) for each in region.levers]
        ).T

    def guarded(self, name: str, predicted: Distribution) -> Distribution:
        """A search favours the recipes that a model overrates, the more so with many free inputs and few rows.

        The root is the size of a fit's own error beside the noise. The rest, found by simulation, is for a wrong form.
        """
        freedom = len(self.region.free) / np.count_nonzero(~np.isnan(self.measures.of_rows[name]))
        return replace(predicted, spread=predicted.spread * (1 + np.sqrt(freedom) + 2 * freedom))

    def chance(self, guarded: dict[str, Distribution]) -> Floats:
        """Of meeting every requirement on a target."""
        tails = [self.measures.requirements[name].tails(guarded[name]) for name in self.required]
        return chance_of_all(tails, self._correlations)

    def assured(self, guarded: dict[str, Distribution], prices: dict[str, Floats]) -> tuple[dict[str, Floats], ...]:
        """The lows and the highs that can be promised of each required measure, with the chance wanted."""
        lows, highs = dict(prices), dict(prices)
        for name in self.required:
            tail = (1 - self.goal.chance) / (1 if None in self.measures.requirements[name] else 2)
            lows[name], highs[name] = guarded[name].quantiles([tail, 1 - tail]).T
        return lows, highs

    def __call__(self, points: Floats) -> Verdicts:
        """Only recipes that keep the limits are predicted."""
        faults = self.region.breach(points)
        ranks, losses = np.where(faults > 0, BROKEN, 0), np.zeros((len(points), max(len(self.measures.aims), 1)))
        if not self.goal.extrapolate:
            # Bounds or a fixed value beyond the data are the user's own choice. The rest must still be supported.
            inside = np.clip(points, *self._measured_range)
            remoteness = np.max([self.oracles[name].remoteness(inside) for name in self._judged], axis=0)
            is_remote = (ranks == 0) & (remoteness > 1)
            ranks[is_remote], faults[is_remote] = REMOTE, remoteness[is_remote]
        if len(rows := np.flatnonzero(ranks == 0)):
            faults[rows], losses[rows] = self._predicted(points[rows])
            ranks[rows] = UNSURE * (faults[rows] > 0)
        return Verdicts(points, ranks, faults, losses)

    @property
    def _judged(self) -> list[str]:
        return self.measures.targets or list(self.oracles)[:1]

    def _predicted(self, points: Floats) -> tuple[Floats, Floats]:
        measures, prices = self.measures, self.measures.priced(points)
        predicted = {name: self.oracles[name].predict(points) for name in measures.targets}
        guarded = {name: self.guarded(name, predicted[name]) for name in self.required}
        overshoots = measures.overshoots(*self.assured(guarded, prices))
        chance = self.chance(guarded) if self.required else np.ones(len(points))
        lacking = np.maximum(self.goal.chance - chance, 0.0)
        faults = lacking + sum(
            np.maximum(over, 0.0) * (name in prices or lacking > 0) for name, over in overshoots.items()
        )
        if not measures.aims:  # then the surest recipe is the best, and of sure ones, that with the most room
            return faults, (1e-3 * np.max(list(overshoots.values()), axis=0) - chance)[:, None]
        aimed = {aim.name: predicted[aim.name].mean for aim in measures.aims if aim.name in predicted}
        return faults, (measures.losses(prices | aimed) - 1e-9 * chance).T  # of equals, the surer
