"""The search for the best recipes: a few distinct ones for one aim, or a front for several."""

from collections.abc import Callable
from functools import partial

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.use.design.judging import UNSURE, Judge, Verdicts
from swarmfit.use.design.measures import compromise
from swarmfit.use.design.searching import POPULATION, improve, leaders, scattered

SEEDS = 1000
# Generations for the best recipe, and for each other one. Beyond so many searches, what was seen has to do.
FIRST, FURTHER = 45, 16
MOST_ALTERNATIVES, MOST_ON_A_FRONT = 4, 9
# One rank is worse than any loss or fault within the next.
RANK = 100.0

Loss = Callable[[Verdicts], Floats]


class Finder:
    """It keeps every verdict, so that each search starts from the best of all before it."""

    def __init__(self, judge: Judge, seed: int) -> None:
        self.judge, self.region, self.seed = judge, judge.region, seed
        random = np.random.default_rng(seed)
        self._seen = [judge(scattered(self.region, SEEDS, random, judge.measures.measured.points))]

    @property
    def seen(self) -> Verdicts:
        if len(self._seen) > 1:
            self._seen = [Verdicts(*map(np.concatenate, zip(*self._seen, strict=True)))]
        return self._seen[0]

    def best(self, count: int) -> Verdicts:
        """The best first. They are of the best rank that was reached, which need not be a sound one."""
        aims = self.seen.losses.shape[1]
        for aim in range(aims):
            self._search(partial(_of_aim, aim), FIRST if aims == 1 else 2 * FURTHER)
            self._try_other_levels(partial(_of_aim, aim))
        if aims > 1 and not self.seen.ranks.min():
            return self._front(count)
        loss, apart = partial(_of_aim, 0), self.region.ruler.apart
        for found in range(1, min(count, MOST_ALTERNATIVES + 1) if not self.seen.ranks.min() else 0):
            self._search(loss, FURTHER, avoiding=self._distinct(loss, found, apart).points)
        # Where little is allowed, recipes that lie closer together are better than too few.
        while len((chosen := self._distinct(loss, count, apart)).points) < count and apart > 1e-3:
            apart /= 2
        return chosen

    def _distinct(self, loss: Loss, count: int, apart: float) -> Verdicts:
        top = self.seen.take(self.seen.ranks == self.seen.ranks.min())
        return top.take(leaders(self.region.ruler, top.points, _fitness(top, loss), count, apart))

    def _search(self, loss: Loss, generations: int, avoiding: Floats | None = None) -> None:
        ruler = self.region.ruler

        def fitness(verdicts: Verdicts) -> Floats:
            if avoiding is None:
                return _fitness(verdicts, loss)
            crowding = 1 - ruler.to_nearest(verdicts.points, avoiding) / ruler.apart
            return np.where(
                (crowding >= 0) & (verdicts.ranks <= UNSURE), RANK * 1.5 + crowding, _fitness(verdicts, loss)
            )

        def judged(points: Floats) -> Floats:
            self._seen.append(self.judge(points))
            return fitness(self._seen[-1])

        self.seed += 1
        starts = leaders(ruler, self.seen.points, fitness(self.seen), POPULATION, ruler.apart / 2)
        improve(self.region, judged, self.seen.points[starts], generations, self.seed)

    def _try_other_levels(self, loss: Loss) -> None:
        """Levels have no order for a swarm to follow. So each is tried in the best recipes, and the swarm goes on."""
        changes = [(column, level) for column, levels in self.region.choices.items() for level in levels]
        if len(changes) == len(self.region.choices):
            return
        best = self._distinct(loss, 8, self.region.ruler.apart).points
        tries = np.tile(best, (len(changes), 1, 1))
        for own, (column, level) in zip(tries, changes, strict=True):
            own[:, column] = level
        self._seen.append(self.judge(np.unique(np.vstack(list(tries)), axis=0)))
        self._search(loss, FURTHER)

    def _front(self, count: int) -> Verdicts:
        """The even compromise first, and the rest in the order of the first aim."""
        for weights in _spread_weights(self.seen.losses.shape[1], min(count, MOST_ON_A_FRONT + 2)):
            if weights.max() < 1:  # each aim by itself has had its search
                self._search(self._weighted(weights), FURTHER)
        sound = self.seen.take(self.seen.ranks == 0)
        every = _spread_weights(sound.losses.shape[1], count), _spread_weights(sound.losses.shape[1], 4 * count)
        places = [int(self._weighted(weights)(sound).argmin()) for weights in np.vstack(every)]
        first, *rest = list(dict.fromkeys(places))[:count]
        return sound.take(np.array([first, *sorted(rest, key=lambda place: sound.losses[place, 0])]))

    def _weighted(self, weights: Floats) -> Loss:
        """Each aim is measured from its best to its worst among the recipes that are best at one."""
        sound = self.seen.losses[self.seen.ranks == 0]
        corners = sound[np.argmin(sound + 1e-3 * sound.sum(axis=1, keepdims=True), axis=0)]
        best, spans = sound.min(axis=0), np.maximum(np.ptp(corners, axis=0), 1e-3)
        return lambda verdicts: compromise(((verdicts.losses - best) / spans).T, weights[:, None])


def _of_aim(aim: int, verdicts: Verdicts) -> Floats:
    return verdicts.losses[:, aim]


def _fitness(verdicts: Verdicts, loss: Loss) -> Floats:
    """Any recipe of a better rank beats all of a worse one."""
    return np.asarray(RANK * verdicts.ranks + np.arcsinh(np.where(verdicts.ranks, verdicts.faults, loss(verdicts))))


def _spread_weights(aims: int, count: int) -> Floats:
    """Even weights, then each aim alone, then always those furthest from all before."""
    some = np.random.default_rng(0).dirichlet(np.ones(aims), 50 * count)
    chosen = [np.full(aims, 1 / aims), *np.eye(aims)]
    gaps = np.min([np.abs(some - weights).sum(axis=1) for weights in chosen], axis=0)
    while len(chosen) < count:
        chosen.append(some[gaps.argmax()])
        gaps = np.minimum(gaps, np.abs(some - chosen[-1]).sum(axis=1))
    return np.array(chosen[:count])
