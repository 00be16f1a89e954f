"""Tables that come with the product."""

from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd


class Example(NamedTuple):
    label: str
    about: str
    load: Callable[[], pd.DataFrame]


def reference_problem(rows: int = 400, seed: int = 42) -> pd.DataFrame:
    """y = sin(2 x1) + 0.6 x2^2 + 0.3 x3 + N(0, 0.3), with the inputs uniform on [-2, 2]."""
    random = np.random.RandomState(seed)
    x1, x2, x3 = random.uniform(-2, 2, (rows, 3)).T
    y = np.sin(2 * x1) + 0.6 * x2**2 + 0.3 * x3 + random.normal(0, 0.3, rows)
    return pd.DataFrame({"x1": x1, "x2": x2, "x3": x3, "y": y})


def _bundled(name: str, dates: list[str] | None = None) -> pd.DataFrame:
    with files(__name__).joinpath(f"{name}.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file, parse_dates=dates)


EXAMPLES = {
    "concrete": Example(
        "Concrete strength",
        "1,030 laboratory tests of concrete mixes. Data: I-Cheng Yeh (1998), Cement and Concrete Research 28(12), "
        "through the UCI Machine Learning Repository (CC BY 4.0).",
        lambda: _bundled("concrete"),
    ),
    "co2": Example(
        "CO2 at Mauna Loa",
        "360 monthly readings, 1988 to 2017. Data: the US National Oceanic and Atmospheric Administration, as shipped "
        "in R's Stat2Data.",
        lambda: _bundled("co2", dates=["Month"]),
    ),
    "reference": Example(
        "Reference problem",
        "400 generated rows of y = sin(2 x1) + 0.6 x2² + 0.3 x3, with noise of 0.3. No model can do much better than "
        "an RMSE of 0.3.",
        reference_problem,
    ),
}
