"""Whether errors still keep to what was promised, and if not, since when."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr

from swarmfit.analysis.series import autocorrelation
from swarmfit.arrays import Floats

FALSE_ALARMS = 0.04
FEWEST_ROWS = 5
# No model is exact. A bias of this many standard deviations, and a scatter this many times as large, are no drift.
SLIGHT_BIAS, SLIGHT_SCATTER = 0.15, 1.1
LARGEST_SCORE = 4.0


class Drift(NamedTuple):
    start: int
    kind: Literal["high", "low", "scatter"]  # where the measurements lie, against the predictions


def find_drift(scores: Floats, shared: float, runs: float, evidence: int) -> Drift | None:
    """`scores` are in time order, and standard normal if nothing has changed. But they are not independent.

    They have a `shared` part of their variance in common, each follows the last by at least `runs`, and their scale
    was itself judged from `evidence` rows. All the scores are tested, then the later half, and so on.
    """
    if len(scores) < FEWEST_ROWS:
        return None
    scores = np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)
    start = _likeliest_start(scores)
    about_levels = np.concatenate([part - part.mean() for part in np.split(scores, [start]) if len(part)])
    runs = float(np.clip(max(runs, autocorrelation(about_levels)), 0, 0.98))
    # So many rows are worth one independent row: for a mean, and for a mean of squares.
    worth, square_worth = (1 + runs) / (1 - runs), (1 + runs**2) / (1 - runs**2)
    freedom = max(evidence / square_worth, 4)

    sizes = len(scores) // 2 ** np.arange(int(np.log2(len(scores) / FEWEST_ROWS)) + 1)
    means, squares = (np.cumsum(each[::-1])[sizes - 1] / sizes for each in (scores, scores**2))
    doubt = np.minimum(worth / sizes + shared + worth / max(evidence, 1), 1.0) + SLIGHT_BIAS**2
    by_bias = 2 * stdtr(freedom, -np.abs(means) / np.sqrt(doubt))
    by_scatter = fdtrc(np.maximum(1 / (square_worth / sizes + shared**2), 1), freedom, squares / SLIGHT_SCATTER**2)
    if min(by_bias.min(), by_scatter.min()) > FALSE_ALARMS / (1 + len(sizes)):
        return None
    mean, since = scores[start:].mean(), scores[start:]
    return Drift(start, "scatter" if mean**2 < 0.5 * (np.mean(since**2) - 1) else "high" if mean > 0 else "low")


def _likeliest_start(scores: Floats) -> int:
    """Standard normal before it, and from it on with a mean and a larger variance of their own."""
    sizes = np.arange(len(scores), 0, -1)
    means, squares = (np.cumsum(each[::-1])[::-1] / sizes for each in (scores, scores**2))
    variances = np.maximum(squares - means**2, 1.0)
    gains = sizes * (squares - np.log(variances) - (squares - means**2) / variances)
    return int(np.argmax(gains[: len(scores) - FEWEST_ROWS // 2]))
