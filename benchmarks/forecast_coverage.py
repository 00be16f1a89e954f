"""Whether forecasts' intervals hold where the level wanders, and their score beside seasonal naive's.

python benchmarks/forecast_coverage.py [FAMILY ...] [--model lssvm] [--draws 40]
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from common import show, table
from joblib import Parallel, delayed

from swarmfit import BSALSSVM, PSOGPR
from swarmfit.analysis.metrics import covered, interval_score

ROWS, AHEAD = 240, 60
MONTHS = np.arange(ROWS + AHEAD)


def monthly(y: np.ndarray) -> tuple[pd.DataFrame, np.ndarray, int]:
    return pd.DataFrame({"month": pd.date_range("1990-01-01", periods=len(y), freq="MS")}), y, 12


def slow_wave(draw: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    """A trend that bends too slowly to pass for a season."""
    random = np.random.default_rng(draw)
    wave = 2 * np.sin(MONTHS / random.uniform(20, 35) + random.uniform(0, 2 * np.pi))
    return monthly(0.05 * MONTHS + wave + random.normal(0, 0.1, len(MONTHS)))


def wandering_slope(draw: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    slope, level, noise = np.random.default_rng(draw).normal(size=(3, len(MONTHS)))
    return monthly(50 + np.cumsum(0.05 + 0.01 * slope.cumsum() + 0.1 * level) + np.sin(MONTHS * np.pi / 6) + noise / 3)


def random_walk(draw: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    return monthly(100 + np.random.default_rng(draw).normal(size=len(MONTHS)).cumsum())


def bike_day(draw: int) -> tuple[pd.DataFrame, np.ndarray, int]:
    """Each draw ends 15 days earlier. The weather of the days to come is given."""
    days = table("bike_day").assign(date=lambda frame: pd.to_datetime(frame["date"])).iloc[: 731 - 15 * (draw % 20)]
    return days.drop(columns=["casual", "registered", "count"]), days["count"].to_numpy(dtype=float), 7


FAMILIES = {family.__name__: family for family in (slow_wave, wandering_slope, random_walk, bike_day)}


def seasonal_naive(past: np.ndarray, season: int) -> np.ndarray:
    """Its usual 95% intervals (Hyndman and Athanasopoulos, Forecasting: Principles and Practice)."""
    seasons_ahead, spread = np.arange(AHEAD) // season + 1, np.sqrt(np.mean((past[season:] - past[:-season]) ** 2))
    return np.resize(past[-season:], AHEAD)[:, None] + np.outer(spread * np.sqrt(seasons_ahead), [-1.96, 1.96])


def trial(family: str, model: str, draw: int) -> tuple[float, float, float]:
    X, y, season = FAMILIES[family](draw)
    with warnings.catch_warnings(action="ignore"):
        fitted = {"gpr": PSOGPR, "lssvm": BSALSSVM}[model](n_jobs=1).fit(X[:-AHEAD], y[:-AHEAD])
        ours, naive = fitted.predict_interval(X[-AHEAD:]), seasonal_naive(y[:-AHEAD], season)
    return covered(y[-AHEAD:], ours).mean(), *(interval_score(y[-AHEAD:], each, 0.95) for each in (ours, naive))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--model", default="gpr")
    parser.add_argument("--draws", type=int, default=40, help="At most 20 of bike_day.")
    parser.add_argument(
        "--first", type=int, default=200, help="The first seed. Most defaults were chosen on draws below 200."
    )
    parser.add_argument("--jobs", type=int, default=-1)
    asked, rows = parser.parse_args(), []
    for name in asked.families:
        draws = range(asked.first, asked.first + min(asked.draws, 20 if name == "bike_day" else asked.draws))
        held, ours, naive = np.transpose(Parallel(asked.jobs)(delayed(trial)(name, asked.model, n) for n in draws))
        scores = {"Interval score": ours.mean(), "Seasonal naive's": naive.mean()}
        rows.append({"Family": name, "Held": f"{held.mean():.1%}", "Worst draw": f"{held.min():.0%}", **scores})
    show(rows)
