"""Choice of inputs, warm starts and the joint model.

Usage: extensions.py [selection | warm | joint] ...
"""

import sys

import numpy as np
from common import DATA, rmse, show, splits
from joblib import Parallel, delayed
from sklearn.datasets import make_friedman1

from swarmfit import BSALSSVM, PSOGPR, read_table
from swarmfit.data.examples import reference_problem

Kind = type[PSOGPR | BSALSSVM]


def finds_the_five(kind: Kind, how: bool | str, seed: int) -> bool:
    x, y = make_friedman1(300, 30, noise=1, random_state=seed)
    chosen = kind("fast", select_inputs=how, random_state=seed, n_jobs=1).fit(x, y).report_.chosen_inputs
    return {f"x{j}" for j in range(5)} <= set(chosen) and len(chosen) <= 7


def selection() -> None:
    cases = [(PSOGPR, True), (BSALSSVM, True), (BSALSSVM, "pareto")]
    hits = [sum(Parallel(-1)(delayed(finds_the_five)(kind, how, seed) for seed in range(10))) for kind, how in cases]
    show(
        [
            {"Model": kind.__name__, "select_inputs": how, "Right, of 10": right}
            for (kind, how), right in zip(cases, hits, strict=True)
        ]
    )


def warm_and_cold(kind: Kind, preset: str, seed: int) -> list[float]:
    """Evaluations cold and warm, on 10% more rows; then test RMSE cold and warm, there and on changed data."""
    rows, fresh = reference_problem(220, seed).to_numpy(), reference_problem(2000, 99).to_numpy()
    (x, y), (new, actual) = (rows[:, :3], rows[:, 3]), (fresh[:, :3], fresh[:, 3])
    cold, warm = (kind(preset, warm_start=warm, random_state=seed, n_jobs=1) for warm in (False, True))
    models = cold.fit(x, y), warm.fit(x[:200], y[:200]).fit(x, y)
    spent = [float(model.n_evaluations_) for model in models]
    if preset == "classic":  # it always spends its budget, so count up to the cold run's final fitness
        goal = 1.001 * cold.report_.search.best_fitness
        spent = [np.append(model.report_.search.fitness <= goal, True).argmax() + 1.0 for model in models]
    errors = [rmse(actual, model.predict(new)) for model in models]
    return spent + errors + [rmse(actual, model.fit(x[:, ::-1], y).predict(new[:, ::-1])) for model in models]


def warm() -> None:
    headings = ("Evaluations, cold", "warm", "RMSE, cold", "RMSE, warm", "Changed data, cold", "Changed data, warm")
    results = []
    for kind, preset in ((PSOGPR, "accurate"), (PSOGPR, "classic"), (BSALSSVM, "classic"), (BSALSSVM, "accurate")):
        means = np.mean(Parallel(-1)(delayed(warm_and_cold)(kind, preset, seed) for seed in range(8)), axis=0)
        results.append({"Model": kind.__name__, "Preset": preset} | dict(zip(headings, means, strict=True)))
    show(results)


def joint() -> None:
    errors = []
    for x, cooling, new, actual in splits(read_table(DATA / "energy.csv").frame.to_numpy(dtype=float), 4):
        targets = np.column_stack([x[:, -1], np.where(np.arange(len(x)) % 2, cooling, np.nan)])
        errors.append(
            [
                rmse(actual, PSOGPR(joint=joint).fit(x[:, :-1], targets).predict(new[:, :-1])[:, 1])
                for joint in (False, True)
            ]
        )
    show([dict(zip(("cooling_load alone", "jointly with heating_load"), np.mean(errors, axis=0), strict=True))])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (selection, warm, joint)}
    for name in sys.argv[1:] or parts:
        parts[name]()
