"""Two logs replayed row by row with updates, beside a straight line; and what an update costs.

python benchmarks/soft_sensors.py [debutanizer] [air_quality]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from common import DATA, rmse, show, table, timed

from swarmfit import BSALSSVM, PSOGPR, read_table
from swarmfit.analysis.metrics import covered
from swarmfit.estimators.regressors import Baseline


def debutanizer() -> tuple[pd.DataFrame, str, int]:
    return table("debutanizer"), "butane_content", 8


def air_quality() -> tuple[pd.DataFrame, str, int]:
    """Cheap gas sensors, and a reference analyser's CO, taken to come 6 hours late (De Vito et al. 2008, UCI)."""
    log = read_table(DATA.parent / "files" / "AirQualityUCI.csv", missing=["-200"]).frame.iloc[:1500]
    return log.filter(regex=r"^(PT08|T$|RH|CO\()"), "CO(GT)", 6


def replay(model: Baseline | PSOGPR | BSALSSVM, log: pd.DataFrame, target: str, delay: int, first: int) -> np.ndarray:
    """Each row's prediction and interval, once the model has taken in every value that is known by then."""
    inputs, found = log.drop(columns=target), []
    for row in range(first + delay - 1, len(log)):
        predicted = model.predict_distribution(inputs.iloc[row - delay + 1 : row + 1])
        found.append([predicted.mean[-1], *predicted.interval()[-1]])
        arrived = slice(row - delay + 1, row - delay + 2)
        model.update(inputs.iloc[arrived], log[target].iloc[arrived])
    return np.array(found)


def refitted_line(log: pd.DataFrame, target: str, delay: int, first: int) -> np.ndarray:
    """Least squares on the same inputs, solved again for every row."""
    model = Baseline(delay=delay).fit(log.drop(columns=target)[:first], log[target][:first]).models_[0]
    x, y = np.c_[np.ones(len(log)), model.preparation.new_rows(log)[0].x], log[target].to_numpy()
    usable, found = np.flatnonzero(~np.isnan(y) & (np.arange(len(y)) >= model.preparation.reach)), []
    for row in range(first + delay - 1, len(log)):
        known = usable[usable <= row - delay]
        found.append(x[row] @ np.linalg.lstsq(x[known], y[known])[0])
    return np.array(found)


def measure(name: str) -> list[dict[str, object]]:
    log, target, delay = {"debutanizer": debutanizer, "air_quality": air_quality}[name]()
    first, rows = int(0.8 * len(log)), []
    actual = log[target].to_numpy()[first + delay - 1 :]
    measured = ~np.isnan(actual)
    line = refitted_line(log, target, delay, first)
    rows.append({"Log": name, "Model": "Line, solved again", "RMSE": rmse(actual[measured], line[measured])})
    for label, model in (("Line, updated", Baseline), ("PSO-GPR", PSOGPR), ("BSA-LSSVM", BSALSSVM)):
        fitted, fitting = timed(model(delay=delay).fit, log.drop(columns=target)[:first], log[target][:first])
        found, replaying = timed(replay, fitted, log, target, delay, first)
        rows.append(
            {"Log": name, "Model": label, "RMSE": rmse(actual[measured], found[measured, 0])}
            | {"Held": f"{covered(actual[measured], found[measured, 1:]).mean():.1%}"}
            | {"Fit, s": fitting, "Update and predict, s": replaying / len(found)}
        )
    return rows


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    show([row for name in sys.argv[1:] or ["debutanizer", "air_quality"] for row in measure(name)])
