"""A batch from a pool. Each member is the one that adds most to those before it, and to the runs under way."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Floats, thinned
from swarmfit.use.design.space.levers import Ruler

# A run gains by how far it beats the best result. Where good candidates are scarce, each is a find, so it also gains
# so many times how far it beats the last of the best few.
BEST_FEW, GOOD = 10, 1.5
# A model can be wrong in ways that it cannot see. So a run far from all others is worth this many standard deviations
# of the results: once the model expects no more, the batch looks elsewhere. It is halved for a run that would have to
# be this many of its own standard deviations better than predicted.
SURPRISE, HOPELESS = 0.02, 5.0
# In the distance between plainly different recipes: a near copy, the gaps of a coarse list, a free batch's spacing,
# and unexplored ground.
NEAR, COARSE, SPACED, FAR = 0.15, 0.25, 0.5, 2.5
SAMPLE = 200


def standards(merits: Floats) -> Floats:
    """The best few merits so far, in falling order along the last axis."""
    padded = np.concatenate([merits, np.repeat(merits.min(axis=-1, keepdims=True), BEST_FEW, axis=-1)], axis=-1)
    return -np.sort(-padded, axis=-1)[..., :BEST_FEW]


def freshness(gaps: Floats, far: float) -> Floats:
    """From 0 at another run to 1 once it is `far` away."""
    return np.asarray(np.minimum(gaps / far, 1.0) ** 2)


class Chooser(NamedTuple):
    ruler: Ruler
    # 1 for a list of distinct candidates. It is 0 for a region, or a list as fine as one: there, a good recipe's
    # neighbours are good too, and no news.
    scarcity: float = 0.0

    @classmethod
    def among(cls, candidates: Floats, ruler: Ruler) -> "Chooser":
        gaps = ruler.between(candidates[thinned(len(candidates), SAMPLE)], candidates[:100_000])
        usual = np.mean(np.min(gaps, axis=1, initial=ruler.apart, where=gaps > 0))
        return cls(ruler, float(freshness(usual, COARSE * ruler.apart)))

    def gains(self, merits: Floats, best: Floats, gaps: Floats) -> Floats:
        """Each recipe's expected gain, from draws of its merit and its distance to the nearest row or run."""
        new_best, good = (np.maximum(merits - best[:, [place]], 0.0).mean(axis=0) for place in (0, -1))
        good *= GOOD * self.scarcity * freshness(gaps, NEAR * self.ruler.apart)
        behind = np.maximum(np.mean(best[:, :1] - merits, axis=0), 0.0) / (merits.std(axis=0) + 1e-9)
        surprise = SURPRISE * freshness(gaps, FAR * self.ruler.apart) / (1 + (behind / HOPELESS) ** 2)
        return np.asarray(new_best + good + surprise)

    def batch(self, merits: Floats, best: Floats, points: Floats, gaps: Floats, started: int, count: int) -> list[int]:
        """`merits` has joint draws, one a row. The first `started` points are under way; `gaps` is to measured rows."""
        chosen, to_runs = list[int](), np.full(len(points), np.inf)
        # Or noise alone would make a repeat of one run look like another chance.
        spacing = self.ruler.apart * (SPACED + (NEAR - SPACED) * self.scarcity)
        hopes = 1e-9 * np.quantile(merits, 0.9, axis=0)  # they decide once no draw gains anything
        for turn in range(started + count):
            scores = np.zeros(len(points))
            if turn >= started:
                scores = hopes + self.gains(merits, best, np.minimum(gaps, to_runs)) * freshness(to_runs, spacing)
            scores[chosen] = -np.inf
            chosen.append(place := int(scores.argmax()))
            best = standards(np.column_stack([best, merits[:, place]]))
            to_runs = np.minimum(to_runs, self.ruler.to_nearest(points, points[[place]]))
        return chosen[started:]


def most_telling(
    covariances: Sequence[Floats], noises: Sequence[Floats], fresh: Floats, started: int, count: int
) -> list[int]:
    """Those that remove most of the models' variance, summed over the pool.

    A smooth model would learn as much from close neighbours, so each pair's `fresh` discounts that.
    """
    chosen: list[int] = []
    left = [each.copy() for each in covariances]
    totals = [max(float(each.trace()), 1e-300) for each in left]
    for turn in range(started + count):
        scores = np.zeros(len(left[0]))
        for own, noise, total in zip(left, noises, totals, strict=True) if turn >= started else ():
            scores += np.einsum("ij,ij->j", own[started:], own[started:]) / (np.abs(own.diagonal()) + noise) / total
        scores *= fresh[chosen].min(axis=0, initial=1.0)
        scores[chosen] = -np.inf
        chosen.append(place := int(scores.argmax()))
        for own, noise in zip(left, noises, strict=True):
            own -= np.outer(own[place], own[place] / (abs(own[place, place]) + noise[place]))
    return chosen[started:]


def most_spread(points: Floats, taken: Floats, ruler: Ruler, count: int) -> list[int]:
    """Far from one another and from those `taken`, in every input by itself too.

    That is the maximum projection criterion, built up one point at a time and then improved by exchanges.
    """
    crowding = sum((ruler.crowding(points, other) for other in taken), np.zeros(len(points)))
    chosen, from_each = list[int](), list[Floats]()
    for turn in range(count * (1 if count > 100 else 4)):
        if turn >= count:
            chosen.pop(0), from_each.pop(0)
        scores = crowding + np.sum(from_each, axis=0)
        scores[chosen] = np.inf
        chosen.append(place := int(scores.argmin()))
        from_each.append(ruler.crowding(points, points[place]))
    return chosen
