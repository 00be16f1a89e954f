"""The worst draw of each awkward family: a model's RMSE over the least of a line's, extra trees' and the other model's.

Usage: stability.py [--seeds N] [--first SEED] [--families A,B]
A target that spans many decades is scored on the log scale, and there the peers are given its log.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from common import rmse, show
from families import FAMILIES, Draw, many_decades
from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered

MODELS = {"PSO-GPR": PSOGPR, "BSA-LSSVM": BSALSSVM}


def peers(draw: Draw, in_logs: bool = False) -> dict[str, float]:
    rows, frame = len(draw[0]), pd.concat(draw)
    x, y = pd.get_dummies(frame.iloc[:, :-1]).to_numpy(float), frame.iloc[:, -1].to_numpy()
    y = np.log10(y) if in_logs else y
    models = {"line": LinearRegression(), "trees": ExtraTreesRegressor(random_state=0)}
    return {name: rmse(y[rows:], model.fit(x[:rows], y[:rows]).predict(x[rows:])) for name, model in models.items()}


def scored(family: str, seed: int) -> dict[str, object]:
    warnings.simplefilter("ignore")  # of categories that only test rows have
    train, test = FAMILIES[family](np.random.default_rng(seed))
    in_logs, actual = FAMILIES[family] is many_decades, test.iloc[:, -1].to_numpy()
    errors, held = peers((train, test), in_logs), {}
    for name, kind in MODELS.items():
        model = kind(random_state=seed, n_jobs=1).fit(train.iloc[:, :-1], train.iloc[:, -1])
        predicted = model.predict_distribution(test.iloc[:, :-1])
        pair = np.log10([actual, np.maximum(predicted.mean, 1e-30)]) if in_logs else (actual, predicted.mean)
        errors[name], held[f"{name} held"] = rmse(*pair), covered(actual, predicted.interval(0.95)).mean()
    ratios = {name: errors[name] / min(error for other, error in errors.items() if other != name) for name in MODELS}
    return {"family": family, "seed": seed} | ratios | held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first", type=int, default=100)
    parser.add_argument("--families", default=",".join(FAMILIES))
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    tasks = (delayed(scored)(family, seed) for family in arguments.families.split(",") for seed in seeds)
    rows = []
    for family, runs in pd.DataFrame(Parallel(-1)(tasks)).groupby("family", sort=False):
        rows.append({"Family": family})
        for name in MODELS:
            rows[-1] |= {
                f"{name}, worst (seed)": f"{runs[name].max():.2f} ({runs.seed[runs[name].idxmax()]})",
                f"{name}, median": f"{runs[name].median():.2f}",
                f"{name}, coverage": f"{100 * runs[f'{name} held'].mean():.0f}",
            }
    show(rows)


if __name__ == "__main__":
    main()
