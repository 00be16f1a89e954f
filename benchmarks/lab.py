"""Accuracy on laboratory tables: the RMSE over that of the best of CatBoost, extra trees and ridge.

Usage: lab.py [--seeds N] [--tables A,B] [--models gpr,lssvm] [--preset P]
The tables, their folds and the peers' errors come from the `lab` folder beside the data.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import lab_protocol, show
from joblib import Parallel, delayed

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered

MODELS = {"gpr": PSOGPR, "lssvm": BSALSSVM}


def scored(make: Callable[..., Any], name: str, seed: int) -> dict[str, Any]:
    """The errors are pooled over the folds."""
    protocol, misses, held, started = lab_protocol(), [], [], time.process_time()
    warnings.simplefilter("ignore")  # of categories that only test rows have
    for train, test in protocol.folds(protocol.table(name)):
        model = make(random_state=seed, n_jobs=1).fit(train.iloc[:, :-1], train.iloc[:, -1])
        predicted, actual = model.predict_distribution(test.iloc[:, :-1]), test.iloc[:, -1].to_numpy()
        misses += list(actual - predicted.mean)
        held += list(covered(actual, predicted.interval(0.95)))
    ratio = np.sqrt(np.mean(np.square(misses))) / protocol.FACTS[name]["best_peer_rmse"]
    seconds = (time.process_time() - started) / 3
    return {"table": name, "seed": seed, "ratio": ratio, "held": np.mean(held), "rows": len(held), "seconds": seconds}


def scores(make: Callable[..., Any], names: list[str], seeds: int) -> pd.DataFrame:
    return pd.DataFrame(Parallel(-1)(delayed(scored)(make, name, seed) for seed in range(seeds) for name in names))


def summary(runs: pd.DataFrame) -> dict[str, float]:
    return {
        "Ratio": float(np.exp(np.log(runs.ratio).mean())),
        "Worst": runs.ratio.max(),
        "Coverage": 100 * np.average(runs.held, weights=runs.rows),
        "Least coverage": 100 * runs.held.min(),
        "Seconds": runs.seconds.mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tables", default=",".join(sorted(lab_protocol().FACTS)))
    parser.add_argument("--models", default=",".join(MODELS))
    parser.add_argument("--preset", default="accurate")
    arguments = parser.parse_args()
    for model in arguments.models.split(","):
        runs = scores(partial(MODELS[model], arguments.preset), arguments.tables.split(","), arguments.seeds)
        show([{model: name} | summary(own) for name, own in [*runs.groupby("table"), ("all", runs)]])


if __name__ == "__main__":
    main()
