"""Sentences and tables for forecasts, and for checks against measurements."""

import numpy as np
import pandas as pd

from swarmfit.analysis.metrics import covered
from swarmfit.present.digits import number_format, written
from swarmfit.present.findings import amount
from swarmfit.tuning.series.horizons import Horizons
from swarmfit.use.series.checking import Check
from swarmfit.use.series.forecast import Forecast
from swarmfit.words import count

BINS = 8
FEWEST_IN_A_WINDOW, WINDOWS = 10, 6


def forecast_finding(forecast: Forecast, target: str, step: str, level: float) -> str:
    """Of its last step."""
    values = forecast.table.iloc[:, :3].to_numpy()
    mean, low, high = (written(value, number_format(values[:, 1:])) for value in values[-1])
    return (
        f"In {count(len(values), step)}, {target} is forecast at {mean}, {100 * level:g}% likely between {low} and "
        f"{high}."
    )


def horizon_table(horizons: Horizons, level: float) -> pd.DataFrame:
    """In bins that widen with the distance, since errors grow fastest at first."""
    steps, predicted = horizons.steps, horizons.distribution
    edges = np.unique(np.geomspace(steps.min(), steps.max() + 1, BINS + 1).round())
    each = {
        "steps": steps,
        "square": (horizons.actual - predicted.mean) ** 2,
        "variance": predicted.std**2,
        "held": covered(horizons.actual, predicted.interval(level)),
    }
    bins = pd.DataFrame(each).groupby(np.searchsorted(edges, steps, side="right"))
    return pd.DataFrame(
        {
            "first": bins["steps"].min(),
            "last": bins["steps"].max(),
            "steps": bins["steps"].mean(),
            "rmse": bins["square"].mean() ** 0.5,
            "promised": bins["variance"].mean() ** 0.5,
            "coverage": bins["held"].mean(),
        }
    ).reset_index(drop=True)


def horizon_finding(table: pd.DataFrame, target: str) -> str:
    def part(row: "pd.Series[float]") -> str:
        steps = (
            count(row["last"], "row")
            if row["first"] == row["last"]
            else f"{row['first']:,.0f} to {count(row['last'], 'row')}"
        )
        error = amount(row["rmse"], target)
        return f"{steps} ahead, the typical error was {error} and the intervals held {row['coverage']:.0%}"

    return "; ".join(dict.fromkeys(part(table.iloc[place]) for place in (0, -1))) + "."


def running_scores(check: Check, level: float) -> tuple[pd.DataFrame, int]:
    """At each row, over a window of the latest rows; and how many that is."""
    predicted, rows = check.predicted, len(check.actual)
    window = min(max(rows // WINDOWS, FEWEST_IN_A_WINDOW), rows)
    each = {
        "rmse": (check.actual - predicted.mean) ** 2,
        "promised": predicted.std**2,
        "coverage": covered(check.actual, predicted.interval(level)),
    }
    means = pd.DataFrame(each, dtype=float).rolling(window, min_periods=-(-window // 2)).mean().clip(lower=0)
    return means.assign(rmse=means["rmse"] ** 0.5, promised=means["promised"] ** 0.5).set_axis(
        check.times
    ).dropna(), window
