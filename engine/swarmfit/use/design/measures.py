"""What a goal speaks of: targets, which are predicted, and prices, which are known."""

from collections.abc import Mapping

import numpy as np

from swarmfit.arrays import Flags, Floats
from swarmfit.errors import InputError
from swarmfit.use.design.goal import Goal, Prices
from swarmfit.use.design.measured import Measured
from swarmfit.use.design.space.levers import place_of

Values = Mapping[str, Floats]  # by measure, with the recipes on the last axis
# Of several aims, the one that is served worst counts, and the rest this much, so that nothing is given away.
THE_REST = 0.02


class Measures:
    def __init__(self, measured: Measured, goal: Goal) -> None:
        self.measured, self.aims, self.requirements = measured, goal.aims, goal.requirements
        targets, inputs = measured.values, [lever.name for lever in measured.levers]
        goal.require_columns(inputs, targets)
        named = dict.fromkeys([*(aim.name for aim in self.aims), *goal.require])
        self.targets = [name for name in targets if name in named]
        lists: dict[str, Prices] = {name: {name: 1.0} for name in named if name in inputs and name not in targets}
        self._prices = {name: self._resolved(prices) for name, prices in (lists | goal.prices).items()}
        self.of_rows = dict(targets) | self.priced(measured.points)
        self.units = {name: float(np.nanstd(values)) or 1.0 for name, values in self.of_rows.items()}

    def priced(self, points: Floats) -> dict[str, Floats]:
        return {
            name: points @ rates + sum(by_level[points[:, place].astype(int)] for place, by_level in levels.items())
            for name, (rates, levels) in self._prices.items()
        }

    def losses(self, values: Values) -> Floats:
        """One for each aim, on the first axis, in the measured rows' standard deviations. Lower is better."""
        return np.array(np.broadcast_arrays(*(aim.loss(values[aim.name]) / self.units[aim.name] for aim in self.aims)))

    def overshoots(self, lows: Values, highs: Values) -> dict[str, Floats]:
        """How far each requirement is missed, in the same units. It is negative where there is room to spare."""
        return {
            name: np.maximum(wanted.ends[0] - lows[name], highs[name] - wanted.ends[1]) / self.units[name]
            for name, wanted in self.requirements.items()
        }

    def merits(self, values: Values, weights: Floats | float = 1.0) -> Floats:
        """Of results, measured or drawn. Higher is better, and any that meets the requirements beats all that do not.

        With no aim it is the room to spare. `weights` has one for each aim, on its first axis.
        """
        overshoots = np.broadcast_arrays(*self.overshoots(values, values).values())
        if not self.aims:
            return np.asarray(-np.max(overshoots, axis=0))
        of_rows, losses = self.losses(self.of_rows), self.losses(values)
        ideal = np.nanmin(of_rows, axis=1) - 1.0
        merits = -compromise((losses.T - ideal).T, weights) if len(self.aims) > 1 else ideal - losses[0]
        if not overshoots:
            return np.asarray(merits)
        floor = -np.nanmax(of_rows.T - ideal) * (1 + THE_REST) - 1.0
        missed = np.maximum(overshoots, 0.0).sum(axis=0)
        return np.asarray(np.where(missed == 0, np.maximum(merits, floor), floor - missed))

    def met(self, values: Values, count: int) -> Flags:
        each = [wanted.met(values[name]) for name, wanted in self.requirements.items()]
        return np.asarray(np.all([np.full(count, True), *each], axis=0))

    def _resolved(self, prices: Prices) -> tuple[Floats, dict[int, Floats]]:
        """A rate for each number, and for each category the prices of its levels."""
        levers = self.measured.levers
        rates, levels = np.zeros(len(levers)), {}
        for name, price in prices.items():
            lever = levers[place := place_of(levers, name)]
            if isinstance(price, dict) != lever.is_category:
                takes = "a price for each level, such as {'A': 2, 'B': 5}" if lever.is_category else "one price a unit"
                raise InputError(f"{name!r} is a {lever.kind}, so it takes {takes}.")
            if isinstance(price, dict):
                levels[place] = np.zeros(len(lever.levels))
                levels[place][[int(lever.number(level)) for level in price]] = list(price.values())
            else:
                rates[place] = price
        return rates, levels


def compromise(shortfalls: Floats, weights: Floats | float) -> Floats:
    """Several aims' distances from their best, on the first axis, as one loss. It reaches any point of a front."""
    return np.asarray(np.max(weights * shortfalls, axis=0) + THE_REST * np.mean(shortfalls, axis=0))
