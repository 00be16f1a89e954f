"""Whether a column keeps time, and the order that it gives the rows."""

import re

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Indices
from swarmfit.data.cells import as_numbers, kind_of
from swarmfit.errors import InputError

FEWEST_STEPS = 9
CALENDAR = re.compile(r"^(decimal.)?(year|time|timestamp|date|年份?|时间)$", re.IGNORECASE)


def find_clock(frame: pd.DataFrame) -> str | None:
    """Dates, or numbers named as time, that run one way down the table or tick evenly."""
    dates = [name for name in frame.columns if frame[name].dtype.kind == "M"]
    numbers = [name for name in frame.columns if CALENDAR.search(name) and kind_of(frame[name]) != "category"]
    for name in dict.fromkeys(dates + numbers):
        times = as_numbers(frame[name])
        if runs_one_way(times) or (name in dates and ticks_evenly(times)):
            return name
    return None


def time_order(frame: pd.DataFrame, clock: str | None) -> Indices:
    """A row with no time keeps that of the row above. Ties keep their order, read upwards if time runs that way."""
    rows = np.arange(len(frame))
    if clock is None:
        return rows
    if kind_of(frame[clock]) == "category":
        raise InputError(f"{clock!r} holds neither dates nor numbers, so it cannot put the rows in time order.")
    times = pd.Series(as_numbers(frame[clock])).ffill().bfill().to_numpy()
    rows = rows[::-1] if np.sum(np.sign(np.diff(times))) < 0 else rows
    return rows[np.argsort(times[rows], kind="stable")]


def runs_one_way(values: Floats, share: float = 0.98, fewest_moves: int = FEWEST_STEPS) -> bool:
    """Whether the steps down the table go the same way: rises less falls must exceed this share of both."""
    steps = np.diff(values[np.isfinite(values)])
    moves = np.sign(steps[steps != 0])
    return len(moves) >= fewest_moves and bool(abs(moves.mean()) > share)


def ticks_evenly(times: Floats) -> bool:
    """Whether these are a clock's readings, in whatever order."""
    ticks = np.diff(np.sort(times))
    if len(ticks) < FEWEST_STEPS:
        return False
    usual = np.median(ticks)
    return bool(ticks.min() > 0.8 * usual > 0 and np.mean(ticks < 1.2 * usual) > 0.7)
