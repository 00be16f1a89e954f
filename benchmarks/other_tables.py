"""Default PSO-GPR against scikit-learn's Matern GP on small, noisy, wide, skewed and nearly linear tables."""

from collections.abc import Callable

import numpy as np
from common import Split, rmse, show, sklearn_gp, splits, table
from joblib import Parallel, delayed
from sklearn import datasets

from swarmfit import PSOGPR
from swarmfit.arrays import Floats

DRAWS = 12


def simulated(make: Callable[[int, int], tuple[Floats, Floats]], rows: int) -> list[Split]:
    tables = (make(rows + 1000, 500 + seed) for seed in range(DRAWS))
    return [(x[:rows], y[:rows], x[rows:], y[rows:]) for x, y in tables]


def normal_inputs(
    inputs: int, noise: float, function: Callable[[Floats], Floats]
) -> Callable[[int, int], tuple[Floats, Floats]]:
    def make(rows: int, seed: int) -> tuple[Floats, Floats]:
        random = np.random.default_rng(seed)
        x = random.normal(size=(rows, inputs))
        return x, function(x) + noise * random.normal(size=rows)

    return make


def skewed(outcome: Callable[[Floats], Floats]) -> Callable[[int, int], tuple[Floats, Floats]]:
    def make(rows: int, seed: int) -> tuple[Floats, Floats]:
        x, latent = normal_inputs(4, 0.5, lambda x: np.sin(2 * x[:, 0]) + np.tanh(x[:, 1]))(rows, seed)
        return x, outcome(latent)

    return make


def real(*columns: Floats) -> list[Split]:
    return list(splits(np.column_stack(columns), DRAWS, share=0.75))


def tables() -> dict[str, list[Split]]:
    slump = table("concrete_slump").to_numpy()
    cancer = datasets.load_breast_cancer().data
    exercise = datasets.load_linnerud()
    return {
        "diabetes": real(*datasets.load_diabetes(return_X_y=True)),
        "linnerud, weight": real(exercise.data, exercise.target[:, 0]),
        "iris, sepal length": real(datasets.load_iris().data[:, ::-1]),
        "wine, alcohol": real(datasets.load_wine().data[:, ::-1]),
        "breast cancer, worst texture": real(cancer[:200, :10], cancer[:200, 21]),
        "concrete_slump, flow": real(slump[:, :7], slump[:, 8]),
        "concrete_slump, strength": real(slump[:, :7], slump[:, 9]),
        "Friedman 1, 80 x 8": simulated(
            lambda rows, seed: datasets.make_friedman1(rows, 8, noise=1, random_state=seed), 80
        ),
        "Friedman 2, 60 x 4, noisy": simulated(
            lambda rows, seed: datasets.make_friedman2(rows, noise=125, random_state=seed), 60
        ),
        "Friedman 3, 150 x 4": simulated(
            lambda rows, seed: datasets.make_friedman3(rows, noise=0.1, random_state=seed), 150
        ),
        "linear, 50 x 30": simulated(
            lambda rows, seed: datasets.make_regression(rows, 30, n_informative=5, noise=20, random_state=seed), 50
        ),
        "nearly linear, 100 x 5": simulated(
            normal_inputs(5, 0.5, lambda x: x.sum(axis=1) + 0.2 * x[:, 0] * x[:, 1]), 100
        ),
        "small, 20 x 2": simulated(normal_inputs(2, 0.2, lambda x: np.tanh(x[:, 0]) + np.cos(x[:, 1])), 20),
        "very noisy, 150 x 6": simulated(normal_inputs(6, 1.5, lambda x: np.sin(2 * x[:, 0]) + x[:, 1]), 150),
        "log-normal, 120 x 4": simulated(skewed(lambda latent: np.exp(1.5 * latent)), 120),
        "half zeros, 120 x 4": simulated(skewed(lambda latent: np.maximum(latent, 0)), 120),
    }


def errors(x: Floats, y: Floats, new: Floats, actual: Floats) -> list[float]:
    return [rmse(actual, model.fit(x, y).predict(new)) for model in (PSOGPR(n_jobs=1), sklearn_gp(x.shape[1]))]


def main() -> None:
    results = []
    for name, parts in tables().items():
        ours, theirs = np.mean(Parallel(-1)(delayed(errors)(*part) for part in parts), axis=0)
        results.append({"Table": name, "PSO-GPR": ours, "scikit-learn": theirs, "Change": f"{ours / theirs - 1:+.1%}"})
    show(results)


if __name__ == "__main__":
    main()
