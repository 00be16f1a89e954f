"""Real experiments replayed: ten at random, then ten rounds of four, chosen by `suggest` and by BoTorch.

Usage: campaigns.py [--seeds N] [--tables A,B] [--methods A,B] [--keep FILE]
It takes about 25 minutes on one core. With --keep, each finished campaign is written down, and is not run again.
"""

import argparse
import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, show

from swarmfit import BSALSSVM, PSOGPR

sys.path.append(str(DATA.parent / "lab"))
import protocol

TABLES = "agnp,arylation,crossed_barrel,fullerenes,p3ht,perovskites"


def swarmfit(kind: type[PSOGPR | BSALSSVM], goal: str, done: pd.DataFrame, candidates: pd.DataFrame, n: int) -> list:
    *inputs, target = done.columns
    model = kind(n_jobs=1).fit(done[inputs], done[target])
    return list(model.suggest(n, candidates=candidates, **{goal: target}).index)


def botorch(goal: str, done: pd.DataFrame, candidates: pd.DataFrame, n: int) -> list:
    """SingleTaskGP with its defaults on scaled inputs and indicators, and qLogNoisyExpectedImprovement."""
    import torch
    from botorch.acquisition.logei import qLogNoisyExpectedImprovement
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf_discrete
    from gpytorch.mlls import ExactMarginalLogLikelihood

    torch.set_num_threads(1)
    torch.manual_seed(len(done))
    *inputs, target = done.columns
    every = pd.get_dummies(pd.concat([done[inputs], candidates])).to_numpy(dtype=float)
    every = torch.tensor((every - every.min(axis=0)) / np.where(np.ptp(every, axis=0), np.ptp(every, axis=0), 1))
    x, choices = every[: len(done)], every[len(done) :]
    model = SingleTaskGP(x, torch.tensor(done[[target]].to_numpy()) * (1 if goal == "maximize" else -1))
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    chosen, _ = optimize_acqf_discrete(qLogNoisyExpectedImprovement(model, x), q=n, choices=choices)
    return list(candidates.index[torch.cdist(chosen, choices).argmin(dim=1).numpy()])


METHODS: dict[str, Callable[..., list]] = {
    "gpr": partial(swarmfit, PSOGPR),
    "lssvm": partial(swarmfit, BSALSSVM),
    "botorch": botorch,
}


def replay(method: str, table: str, seed: int) -> dict[str, object]:
    goal, started = protocol.FACTS[table]["goal"], time.process_time()
    found, regret = protocol.campaign(protocol.table(table), goal, seed, partial(METHODS[method], goal))
    seconds = (time.process_time() - started) / 10
    return {"method": method, "table": table, "seed": seed, "found": found, "regret": regret, "seconds": seconds}


def summary(runs: pd.DataFrame) -> None:
    """Over the seeds that every method finished on every table."""
    whole = runs.groupby("seed")["seed"].transform("size") == runs["method"].nunique() * runs["table"].nunique()
    runs = pd.concat([runs[whole], runs[whole].groupby(["method", "seed"], as_index=False).mean(numeric_only=True)])
    show(
        [
            {"Table": table, "Method": method, "Seeds": len(own)}
            | {"Best 5% found": own["found"].mean(), "Its standard error": own["found"].sem()}
            | {"Worst seed": own["found"].min(), "Regret": own["regret"].mean(), "Its error": own["regret"].sem()}
            | {"CPU seconds a round": own["seconds"].mean()}
            for (table, method), own in runs.fillna({"table": "Mean"}).groupby(["table", "method"], sort=False)
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--tables", default=TABLES)
    parser.add_argument("--methods", default="gpr,botorch")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    lines = arguments.keep.read_text().splitlines() if arguments.keep and arguments.keep.exists() else []
    kept, runs = {(run["method"], run["table"], run["seed"]): run for run in map(json.loads, lines)}, []
    for seed, table, method in product(
        range(arguments.seeds), arguments.tables.split(","), arguments.methods.split(",")
    ):
        runs.append(kept.get((method, table, seed)) or replay(method, table, seed))
        if arguments.keep and (method, table, seed) not in kept:
            with arguments.keep.open("a") as file:
                print(json.dumps(runs[-1]), file=file)
    summary(pd.DataFrame(runs))


if __name__ == "__main__":
    main()
