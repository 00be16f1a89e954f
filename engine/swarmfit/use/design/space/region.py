"""The recipes that a goal allows: a box, a grid in it, and linear limits. Any point can be moved onto them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.use.design.goal import Limit
from swarmfit.use.design.space.levers import Lever, Ruler, place_of

# A sum may be out by this share of its terms, which is the rounding of floating point.
SLACK = 1e-13
PROJECTIONS = 12
NUDGES = 6
SOLVER_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Region:
    levers: tuple[Lever, ...]
    low: Floats
    high: Floats
    steps: Floats  # of the grid; 0 for an input that cannot move
    strict: Flags  # any other step only keeps the digits few, and gives way to a limit that needs more
    choices: dict[int, Indices]  # the levels that each category may take
    limits: tuple[Limit, ...] = ()

    @cached_property
    def free(self) -> Indices:
        return np.flatnonzero(self.high > self.low)

    @cached_property
    def ruler(self) -> Ruler:
        """By the measured range where it is wider, so that narrow bounds do not make neighbours look far apart."""
        measured = np.array([lever.high - lever.low for lever in self.levers])
        return Ruler(self.levers, np.where(self.high > self.low, np.maximum(self.high - self.low, measured / 2), 0.0))

    def at(self, shares: Floats) -> Floats:
        """The allowed recipes nearest to these shares of each free input's range, where they can be found."""
        points = self._on_grid(shares)
        return self._off_grid(points) if self._needs_digits else points

    def _on_grid(self, shares: Floats) -> Floats:
        shares, points = np.clip(shares, 0.0, 1.0), np.tile(self.low, (len(shares), 1))
        # Half a step beyond each end, so that the ends are as likely as any other value.
        spans, steps = (self.high - self.low + self.steps)[self.free], self.steps[self.free]
        points[:, self.free] += shares * spans - steps / 2
        for place, column in enumerate(self.free):
            if (levels := self.choices.get(int(column))) is not None:
                points[:, column] = levels[np.minimum(shares[:, place] * len(levels), len(levels) - 1).astype(int)]
        points = np.clip(points, self.low, self.high)
        if not self.limits:
            return snapped(points, self.steps, self.low, self.high)
        points = snapped(self._projected(points, self.steps > 0), self.steps, self.low, self.high)
        return self._nudged(points, self.steps)

    def _off_grid(self, points: Floats) -> Floats:
        """By one input for each limit if that will do, so that the rest stay round."""
        return self._projected(self._nudged(points, self.steps * self.strict), (self.steps > 0) & ~self.strict)

    @cached_property
    def _needs_digits(self) -> bool:
        """As for a volume that must come out exactly, which round amounts seldom do."""
        tries = self._on_grid(np.random.default_rng(0).random((40, len(self.free))))
        return bool(np.mean(self.breach(tries) > 0) > 0.5)

    def shares(self, points: Floats) -> Floats:
        """The inverse of `at`."""
        shares = (points - self.low + self.steps / 2) / np.maximum(self.high - self.low + self.steps, 1e-300)
        for column, levels in self.choices.items():
            shares[:, column] = (np.searchsorted(levels, points[:, column]) + 0.5) / len(levels)
        return np.clip(shares[:, self.free], 0.0, 1.0)

    def breach(self, points: Floats) -> Floats:
        """How far each recipe is from keeping the linear limits; 0 where it does."""
        return np.asarray(np.abs(self._excess(points)) @ (1 / self._sizes))

    def admits(self, points: Floats) -> Flags:
        """For recipes from elsewhere, which need not lie on the grid of an input that has no steps."""
        room = 1e-11 * np.abs(points)
        on_grid = np.abs(snapped(points, self.steps, -np.inf, np.inf) - points) <= room
        within = (points >= self.low - room) & (points <= self.high + room) & (on_grid | ~self.strict)
        for column, levels in self.choices.items():
            within[:, column] = np.isin(points[:, column], levels)
        return np.asarray(within.all(axis=1) & (self.breach(points) == 0))

    def solved(self, point: Floats) -> Floats | None:
        """An allowed recipe near this one, by mixed-integer programming; None if there is none."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        weights, floor, ceiling = self._sums
        count, unit = len(point), np.where(self.strict & (self.steps > 0), self.steps, 1.0)
        whole, one = self.strict & (self.steps > 0), np.diag(unit)
        # The unknowns are each input in its steps, then how far each lies from the point.
        rows = np.block([[weights * unit, np.zeros_like(weights)], [one, np.eye(count)], [-one, np.eye(count)]])
        low, high = (np.where(whole, np.round(end / unit), end) for end in (self.low, self.high))
        found = milp(
            np.r_[np.zeros(count), 1 / np.where(self.high > self.low, self.high - self.low, 1.0)],
            constraints=LinearConstraint(rows, np.r_[floor, point, -point], np.r_[ceiling, np.full(2 * count, np.inf)]),
            integrality=np.r_[whole, np.zeros(count)].astype(int),
            bounds=Bounds(np.r_[low, np.zeros(count)], np.r_[high, np.full(count, np.inf)]),
            options={"time_limit": SOLVER_SECONDS, "mip_rel_gap": 0.2},
        )
        if found.x is None:
            return None
        exact = snapped(found.x[None, :count] * unit, self.steps * whole, self.low, self.high)
        exact = self._off_grid(exact)
        return None if self.breach(exact)[0] else exact[0]

    @cached_property
    def _sums(self) -> tuple[Floats, Floats, Floats]:
        return sums_of(self.levers, self.limits)

    @cached_property
    def _spans(self) -> Floats:
        return np.where(np.isfinite(self.high - self.low), self.high - self.low, 1.0)

    @cached_property
    def _sizes(self) -> Floats:
        """How much each sum can move."""
        sizes = np.linalg.norm(self._sums[0] * self._spans, axis=1)
        return np.where(sizes > 0, sizes, 1.0)

    def _excess(self, points: Floats) -> Floats:
        weights, floor, ceiling = self._sums
        sums = points @ weights.T
        excess = sums - np.clip(sums, floor, ceiling)
        return np.where(np.abs(excess) > SLACK * (np.abs(points) @ np.abs(weights.T)), excess, 0.0)

    def _projected(self, points: Floats, movable: Flags) -> Floats:
        """Each round meets every limit broken so far by the least move, and pins the inputs that leave the box."""
        points, sizes = points.copy(), self._sizes
        weights = self._sums[0] * self._spans / sizes[:, None]
        loose, binding = np.tile(movable, (len(points), 1)), np.full((len(points), len(weights)), False)
        for turn in range(PROJECTIONS):
            excess = self._excess(points) / sizes
            if not len(rows := np.flatnonzero(excess.any(axis=1))):
                break
            if turn == PROJECTIONS // 2:  # some of what was pinned may have to move after all
                loose[rows], binding[rows] = movable, False
            binding[rows] |= (excess[rows] != 0) | (self._sums[1] == self._sums[2])
            active = weights * binding[rows, :, None] * loose[rows, None, :]
            pulls = np.linalg.solve(active @ active.mT + 1e-12 * np.eye(len(weights)), excess[rows, :, None])
            moved = points[rows] - (active.mT @ pulls)[..., 0] * self._spans
            points[rows] = np.clip(moved, self.low, self.high)
            loose[rows] &= points[rows] == moved
        return points

    def _nudged(self, points: Floats, grid: Floats) -> Floats:
        """Rounding may break a limit. Each round moves the one input, along the grid, that mends the most."""
        weights, floor, ceiling = self._sums
        for _ in range(NUDGES):
            excess = self._excess(points)
            if not len(rows := np.flatnonzero(excess.any(axis=1))):
                break
            worst, here = np.argmax(np.abs(excess[rows]) / self._sizes, axis=1), points[rows]
            a_step = weights[worst] * self.steps
            needed = np.divide(-excess[rows, worst, None], a_step, out=np.zeros(here.shape), where=a_step != 0)
            # Each input's two nearest moves, and what every sum would then be.
            moves = np.where(grid > 0, [np.floor(needed), np.ceil(needed)], needed)
            tried = snapped(here + moves * self.steps, grid, self.low, self.high)
            sums = (here @ weights.T)[:, None] + (tried - here)[..., None] * weights.T
            left = np.abs(sums - np.clip(sums, floor, ceiling)) @ (1 / self._sizes)
            # Other things equal, an ingredient that is absent stays so, and the smallest move is made.
            left += 1e-9 * (here == self.low) + 1e-10 * np.abs(tried - here) / np.maximum(self._spans, 1e-300)
            side, column = np.divmod(np.hstack(list(left)).argmin(axis=1), len(self.levers))
            points[rows, column] = tried[side, np.arange(len(rows)), column]
        return points


def snapped(values: Floats, steps: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """To whole steps, written as they would be typed: 0.3, and not 3 x 0.1."""
    unit = np.where(steps > 0, steps, 1.0)
    digits = 10.0 ** np.clip(9 - np.floor(np.log10(unit)), 0, 22)
    on_grid = np.round(np.round(values / unit) * unit * digits) / digits
    return np.clip(np.where(steps > 0, on_grid, values), low, high)


def sums_of(levers: Sequence[Lever], limits: Sequence[Limit]) -> tuple[Floats, Floats, Floats]:
    """One row of weights a limit, then the lowest sums and the highest."""
    weights, (floor, ceiling) = np.zeros((len(limits), len(levers))), np.empty((2, len(limits)))
    for row, limit in enumerate(limits):
        weights[row, [place_of(levers, name) for name in limit.weights]] = list(limit.weights.values())
        floor[row] = -np.inf if limit.low is None else limit.low
        ceiling[row] = np.inf if limit.high is None else limit.high
    return weights, floor, ceiling
