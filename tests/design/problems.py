"""Small problems whose truth is known, each fitted once."""

from functools import cache

import numpy as np
import pandas as pd

from swarmfit import BSALSSVM, PSOGPR

NOISE = 0.5
PRICES = {"binder": 3.0, "heat": 0.02, "agent": {"A": 0.0, "B": 1.0, "C": 5.0}}
BONUS = {"A": 0.0, "B": 4.0, "C": 4.5}


def strength(rows):
    return 10 * rows["binder"] - 0.004 * (rows["heat"] - 150) ** 2 + rows["agent"].map(BONUS) - 2 * rows["water"]


def flow(rows):
    return 20 * rows["water"] - 5 * rows["binder"]


def table(count=120, seed=0):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"binder": random.uniform(1, 3, count), "water": random.uniform(0.4, 1.6, count)})
    rows = rows.assign(heat=random.integers(100, 201, count), agent=random.choice(list(BONUS), count))
    return rows.assign(
        strength=strength(rows) + random.normal(0, NOISE, count), flow=flow(rows) + random.normal(0, NOISE, count)
    )


INPUTS = ["binder", "water", "heat", "agent"]


@cache
def fitted(model="gpr", targets="strength", count=120):
    rows = table(count)
    y = rows[list(targets)] if isinstance(targets, tuple) else rows[targets]
    return {"gpr": PSOGPR, "lssvm": BSALSSVM}[model]("fast", n_jobs=1).fit(rows[INPUTS], y)


def quick(X, y, **settings):
    return PSOGPR("fast", n_jobs=1, **settings).fit(X, y)
