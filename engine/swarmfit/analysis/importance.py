"""How much each input matters to any model: the error that shuffling it adds on held-out rows."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from swarmfit.arrays import Floats

MOST_ROWS = 200
# Each input gets this many predictions, from several shuffles if the rows are few. Many inputs share the second figure.
PREDICTIONS, ALL_PREDICTIONS = 400, 6000
FEWEST_PREDICTIONS = 50
INPUTS_AT_ONCE = 25


def permutation_importance(
    predict: Callable[[Floats], Floats], x: Floats, y: Floats, owners: Sequence[str]
) -> dict[str, float]:
    """The rise in RMSE. The columns that come from one input are shuffled together."""
    names, random = list(dict.fromkeys(owners)), np.random.default_rng(0)
    predictions = int(np.clip(ALL_PREDICTIONS / len(names), FEWEST_PREDICTIONS, PREDICTIONS))
    rows = np.sort(random.permutation(len(y))[: min(MOST_ROWS, predictions)])
    shuffles = [random.permutation(rows) for _ in range(min(predictions // len(rows), 20))]
    own, other = np.tile(rows, len(shuffles)), np.concatenate(shuffles)

    before = np.sqrt(np.mean((predict(x[rows]) - y[rows]) ** 2))
    after: list[float] = []
    for start in range(0, len(names), INPUTS_AT_ONCE):
        shuffled = np.array([np.equal(owners, name) for name in names[start : start + INPUTS_AT_ONCE]])
        versions = np.where(shuffled, x[other, None], x[own, None])  # rows, by input shuffled, by columns
        predicted = predict(versions.reshape(-1, x.shape[1])).reshape(len(own), -1)
        after += np.sqrt(np.mean((predicted - y[own, None]) ** 2, axis=0)).tolist()
    return {
        name: 0.0 if math.isclose(error, before) else float(error - before)
        for name, error in zip(names, after, strict=True)
    }
