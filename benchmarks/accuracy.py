"""Accuracy and coverage on the standard splits, beside scikit-learn, GPy and CatBoost.

Usage: accuracy.py [--splits N] [--seeds N] [--sets A,B] [--methods A,B]
Each split is fitted with seeds of its own, on one core. Slow peers run on the first splits only, as the table says.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from common import Split, rmse, show, sklearn_gp, splits, table
from joblib import Parallel, delayed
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


def swarmfit(kind: type[PSOGPR | BSALSSVM], preset: str, x: Floats, y: Floats, new: Floats, seed: int) -> Answer:
    predicted = kind(preset, random_state=seed, n_jobs=1).fit(x, y).predict_distribution(new)
    return predicted.mean, [predicted.interval(level) for level in LEVELS]


def sklearn(restarts: int, x: Floats, y: Floats, new: Floats, seed: int) -> Answer:
    return normal(*sklearn_gp(x.shape[1], restarts).fit(x, y).predict(new, return_std=True))


def gpy(x: Floats, y: Floats, new: Floats, seed: int) -> Answer:
    import GPy

    scaler = StandardScaler().fit(x)
    model = GPy.models.GPRegression(
        scaler.transform(x), y[:, None], GPy.kern.Matern52(x.shape[1], ARD=True), normalizer=True
    )
    model.optimize()
    mean, variance = model.predict(scaler.transform(new))
    return normal(mean[:, 0], np.sqrt(variance[:, 0]))


def catboost(x: Floats, y: Floats, new: Floats, seed: int) -> Answer:
    from catboost import CatBoostRegressor

    return CatBoostRegressor(verbose=False, thread_count=1, allow_writing_files=False).fit(x, y).predict(new), []


def grid(x: Floats, y: Floats, new: Floats, seed: int) -> Answer:
    """150 points over LS-SVM's usual range, with gam taken further since real optima often lie beyond it."""
    scaler = StandardScaler().fit(x)
    points = {"alpha": np.logspace(-6, 2, 15), "gamma": 0.5 / np.logspace(-2, 3, 10)}
    folds = KFold(5, shuffle=True, random_state=0)
    search = GridSearchCV(KernelRidge(kernel="rbf"), points, cv=folds, scoring="neg_root_mean_squared_error")
    return search.fit(scaler.transform(x), y - y.mean()).predict(scaler.transform(new)) + y.mean(), []


# Each method, and the most splits that it runs on.
METHODS: dict[str, tuple[Callable[[Floats, Floats, Floats, int], Answer], int]] = {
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


def scored(method: str, split: Split, seed: int) -> list[float]:
    """The RMSE and the seconds; then, with intervals, their score and their coverage at each level."""
    (x, y, new, actual), started = split, time.process_time()
    mean, intervals = METHODS[method][0](x, y, new, seed)
    scores = [interval_score(actual, interval, 0.95) for interval in intervals[-1:]]
    shares = [covered(actual, interval).mean() for interval in intervals]
    return [rmse(actual, mean), time.process_time() - started, *scores, *shares]


def measure(method: str, parts: list[Split], seeds: int) -> dict[str, object]:
    parts = parts[: METHODS[method][1]]
    tasks = (delayed(scored)(method, part, seed) for seed, part in enumerate(parts * seeds))
    runs = np.reshape(Parallel(-1)(tasks), (seeds, len(parts), -1))
    errors = runs[:, :, 0]
    row = {"Method": method, "Splits": len(parts), "RMSE": errors.mean(), "Worst seed": errors.mean(axis=1).max()}
    row |= {"RMSE, first 3": errors[:, :3].mean(), "RMSE, first 5": errors[:, :5].mean()}
    row["Seconds"] = float(np.median(runs[:, :, 1]))
    if runs.shape[2] > 2:
        row["Coverage at 50, 80, 90, 95%"] = ", ".join(f"{100 * share:.1f}" for share in runs.mean(axis=(0, 1))[3:])
        row["Interval score, first 3"] = runs[:, :3, 2].mean()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--sets", default="concrete,energy,yacht,wine_quality_red")
    parser.add_argument("--methods", default=",".join(name for name in METHODS if "classic" not in name))
    arguments = parser.parse_args()
    for name in arguments.sets.split(","):
        parts = list(splits(table(name).to_numpy(), arguments.splits))
        show([{"Set": name} | measure(method, parts, arguments.seeds) for method in arguments.methods.split(",")])


if __name__ == "__main__":
    main()
