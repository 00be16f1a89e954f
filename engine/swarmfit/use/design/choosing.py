"""A batch from a pool. Each member is the one that adds most to those before it, and to the runs under way."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats
from swarmfit.use.design.levers import Ruler

# A run gains by how far it beats the best result, and also the results in these places: good recipes are wanted too.
PLACES = {1: 1.0, 5: 0.5}
NEAR = 0.5


def standards(merits: Floats) -> Floats:
    """The best merits so far, in falling order along the last axis, as many as `gains` reads."""
    padded = np.concatenate([merits, np.repeat(merits.min(axis=-1, keepdims=True), max(PLACES), axis=-1)], axis=-1)
    return -np.sort(-padded, axis=-1)[..., : max(PLACES)]


def freshness(gaps: Floats, ruler: Ruler) -> Floats:
    """From 0 to 1, by the distance to the nearest run. A near copy of one is no second good recipe."""
    return np.asarray(np.minimum(gaps / (NEAR * ruler.apart), 1.0) ** 2)


def gains(merits: Floats, best: Floats, fresh: Floats) -> Floats:
    """Each recipe's expected gain, from draws of its merit."""
    beyond = {place: np.maximum(merits - best[:, [place - 1]], 0.0).mean(axis=0) for place in PLACES}
    return np.asarray(sum(weight * beyond[place] * (fresh if place > 1 else 1) for place, weight in PLACES.items()))


def most_promising(
    merits: Floats, best: Floats, points: Floats, gaps: Floats, ruler: Ruler, started: int, count: int
) -> list[int]:
    """`merits` has joint draws, one a row. The first `started` points are under way, and `gaps` is to measured rows."""
    chosen: list[int] = []
    hopes = np.quantile(merits, 0.9, axis=0)
    hopes = 1e-9 * (1 + hopes - hopes.min())  # they decide once no draw gains anything
    for turn in range(started + count):
        fresh = freshness(gaps, ruler)
        scores = gains(merits, best, fresh) + hopes * fresh if turn >= started else np.zeros(len(points))
        scores[chosen] = -np.inf
        chosen.append(place := int(scores.argmax()))
        best = standards(np.column_stack([best, merits[:, place]]))
        gaps = np.minimum(gaps, ruler.to_nearest(points, points[[place]]))
    return chosen[started:]


def most_telling(covariances: Sequence[Floats], noises: Sequence[Floats], started: int, count: int) -> list[int]:
    """Those that remove most of the models' variance, summed over the pool (Cohn, 1996). It needs no results."""
    chosen: list[int] = []
    left = [each.copy() for each in covariances]
    totals = [max(float(each.trace()), 1e-300) for each in left]
    for turn in range(started + count):
        scores = np.zeros(len(left[0]))
        for own, noise, total in zip(left, noises, totals, strict=True) if turn >= started else ():
            scores += np.einsum("ij,ij->j", own[started:], own[started:]) / (np.abs(own.diagonal()) + noise) / total
        scores[chosen] = -np.inf
        chosen.append(place := int(scores.argmax()))
        for own, noise in zip(left, noises, strict=True):
            own -= np.outer(own[place], own[place] / (abs(own[place, place]) + noise[place]))
    return chosen[started:]


def most_spread(points: Floats, taken: Floats, ruler: Ruler, count: int) -> list[int]:
    """Far from one another and from those `taken`, in every input by itself too (Joseph, Gul and Ba, 2015).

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
