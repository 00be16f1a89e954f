"""What wanders in time: a level, a slope, short swings and the seasons.

Each part is given by its variogram g(d): half the expected square of its change over d ticks.

    level    d / 2                                          a random walk
    slope    m^2 (d / m - 1 + exp(-d / m))                  the sum of a slope that is forgotten in m ticks
    swing    1 - exp(-d / m)                                an autoregression of order one
    season   1 - exp(-d / (m p)) sum of w_k cos(2 pi k d / p)   a pattern of period p, forgotten in m periods

The weights w_k fall as k^-smoothness. Measured from any origin, the covariance is g(a) + g(b) - g(a - b).
A form's bias takes up the value at the origin, so the origin changes no prediction.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from swarmfit.arrays import Floats

Size = Literal["level", "slope", "swing", "season", "long_season"]
Role = Literal[Size, "slope_memory", "swing_memory", "season_memory", "season_smoothness"]
Values = Mapping[Role, float]

SEASONS: tuple[Size, ...] = ("season", "long_season")
SHAPES: dict[Size, tuple[Role, ...]] = {
    "level": (),
    "slope": ("slope_memory",),
    "swing": ("swing_memory",),
    **dict.fromkeys(SEASONS, ("season_memory", "season_smoothness")),
}
# Times are rounded to this share of a tick. That evens out the months, and lets a short table stand for the variogram.
GRAIN = 0.25
MOST_HARMONICS = 24
STEP = 1e-5


@dataclass(frozen=True)
class Wander:
    origin: float
    tick: float  # the usual step between rows, in the scaled time
    parts: tuple[Size, ...]
    periods: tuple[float, ...] = ()  # in ticks, one for each season among the parts

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return tuple(dict.fromkeys(role for part in self.parts for role in (part, *SHAPES[part])))

    def variogram(self, values: Values, ticks: Floats) -> Floats:
        return np.asarray(sum(values[part] * self._part(part, values, ticks) for part in self.parts))

    def covariance(self, values: Values, a: Floats, b: Floats) -> Floats:
        return self._pairs(a, b)(partial(self.variogram, values))

    def variance(self, values: Values, time: Floats) -> Floats:
        return 2 * self.variogram(values, GRAIN * np.abs(self._grains(time)))

    def changes(self, values: Values, time: Floats) -> Iterator[tuple[Role, Floats]]:
        """The derivative of the covariance by the natural log of each parameter."""

        def change(role: Role, ticks: Floats) -> Floats:
            parts = [part for part in self.parts if role in (part, *SHAPES[part])]
            if role in self.parts:
                return values[role] * self._part(parts[0], values, ticks)
            above, below = ({**values, role: values[role] * np.exp(side * STEP)} for side in (1, -1))
            rises = (values[part] * (self._part(part, above, ticks) - self._part(part, below, ticks)) for part in parts)
            return np.asarray(np.asarray(sum(rises)) / (2 * STEP))

        between = self._pairs(time, time)
        return ((role, between(partial(change, role))) for role in self.roles)

    def _grains(self, time: Floats) -> Floats:
        return np.asarray(np.rint((time - self.origin) / (GRAIN * self.tick)))

    def _pairs(self, a: Floats, b: Floats) -> Callable[[Callable[[Floats], Floats]], Floats]:
        """What turns a variogram into its covariance between these times, in Fortran order."""
        a, b = self._grains(a), self._grains(b)
        apart = np.abs(b[:, None] - a)
        is_dense = 4 * (longest := apart.max(initial=0)) < apart.size
        distances, places = (np.arange(longest + 1), apart.astype(np.intp)) if is_dense else (apart.ravel(), None)

        def covariance(variogram: Callable[[Floats], Floats]) -> Floats:
            of_a, of_b, table = np.split(
                variogram(GRAIN * np.concatenate([np.abs(a), np.abs(b), distances])), [len(a), len(a) + len(b)]
            )
            matrix = -table.reshape(apart.shape) if places is None else (-table).take(places)
            matrix += of_a
            matrix += of_b[:, None]
            return np.asarray(matrix.T)

        return covariance

    def _part(self, part: Size, values: Values, ticks: Floats) -> Floats:
        if part == "level":
            return ticks / 2
        if part == "slope":
            memory = values["slope_memory"]
            return np.asarray(memory**2 * (ticks / memory + np.expm1(-ticks / memory)))
        if part == "swing":
            return np.asarray(-np.expm1(-ticks / values["swing_memory"]))
        period = self.periods[SEASONS.index(part)]
        harmonics = np.arange(1.0, np.clip(period // 2, 1, MOST_HARMONICS) + 1)
        weights = harmonics ** -values["season_smoothness"]
        # The k-th Chebyshev polynomial of cos(t) is cos(k t).
        pattern = np.polynomial.chebyshev.chebval(np.cos(2 * np.pi * ticks / period), np.r_[0, weights / weights.sum()])
        return np.asarray(1 - np.exp(-ticks / (period * values["season_memory"])) * pattern)
