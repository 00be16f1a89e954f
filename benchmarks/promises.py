"""Whether recipes keep their promise, on simulated problems whose truth is known.

Usage: promises.py [--draws N] [--rows A,B] [--kinds A,B] [--model gpr|lssvm]
Each draw is a new table. The goal is the cheapest recipe with a 90% chance of reaching the truth's upper quartile.
It takes about ten minutes on one core.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import show
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

from swarmfit import BSALSSVM, PSOGPR, InputError
from swarmfit.arrays import Floats

NAMES = list("abcde")
PRICES = np.array([3.0, 2.0, 1.5, 1.0, 0.5])
CHANCE = 0.9


def box(random: np.random.Generator, rows: int) -> Floats:
    return random.uniform(size=(rows, 5))


def simplex(random: np.random.Generator, rows: int) -> Floats:
    return random.dirichlet(np.full(5, 1.5), rows)


def tied(random: np.random.Generator, rows: int) -> Floats:
    return ndtr(0.8 * random.normal(size=(rows, 1)) + 0.6 * random.normal(size=(rows, 5)))


class Kind(NamedTuple):
    truth: Callable[..., Floats]  # of the five inputs
    noise: float  # as a share of the truth's standard deviation
    inputs: Callable[[np.random.Generator, int], Floats] = box
    skewed: bool = False  # what is measured is the exponential, so that noise grows with the value


KINDS = {
    "plane": Kind(lambda a, b, c, d, e: 5 * a + 3 * b + 2 * c + d + 0.2 * e, 0.25),
    "hill": Kind(lambda a, b, c, d, e: a * b - 2 * (a - 0.7) ** 2 - (b - 0.6) ** 2 - (c - 0.5) ** 2 + 0.3 * d, 0.15),
    "friedman": Kind(lambda a, b, c, d, e: 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e, 0.2),
    "mixture": Kind(lambda a, b, c, d, e: 9 * a + 6 * b + 4 * c + 3 * d + e + 12 * a * c - 6 * b * d, 0.15, simplex),
    "skewed": Kind(lambda a, b, c, d, e: 2 - 1.2 * (1.5 - d) / (0.6 + a + 0.6 * b * c) + 0.2 * e, 0.2, skewed=True),
    "correlated": Kind(lambda a, b, c, d, e: 3 * np.tanh(3 * a) + 2 * b * c + np.sin(3 * d) + 0.5 * e, 0.15, tied),
}


@cache
def facts(name: str) -> tuple[float, float, float]:
    """The noise, the level to reach, and the least cost that truly has the chance."""
    kind = KINDS[name]
    values = kind.truth(*(x := kind.inputs(np.random.default_rng(0), 100_000)).T)
    noise, level = kind.noise * values.std(), np.quantile(values, 0.75)
    needed = level + ndtri(CHANCE) * noise
    limits = [{"type": "ineq", "fun": lambda point: kind.truth(*point) - needed}]
    limits += [{"type": "eq", "fun": lambda point: point.sum() - 1}] * (kind.inputs is simplex)
    starts = x[values >= needed][np.argsort(x[values >= needed] @ PRICES)[:20]]
    found = (minimize(PRICES.dot, start, bounds=[(0, 1)] * 5, constraints=limits) for start in starts)
    return noise, level, min(each.fun for each in found if each.success)


def fitted(model: str, name: str, rows: int, draw: int) -> PSOGPR | BSALSSVM:
    kind, random = KINDS[name], np.random.default_rng([rows, draw])
    y = kind.truth(*(x := kind.inputs(random, rows)).T) + random.normal(0, facts(name)[0], rows)
    estimator = {"gpr": PSOGPR, "lssvm": BSALSSVM}[model](n_jobs=1)
    return estimator.fit(pd.DataFrame(x, columns=NAMES), np.exp(y) if kind.skewed else y)


def trial(model: PSOGPR | BSALSSVM, name: str) -> dict[str, float]:
    """Empty if no recipe was promised."""
    kind, (noise, level, least) = KINDS[name], facts(name)
    required = {"y": (np.exp(level) if kind.skewed else level, None)}
    try:
        recipes = model.design(minimize=dict(zip(NAMES, PRICES, strict=True)), require=required, chance=CHANCE)
    except InputError:
        return {}
    met = ndtr((kind.truth(*recipes[NAMES].to_numpy().T) - level) / noise)
    return {"best": met[0], "all": met.mean(), "cost": recipes["Cost"].iloc[0] / least}


def summary(trials: pd.DataFrame) -> dict[str, object]:
    met, cost = trials["best"], trials["cost"]
    return {"Promised": f"{met.count()} of {len(trials)}", "Best recipe met it": met.mean()} | {
        "Worst draw": met.min(),
        "All five": trials["all"].mean(),
        "Cost over the least": cost.mean(),
        "Dearest draw": cost.max(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--rows", default="30,150,300")
    parser.add_argument("--kinds", default=",".join(KINDS))
    parser.add_argument("--model", default="gpr")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    cases = product(map(int, arguments.rows.split(",")), arguments.kinds.split(","), range(arguments.draws))
    trials = pd.DataFrame(
        {"rows": rows, "kind": name} | trial(fitted(arguments.model, name, rows, draw), name)
        for rows, name, draw in cases
    )
    show([{"Rows": rows, "Kind": name} | summary(own) for (rows, name), own in trials.groupby(["rows", "kind"])])
    show([{"Rows": rows} | summary(own) for rows, own in trials.groupby("rows")])


if __name__ == "__main__":
    main()
