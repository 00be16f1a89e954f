"""How much each input matters to any model: the error that shuffling it adds on held-out rows."""

from collections.abc import Callable, Sequence

import numpy as np

from swarmfit.arrays import Floats

MOST_ROWS = 200
# Few rows are shuffled several times, up to this many predictions for each input.
PREDICTIONS = 400


def permutation_importance(
    predict: Callable[[Floats], Floats], x: Floats, y: Floats, owners: Sequence[str]
) -> dict[str, float]:
    """The rise in RMSE. The columns that come from one input are shuffled together."""
    random = np.random.default_rng(0)
    rows = np.sort(random.permutation(len(y))[:MOST_ROWS])
    shuffles = [random.permutation(rows) for _ in range(min(PREDICTIONS // len(rows), 20))]
    own, other = np.tile(rows, len(shuffles)), np.concatenate(shuffles)

    def rmse(inputs: Floats, actual: Floats) -> float:
        return float(np.sqrt(np.mean((predict(inputs) - actual) ** 2)))

    before = rmse(x[rows], y[rows])
    return {
        name: rmse(np.where(np.equal(owners, name), x[other], x[own]), y[own]) - before
        for name in dict.fromkeys(owners)
    }
