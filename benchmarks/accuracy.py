"""Accuracy, coverage and time on the standard splits, beside scikit-learn, GPy and CatBoost.

Usage: accuracy.py [--splits N] [--sets A,B] [--methods A,B]
Each method may use both cores. Slow peers run on the first splits only, as the table says.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from common import Split, rmse, show, sklearn_gp, splits, table, timed
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered, interval_score
from swarmfit.arrays import Floats

LEVELS = (0.5, 0.8, 0.9, 0.95)
NORMAL_SCORES = (0.6745, 1.2816, 1.6449, 1.96)
# Predictions for the test rows, and an interval for each level where the method has them.
Answer = tuple[Floats, list[Floats]]


def normal(mean: Floats, std: Floats) -> Answer:
    return mean, [np.column_stack([mean - score * std, mean + score * std]) for score in NORMAL_SCORES]


def swarmfit(kind: type[PSOGPR | BSALSSVM], preset: str, x: Floats, y: Floats, new: Floats) -> Answer:
    predicted = kind(preset).fit(x, y).predict_distribution(new)
    return predicted.mean, [predicted.interval(level) for level in LEVELS]


def sklearn(restarts: int, x: Floats, y: Floats, new: Floats) -> Answer:
    return normal(*sklearn_gp(x.shape[1], restarts).fit(x, y).predict(new, return_std=True))


def gpy(x: Floats, y: Floats, new: Floats) -> Answer:
    import GPy

    scaler = StandardScaler().fit(x)
    model = GPy.models.GPRegression(
        scaler.transform(x), y[:, None], GPy.kern.Matern52(x.shape[1], ARD=True), normalizer=True
    )
    model.optimize()
    mean, variance = model.predict(scaler.transform(new))
    return normal(mean[:, 0], np.sqrt(variance[:, 0]))


def catboost(x: Floats, y: Floats, new: Floats) -> Answer:
    from catboost import CatBoostRegressor

    return CatBoostRegressor(verbose=False, allow_writing_files=False).fit(x, y).predict(new), []


def grid(x: Floats, y: Floats, new: Floats) -> Answer:
    """150 points over LS-SVM's usual range, with gam taken further since real optima often lie beyond it."""
    scaler = StandardScaler().fit(x)
    points = {"alpha": np.logspace(-6, 2, 15), "gamma": 0.5 / np.logspace(-2, 3, 10)}
    folds = KFold(5, shuffle=True, random_state=0)
    search = GridSearchCV(KernelRidge(kernel="rbf"), points, cv=folds, scoring="neg_root_mean_squared_error", n_jobs=-1)
    return search.fit(scaler.transform(x), y - y.mean()).predict(scaler.transform(new)) + y.mean(), []


# Each method, and the most splits that it runs on.
METHODS: dict[str, tuple[Callable[[Floats, Floats, Floats], Answer], int]] = {
    "gpr-accurate": (partial(swarmfit, PSOGPR, "accurate"), 20),
    "gpr-fast": (partial(swarmfit, PSOGPR, "fast"), 20),
    "gpr-classic": (partial(swarmfit, PSOGPR, "classic"), 20),
    "lssvm-accurate": (partial(swarmfit, BSALSSVM, "accurate"), 20),
    "lssvm-fast": (partial(swarmfit, BSALSSVM, "fast"), 20),
    "lssvm-classic": (partial(swarmfit, BSALSSVM, "classic"), 20),
    "sklearn": (partial(sklearn, 0), 3),
    "sklearn-restarts": (partial(sklearn, 4), 1),
    "gpy": (gpy, 3),
    "catboost": (catboost, 20),
    "grid": (grid, 5),
}


def measure(method: str, parts: list[Split]) -> dict[str, object]:
    function, most = METHODS[method]
    errors, seconds, shares, scores = [], [], [], []
    for x, y, new, actual in parts[:most]:
        (mean, intervals), taken = timed(function, x, y, new)
        errors.append(rmse(actual, mean))
        seconds.append(taken)
        if intervals:
            shares.append([covered(actual, interval).mean() for interval in intervals])
            scores.append(interval_score(actual, intervals[-1], 0.95))
    row = {"Method": method, "Splits": len(errors), "RMSE": np.mean(errors), "RMSE, first 3": np.mean(errors[:3])}
    row["RMSE, first 5"] = np.mean(errors[:5])
    row["Seconds"] = float(np.median(seconds))
    if shares:
        row["Coverage at 50, 80, 90, 95%"] = ", ".join(f"{100 * share:.1f}" for share in np.mean(shares, axis=0))
        row["Interval score, first 3"] = np.mean(scores[:3])
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--sets", default="concrete,energy,yacht,wine_quality_red")
    parser.add_argument("--methods", default=",".join(name for name in METHODS if "classic" not in name))
    arguments = parser.parse_args()
    for name in arguments.sets.split(","):
        parts = list(splits(table(name).to_numpy(), arguments.splits))
        show([{"Set": name} | measure(method, parts) for method in arguments.methods.split(",")])


if __name__ == "__main__":
    main()
