"""Straight-line patterns that the measured rows keep to: a mixture's constant sum, and inputs that go together."""

from collections.abc import Sequence

import numpy as np

from swarmfit.arrays import Floats, Indices, thinned
from swarmfit.use.design.goal import Limit
from swarmfit.use.design.space.levers import Lever

MOST_ROWS = 5000
FEWEST_ROWS = 5
# Nineteen sums in twenty lie this close to the total, as a share of it and of the scatter that free parts would give.
OF_THE_TOTAL, OF_THE_SCATTER = 0.01, 0.06
# A direction is thin when the rows vary along it by less than this share of what chance would leave.
THIN = 0.25
# Room beyond the rows along a thin direction, in standard deviations of the inputs, so that rounded recipes fit.
ROOM = 0.01


def mixtures(levers: Sequence[Lever], points: Floats) -> list[Limit]:
    """Each part of a constant sum is the total less the others, so its regression on them has slopes of -1."""
    columns, x = _varying(levers, points)
    found: list[Limit] = []
    if len(x) < FEWEST_ROWS or len(columns) < 2:
        return found
    spread = x.std(axis=0)
    precision = np.linalg.inv(np.corrcoef(x.T) + 1e-6 * np.eye(len(columns))) / np.outer(spread, spread)
    partners = np.abs(precision / precision.diagonal()[:, None] - 1) < 0.3
    for parts in [*sorted(partners, key=np.count_nonzero), np.full(len(columns), True)]:
        names = [levers[column].name for column in columns[parts]]
        if len(names) < 2 or any(set(names) & set(limit.weights) for limit in found) or x[:, parts].min() < 0:
            continue
        middle = float(np.median(sums := x[:, parts].sum(axis=1)))
        scatter = np.quantile(np.abs(sums - middle), 0.95)
        if scatter <= min(OF_THE_TOTAL * middle, OF_THE_SCATTER * float(np.linalg.norm(spread[parts]))):
            roundings = (float(f"{middle:.{digits}g}") for digits in range(1, 13))
            total = next(each for each in roundings if abs(each - middle) <= scatter + 1e-9 * middle)
            found.append(Limit(weights=dict.fromkeys(names, 1.0), low=total, high=total))
    return found


def slabs(levers: Sequence[Lever], points: Floats, sums: Sequence[Limit]) -> list[Limit]:
    """The rows' extent along each thin direction. A nearby row is no support across one: the model never saw a step."""
    implied = {next(iter(limit.weights)) for limit in sums}
    columns, x = _varying(levers, points, without=implied)
    if len(columns) < 2 or len(x) <= len(columns):
        return []
    variances, directions = np.linalg.eigh(np.corrcoef(x.T))
    # The Marchenko-Pastur edge: the least variance that unrelated inputs show in so few rows.
    thin = directions.T[variances < THIN * (1 - np.sqrt(len(columns) / len(x))) ** 4] / x.std(axis=0)
    names = [levers[column].name for column in columns]
    return [
        Limit(weights=dict(zip(names, weights, strict=True)), low=along.min() - ROOM, high=along.max() + ROOM)
        for weights, along in zip(thin, thin @ x.T, strict=True)
    ]


def _varying(levers: Sequence[Lever], points: Floats, without: set[str] | None = None) -> tuple[Indices, Floats]:
    """The columns of numbers that vary, and their distinct rows."""
    numbers = np.flatnonzero([lever.kind == "number" and lever.name not in (without or ()) for lever in levers])
    x = np.unique(points[thinned(len(points), MOST_ROWS)][:, numbers], axis=0)
    varies = np.ptp(x, axis=0) > 0 if len(x) else np.full(len(numbers), False)
    return numbers[varies], x[:, varies]
