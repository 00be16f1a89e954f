"""What the benchmarks share: the public tables, the peers, and printing."""

import os
import runpy
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from swarmfit.arrays import Floats

DATA = Path(os.environ.get("SWARMFIT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
# Training inputs and target, then test inputs and target.
Split = tuple[Floats, Floats, Floats, Floats]

warnings.filterwarnings("ignore", category=ConvergenceWarning)


def table(name: str) -> pd.DataFrame:
    frame = pd.read_csv(DATA / f"{name}.csv").drop(columns="cooling_load", errors="ignore")
    return frame.drop_duplicates() if name == "wine_quality_red" else frame


def lab_protocol() -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(DATA.parent / "lab" / "protocol.py")))


def splits(rows: Floats, count: int, share: float = 0.9) -> Iterator[Split]:
    """With the default share, the standard splits of the published tables. The last column is the target."""
    state, size = np.random.RandomState(1), round(share * len(rows))
    for _ in range(count):
        shuffled = rows[state.permutation(len(rows))]
        yield shuffled[:size, :-1], shuffled[:size, -1], shuffled[size:, :-1], shuffled[size:, -1]


def sklearn_gp(inputs: int, restarts: int = 0) -> Pipeline:
    kernel = ConstantKernel() * Matern(np.ones(inputs), nu=2.5) + WhiteKernel()
    model = GaussianProcessRegressor(kernel, normalize_y=True, n_restarts_optimizer=restarts, random_state=0)
    return make_pipeline(StandardScaler(), model)


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def rmse(actual: Floats, predicted: Floats) -> float:
    return float(np.sqrt(np.mean((actual - predicted) ** 2)))


def show(rows: list[dict[str, Any]]) -> None:
    """As a Markdown table, ready for the docs."""
    headings = list(dict.fromkeys(name for row in rows for name in row))
    lines = [
        [f"{cell:.4g}" if isinstance(cell := row.get(name, ""), float) else str(cell) for name in headings]
        for row in rows
    ]
    print(
        *(f"| {' | '.join(line)} |" for line in [headings, ["---"] * len(headings), *lines]), "", sep="\n", flush=True
    )
