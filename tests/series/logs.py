"""Generated series and plant logs."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def sales(rows=96, seed=0, freq="MS"):
    months, random = np.arange(rows), np.random.default_rng(seed)
    y = 50 + 0.3 * months + 4 * np.sin(months * np.pi / 6) + random.normal(0, 0.3, rows).cumsum()
    return pd.DataFrame({"month": pd.date_range("2010-01-01", periods=rows, freq=freq), "sales": y})


def plant(rows=600, seed=0, memory=0.9, clock=True):
    """The purity follows the feed, and a disturbance that nobody measures."""
    shocks = np.random.default_rng(seed).normal(size=(3, rows))
    feed = lfilter([0.6], [1, -0.8], shocks[0])
    log = pd.DataFrame({"feed": feed, "heat": shocks[1]})
    log["purity"] = 90 + lfilter([1], [1, -memory], 0.3 * feed + 0.2 * shocks[2])
    return log.assign(time=pd.date_range("2024-03-01", periods=rows, freq="h")) if clock else log


def steady(rows, seed):
    x = np.random.default_rng(seed).uniform(-1, 1, (rows, 3))
    y = np.sin(3 * x[:, 0]) + x[:, 1] + np.random.default_rng([seed, 1]).normal(0, 0.2, rows)
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=y)


def fitted(model, table, target):
    return model.set_params(n_jobs=1).fit(table.drop(columns=target), table[target])
