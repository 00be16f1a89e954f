"""What an update costs and loses beside a fit; and how often a check raises an alarm.

python benchmarks/updates.py [cost] [alarms]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from common import rmse, show, splits, table, timed
from scipy.signal import lfilter

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.data.examples import reference_problem

FITS, CHECKS, SIZES = 8, 8, (12, 40, 150, 400)


def cost() -> list[dict[str, object]]:
    """A fit on three quarters of the training rows takes in the rest."""
    tables, rows = {"reference": reference_problem(500), "concrete": table("concrete")[::2]}, []
    for name, frame in tables.items():
        for kind in (PSOGPR, BSALSSVM):
            ratios = []
            for x, y, new, actual in splits(frame.to_numpy(), 3, 0.7):
                first = 3 * len(y) // 4
                updated, updating = timed(kind().fit(x[:first], y[:first]).update, x[first:], y[first:])
                whole, fitting = timed(kind().fit, x, y)
                ratios.append(
                    [fitting / updating, rmse(actual, updated.predict(new)) / rmse(actual, whole.predict(new))]
                )
            speed, error = np.transpose(ratios)
            found = {"Times faster, at least": speed.min(), "RMSE over the fit's": error.mean(), "Worst": error.max()}
            rows.append({"Table": name, "Model": kind.__name__} | found)
    return rows


def process(family: str, rows: int, seed: int) -> pd.DataFrame:
    shocks = np.random.default_rng(seed).normal(size=(3, rows))
    if family == "shuffled rows":
        return reference_problem(rows, seed)
    if family == "random walk":
        return pd.DataFrame({"time": np.arange(rows), "y": shocks[0].cumsum() + shocks[1]})
    feed = lfilter([0.6], [1, -0.8], shocks[0])
    return pd.DataFrame({"feed": feed, "y": lfilter([1], [1, -0.9], 0.3 * np.tanh(feed) + 0.1 * shocks[1])})


def alarms() -> list[dict[str, object]]:
    """The shift is of two standard deviations of the prediction, and begins halfway through the new rows."""
    rows = []
    for family, settings in (
        ("shuffled rows", {}),
        ("random walk", {}),
        ("plant, 4 rows late", {"delay": 4}),
        ("plant, no lags", {"validation": "time"}),
    ):
        found = []
        for seed in range(4 * FITS if family == "random walk" else FITS):
            log = process(family, 200 + CHECKS * max(SIZES), seed)
            model = PSOGPR("fast", **settings).fit(log[:200].drop(columns="y"), log["y"][:200])
            for start in range(200, len(log), max(SIZES))[: 1 if family == "random walk" else None]:
                for size in SIZES:
                    new = log[start : start + size]
                    shift = 2 * model.predict(new, return_std=True)[1] * (np.arange(size) >= size // 2)
                    found.append([model.check(new, new["y"] + each).drifted for each in (0, shift)])
        false, true = np.mean(found, axis=0)
        rows.append(
            {"Process": family, "Checks": len(found), "False alarms": f"{false:.1%}", "Shift found": f"{true:.0%}"}
        )
    return rows


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[1:] or ["cost", "alarms"]:
        show({"cost": cost, "alarms": alarms}[name]())
