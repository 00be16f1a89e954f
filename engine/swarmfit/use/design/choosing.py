"""A batch from a pool. Each member is the one that adds most to those before it, and to the runs under way."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.use.design.levers import Ruler

# A run gains by how far it beats the best result. Good recipes are wanted too, so it also gains so many times how
# far it beats the last of the best few, unless it is a near copy of another run.
BEST_FEW, GOOD = 10, 1.5
# A model can be wrong in ways that it cannot see. So a run far from all others is worth this many standard deviations
# of the results, whatever is predicted: once the model expects no more, the batch looks elsewhere.
SURPRISE = 0.02
# In the distance between plainly different recipes.
NEAR, FAR = 0.15, 2.5
# Two results all but follow from one another when their correlation is closer to 1 than this.
UNSHARED = 0.1


def standards(merits: Floats) -> Floats:
    """The best merits so far, in falling order along the last axis, as many as `gains` reads."""
    padded = np.concatenate([merits, np.repeat(merits.min(axis=-1, keepdims=True), BEST_FEW, axis=-1)], axis=-1)
    return -np.sort(-padded, axis=-1)[..., :BEST_FEW]


def freshness(gaps: Floats, far: float) -> Floats:
    """From 0 at another run to 1 once it is `far` away."""
    return np.asarray(np.minimum(gaps / far, 1.0) ** 2)


def gains(merits: Floats, best: Floats, gaps: Floats, ruler: Ruler, distinct: Floats | float = 1.0) -> Floats:
    """Each recipe's expected gain, from draws of its merit and its distance to the nearest row or run."""
    new_best, good = (np.maximum(merits - best[:, [place]], 0.0).mean(axis=0) for place in (0, -1))
    good *= distinct * freshness(gaps, NEAR * ruler.apart)
    return np.asarray(new_best + GOOD * good + SURPRISE * freshness(gaps, FAR * ruler.apart))


def most_promising(
    merits: Floats, best: Floats, points: Floats, gaps: Floats, ruler: Ruler, spacing: float, started: int, count: int
) -> list[int]:
    """`merits` has joint draws, one a row. The first `started` points are under way, and `gaps` is to measured rows.

    A run within `spacing` of another, or one whose result would all but follow from it, is no second good recipe.
    """
    chosen, distinct = list[int](), np.ones(len(points))
    hopes = 1e-9 * np.quantile(merits, 0.9, axis=0)  # they decide once no draw gains anything
    standard = (merits - merits.mean(axis=0)) / (merits.std(axis=0) + 1e-9)
    for turn in range(started + count):
        scores = gains(merits, best, gaps, ruler, distinct) + hopes if turn >= started else np.zeros(len(points))
        scores[chosen] = -np.inf
        chosen.append(place := int(scores.argmax()))
        best = standards(np.column_stack([best, merits[:, place]]))
        to_run, unshared = ruler.to_nearest(points, points[[place]]), 1 - standard[:, place] @ standard / len(merits)
        gaps = np.minimum(gaps, to_run)
        distinct = np.min([distinct, freshness(to_run, spacing), freshness(unshared, UNSHARED)], axis=0)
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
