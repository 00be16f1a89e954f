import numpy as np
import pandas as pd
import pytest

from swarmfit.analysis.seasons import find_seasons, find_tick
from swarmfit.analysis.series import find_period
from swarmfit.data.calendar import Calendar
from swarmfit.data.cells import as_numbers


@pytest.mark.parametrize("holes", [[], [7, 20, 21]], ids=["whole", "with holes"])
@pytest.mark.parametrize(
    ("freq", "zone", "step"),
    [
        *[("MS", None, "month"), ("ME", None, "month"), ("QE", None, "quarter"), ("YS", None, "year")],
        *[("B", None, "working day"), ("D", None, "day"), ("W-WED", None, "week"), ("14D", None, "step")],
        *[("15min", None, "step"), ("10s", None, "step"), ("bh", None, "hour")],
        *[("D", "Europe/Berlin", "day"), ("h", "Europe/Berlin", "hour"), ("ME", "America/New_York", "month")],
    ],
)
def test_steps_go_on_as_pandas_would(freq, zone, step, holes):
    dates = pd.Series(pd.date_range("2023-03-20", periods=400, freq=freq, tz=zone))
    calendar = Calendar.of(as_numbers(dates[:160].drop(holes)), True, zone)
    assert calendar.shown(calendar.following(240)).tolist() == dates[160:].tolist()
    assert calendar.counts(as_numbers(dates)) == pytest.approx(np.arange(400) - 159, abs=1e-3)
    assert (calendar.step, calendar.is_regular) == (step, True)


def test_numbers_keep_their_tick_and_uneven_times_are_told_apart():
    years = Calendar.of(np.arange(1990.0, 2020))
    assert years.shown(years.following(2)).tolist() == [2020, 2021]
    assert not Calendar.of(np.random.default_rng(0).exponential(size=99).cumsum()).is_regular


@pytest.mark.parametrize(
    ("freq", "periods"), [("MS", (12,)), ("QS", (4,)), ("D", (7,)), ("h", (24, 168)), ("MS", ())], ids=str
)
def test_seasons_are_found_under_a_random_walk(freq, periods):
    rows = 800 if freq == "h" else 120
    time, found = as_numbers(pd.Series(pd.date_range("2020-01-01", periods=rows, freq=freq))), []
    for seed in range(10):
        y = np.random.default_rng(seed).normal(size=rows).cumsum()
        y += sum(period / 2 * np.sin(2 * np.pi * np.arange(rows) / period) for period in periods)
        found.append(find_seasons(time, y, find_tick(time), find_period(time, y)))
    assert found.count(periods) >= 9
