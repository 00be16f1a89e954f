"""The whole classic search against the usual script, per fitness value really computed.

Swarmfit's side is all of `fit` with cold workers: their start, the search, the intervals and the last solve.
The script's side is a slice of its search, since each of its evaluations costs the same.
"""

from functools import partial

import numpy as np
from common import show, table, timed
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from pyswarm import pso
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, train_test_split
from sklearn.preprocessing import scale

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.arrays import Floats
from swarmfit.data.examples import reference_problem

SWARM, GENERATIONS = 30, 5


def script_fitness(model: str, x: Floats, y: Floats, point: Floats) -> float:
    values, errors = 10 ** np.asarray(point), []
    for training, held in KFold(5, shuffle=True, random_state=0).split(x):
        if model == "GPR":
            regressor = GaussianProcessRegressor(
                values[-2] * RBF(values[:-2]) + WhiteKernel(values[-1]), optimizer=None
            )
        else:
            regressor = KernelRidge(kernel="rbf", alpha=1 / values[0], gamma=1 / (2 * values[1]))
        errors.append(np.mean((regressor.fit(x[training], y[training]).predict(x[held]) - y[held]) ** 2))
    return float(np.mean(errors))


def script_seconds(model: str, x: Floats, y: Floats) -> tuple[float, float]:
    """Per evaluation: as the script is written, and with the same points spread over two warm workers."""
    fitness, tried = partial(script_fitness, model, scale(x), scale(y)), []
    lower, upper = (
        ([-2] * (x.shape[1] + 1) + [-4], [2] * (x.shape[1] + 1) + [0]) if model == "GPR" else ([-2, -2], [3, 3])
    )

    def counted(point: Floats) -> float:
        tried.append(np.array(point))
        return fitness(point)

    _, alone = timed(
        lambda: pso(counted, lower, upper, swarmsize=SWARM, maxiter=GENERATIONS, minstep=0, minfunc=0, seed=0)
    )
    with Parallel(2) as parallel:
        parallel(delayed(fitness)(point) for point in tried[:4])
        generations = [tried[start : start + SWARM] for start in range(0, len(tried), SWARM)]
        _, spread = timed(lambda: [parallel(delayed(fitness)(point) for point in points) for points in generations])
    return alone / len(tried), spread / len(tried)


def main() -> None:
    results = []
    for name, frame in (("reference", reference_problem()), ("concrete", table("concrete"))):
        rows = train_test_split(frame.to_numpy(), test_size=0.2, random_state=42)[0]
        x, y = rows[:, :-1], rows[:, -1]
        for label, kind in (("GPR", PSOGPR), ("LS-SVM", BSALSSVM)):
            alone, spread = script_seconds(label, x, y)
            get_reusable_executor().shutdown()
            model, seconds = timed(kind("classic", n_jobs=2).fit, x, y)
            each = seconds / model.n_evaluations_
            results.append(
                {
                    "Table": name,
                    "Model": label,
                    "Whole fit, s": seconds,
                    "Computed": model.n_evaluations_,
                    "Swarmfit, ms": 1e3 * each,
                }
                | {
                    "Script, ms": 1e3 * alone,
                    "Ratio": alone / each,
                    "Script on 2 workers, ms": 1e3 * spread,
                    "Ratio to that": spread / each,
                }
            )
    show(results)


if __name__ == "__main__":
    main()
