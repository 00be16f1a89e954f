"""Fitting times, each beside its yardstick in the same run. Both sides may use both cores, and workers are warm."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import lab_protocol, rmse, show, sklearn_gp, splits, table, timed
from families import fingerprints
from stability import peers

from swarmfit import BSALSSVM, PSOGPR

FINGERPRINT_DRAWS = 6


def median_seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    return float(np.median([timed(work)[1] for _ in range(repeats)]))


def against_scikit_learn() -> list[dict[str, Any]]:
    (x, y, _, _), rows = next(splits(table("concrete").to_numpy(), 1)), []
    for preset, restarts in (("accurate", 4), ("fast", 0)):
        ours = median_seconds(partial(PSOGPR(preset).fit, x, y))
        theirs = median_seconds(partial(sklearn_gp(x.shape[1], restarts).fit, x, y), 1 if restarts else 3)
        rows.append({"Concrete": preset, "Seconds": ours, "scikit-learn": theirs, "Times faster": theirs / ours})
    return rows


def categories_against_numbers() -> list[dict[str, Any]]:
    """The numeric table is the same one, with each category as its code."""
    protocol, rows = lab_protocol(), []
    whole = protocol.table("arylation")
    for frame in (next(protocol.folds(whole))[0], whole):
        x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
        codes = x.apply(lambda column: column if column.dtype.kind in "fi" else pd.factorize(column)[0])
        for kind in (PSOGPR, BSALSSVM):
            ours, plain = (median_seconds(partial(kind().fit, each, y), 1 + 2 * (len(y) < 500)) for each in (x, codes))
            rows.append({"Arylation": f"{len(y)} rows, {kind.__name__}", "Seconds": ours, "As numbers": plain})
            rows[-1]["Times as long"] = ours / plain
    return rows


def many_flags() -> list[dict[str, Any]]:
    draws, rows = [fingerprints(np.random.default_rng(100 + seed)) for seed in range(FINGERPRINT_DRAWS)], []
    trees = [peers(draw)["trees"] for draw in draws]
    for kind in (PSOGPR, BSALSSVM):
        models, seconds = zip(*(timed(kind().fit, train.iloc[:, :-1], train.y) for train, _ in draws), strict=True)
        errors = [rmse(test.y, model.predict(test)) for model, (_, test) in zip(models, draws, strict=True)]
        ratios = np.divide(errors, trees)
        rows.append({"1,100 flags": kind.__name__, "Seconds": np.median(seconds), "Slowest": max(seconds)})
        rows[-1] |= {"RMSE over extra trees'": ratios.mean(), "Worst": ratios.max()}
    return rows


if __name__ == "__main__":
    for measure in (against_scikit_learn, categories_against_numbers, many_flags):
        show(measure())
