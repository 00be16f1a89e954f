"""The product's swarm and search loop, set to look for recipes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.parallel.workers import Workers
from swarmfit.search.loop import Stall, search
from swarmfit.search.monitor import Monitor
from swarmfit.search.optimizing import create_optimizer
from swarmfit.use.design.space.levers import Ruler
from swarmfit.use.design.space.region import Region

POPULATION = 32
# The swarm may fly this far past a bound, so that it lands on the bound often: that is where best recipes lie.
OVERHANG = 0.08
SWARM = {"inertia_start": 0.7, "inertia_end": 0.4}
FEWEST_SEEDS = 24


@dataclass(frozen=True)
class _OfShares:
    region: Region
    fitness: Callable[[Floats], Floats]
    seconds: float = 1e-4

    def __call__(self, shares: Floats, /) -> float:
        return float(self.many(shares[None])[0])

    def many(self, shares: Floats, /) -> Floats:
        return self.fitness(self.region.at(shares))


def improve(region: Region, fitness: Callable[[Floats], Floats], starts: Floats, generations: int, seed: int) -> None:
    """Lower `fitness` from these recipes. It is for that function to keep what it is shown."""
    if not len(region.free) or len(starts) < 2:
        return
    ends = np.full(len(region.free), -OVERHANG), np.full(len(region.free), 1 + OVERHANG)
    swarm = create_optimizer("pso", *ends, region.shares(starts), generations * len(starts), seed, SWARM)
    search(_OfShares(region, fitness), swarm, Workers(), Monitor(), Stall(12, 1e-5))


def leaders(ruler: Ruler, points: Floats, fitness: Floats, count: int, apart: float) -> np.ndarray:
    """The places of the best recipes that lie so far apart, the best first."""
    left, chosen = np.argsort(fitness, kind="stable"), list[int]()
    while len(left) and len(chosen) < count:
        chosen.append(left[0])
        left = left[ruler.to_nearest(points[left], points[left[:1]]) > apart]
    return np.array(chosen, dtype=np.intp)


def scattered(region: Region, count: int, random: np.random.Generator, around: Floats | None = None) -> Floats:
    """Distinct allowed recipes, spread evenly; or half of them at, near and between the recipes `around`."""
    from scipy.stats import qmc  # slow to import

    shares = qmc.LatinHypercube(len(region.free), rng=random).random(count)
    if around is not None and len(around):
        a, b = region.shares(around)[random.integers(len(around), size=(2, count // 2))]
        reach = random.choice([0.0, 0.1, 0.3, 1.0], (len(a), 1))
        near = a + reach * (random.random((len(a), 1)) * (b - a) + random.normal(0, 0.15, a.shape))
        shares = np.vstack([near, shares[len(near) :] * (1 + 2 * OVERHANG) - OVERHANG])
    tried = region.at(shares)
    points = tried[region.breach(tried) == 0]
    if len(points) < min(FEWEST_SEEDS, count):  # steps and limits leave little, and only a solver finds it
        points = np.vstack([points, *(each for each in map(region.solved, tried[-FEWEST_SEEDS:]) if each is not None)])
    return np.unique(points, axis=0)
