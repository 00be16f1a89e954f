"""Default PSO-GPR on long tables, beside CatBoost and a Nystroem ridge; and how its cost grows.

Usage: large_tables.py [SET[:SPLITS] | growth | 1GB] ...
Each split has a seed of its own. Time covers fitting and predicting the test rows.
Memory is the peak over this process and its workers.
"""

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
import psutil
from common import Split, rmse, show, splits, table, timed
from scipy.linalg import cholesky
from sklearn.datasets import make_friedman1
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered
from swarmfit.tuning import large


def watched(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, the seconds and the peak gigabytes."""
    me, done, peaks = psutil.Process(), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.1):
            with contextlib.suppress(psutil.Error):
                peaks.append(sum(each.memory_info().rss for each in (me, *me.children(recursive=True))))

    threading.Thread(target=watch).start()
    result, seconds = timed(work)
    done.set()
    return result, seconds, max(peaks) / 1e9


def ours(kind: type[PSOGPR | BSALSSVM], split: Split, seed: int = 0) -> list[float]:
    x, y, new, actual = split
    predicted, seconds, memory = watched(lambda: kind(random_state=seed).fit(x, y).predict_distribution(new))
    return [rmse(actual, predicted.mean), 100 * covered(actual, predicted.interval()).mean(), seconds, memory]


def peers(split: Split) -> dict[str, str]:
    from catboost import CatBoostRegressor

    x, y, new, actual = split
    ridge = make_pipeline(StandardScaler(), Nystroem(n_components=1000, random_state=0), RidgeCV(np.logspace(-6, 1, 8)))
    models = {"CatBoost": CatBoostRegressor(verbose=False, allow_writing_files=False), "Nystroem": ridge}
    fits = {name: timed(model.fit, x, y) for name, model in models.items()}
    return {
        f"{name}, first split": f"{rmse(actual, model.predict(new)):.4g} in {seconds:.0f} s"
        for name, (model, seconds) in fits.items()
    }


def main(jobs: list[str]) -> None:
    headings = ("RMSE", "Coverage", "Seconds", "GB")
    yardstick = timed(cholesky, np.eye(10_000, order="F") + 0.5, True, True, False)[1]
    print(f"One 10,000-row Cholesky: {yardstick:.1f} s\n")
    for name, _, count in (job.partition(":") for job in jobs):
        if name == "growth":
            sizes = {
                rows: next(
                    splits(
                        np.column_stack(make_friedman1(rows + 2000, 8, noise=1, random_state=0)),
                        1,
                        rows / (rows + 2000),
                    )
                )
                for rows in (20_000, 200_000)
            }
            show(
                [
                    {"Rows": rows} | dict(zip(headings, ours(PSOGPR, split), strict=True))
                    for rows, split in sizes.items()
                ]
            )
            continue
        if name == "1GB":  # the choice of solver is told that this is all there is
            with mock.patch.object(large, "memory_at_hand", return_value=1e9 - psutil.Process().memory_info().rss):
                firsts = {
                    each: next(splits(table(each).to_numpy(), 1)) for each in ("power_plant", "kin8nm", "protein")
                }
                show(
                    [
                        {"Set": each} | dict(zip(headings, ours(PSOGPR, split), strict=True))
                        for each, split in firsts.items()
                    ]
                )
            continue
        parts = list(splits(table(name).to_numpy(), int(count or 1)))
        rows = []
        for kind, some in ((PSOGPR, parts), (BSALSSVM, parts[:1])):
            scores = np.array([ours(kind, split, seed) for seed, split in enumerate(some)])
            row = dict(zip(headings, [*scores.mean(axis=0)[:3], scores[:, 3].max()], strict=True))
            rows.append(
                {"Set": name, "Model": kind.__name__, "Splits": len(some)}
                | row
                | {"Choleskys": row["Seconds"] / yardstick}
            )
        show([rows[0] | peers(parts[0]), rows[1]])


if __name__ == "__main__":
    main(sys.argv[1:] or ["power_plant:3", "kin8nm:3", "protein:3", "growth", "1GB"])
