"""The steps that a clock takes: months, the working times of a week, or an even tick."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.data.cells import as_numbers
from swarmfit.errors import InputError

DAY, WEEK, MONTH = 86_400, 7 * 86_400, 365.2425 / 12
MOSTLY = 0.8
FEWEST_WEEKS = 3
# Days since 1970, to the end of the year 9999.
LATEST = 2_932_896


@dataclass(frozen=True, eq=False)
class Calendar:
    """Times are numbers, as a column gives them: for dates, days since 1970 in UTC."""

    last: float
    tick: float
    is_date: bool = False
    zone: str | None = None  # months and weeks follow its wall clock
    months: int = 0  # in a step, if it steps by months
    day: int = 1  # of the month; 31 is its end
    slots: Floats | None = None  # the seconds of a week at which it ticks, if it steps by those
    is_regular: bool = True
    decimals: int | None = None  # of numbers that were all rounded to a few

    @classmethod
    def of(cls, times: Floats, is_date: bool = False, zone: str | None = None) -> "Calendar":
        times = np.unique(times)
        if len(times) < 2:
            return cls(float(times[-1]), 1.0, is_date, zone, is_regular=False)
        steps = np.diff(times)
        usual = np.quantile(steps, 0.5, method="lower")
        alike = steps[np.abs(steps / usual - 1) < 0.2]
        even = cls(float(times[-1]), float(alike.mean()), is_date, zone)
        if not is_date:
            even = replace(even, decimals=next((n for n in range(7) if (times.round(n) == times).all()), None))
        else:
            even = replace(even, tick=max(round(np.median(alike) * DAY, 3), 1e-3) / DAY)
        calendar = (is_date and (even._by_months(times) or even._by_week(times))) or even
        is_regular = np.mean(np.abs(np.diff(calendar.counts(times)) - 1) < 0.2) >= MOSTLY
        return replace(calendar, is_regular=bool(is_regular))

    def counts(self, times: Floats) -> Floats:
        """How many steps each time lies after the last."""
        if not self.months and self.slots is None:
            return (times - self.last) / self.tick
        wall = self._on_the_wall(np.r_[self.last, times])
        if self.slots is None:
            counts = (12 * wall.year + wall.month).to_numpy() / self.months
        else:
            weeks, seconds = np.divmod(_seconds(wall), WEEK)
            counts = weeks * len(self.slots) + np.searchsorted(self.slots, seconds, side="right")
        return np.asarray(counts[1:] - counts[0], dtype=float)

    def following(self, steps: int) -> Floats:
        ahead = np.arange(1, steps + 1)
        if self.is_date and self.last + steps * self.tick * (7 if self.slots is not None else 1) > LATEST:
            raise InputError(f"{steps:,} steps reach beyond any calendar. Ask for fewer.")
        if not self.months and self.slots is None:
            times = self.last + self.tick * ahead
            return np.asarray(times if self.decimals is None else times.round(self.decimals))
        last = self._on_the_wall(np.array([self.last]))
        if self.slots is None:
            months = pd.period_range(last[0], periods=self.months * steps + 1, freq="M")[self.months :: self.months]
            days = pd.to_timedelta(np.minimum(self.day, months.days_in_month) - 1, unit="D")
            wall = months.to_timestamp() + days + (last[0] - last[0].normalize())
        else:
            week, second = divmod(_seconds(last)[0], WEEK)
            weeks, slot = np.divmod(np.searchsorted(self.slots, second, side="right") - 1 + ahead, len(self.slots))
            wall = pd.to_datetime((week + weeks) * WEEK + self.slots[slot], unit="s")
        return as_numbers(pd.Series(wall.tz_localize(self.zone, np.ones(steps, dtype=bool), "shift_forward")))

    def shown(self, times: Floats) -> pd.Series:
        """As the user's column holds them."""
        if self.is_date:
            dates = pd.Series(np.rint(times * DAY * 1000).astype("datetime64[ms]")).dt.as_unit("us")
            return pd.Series(dates.dt.tz_localize("UTC").dt.tz_convert(self.zone) if self.zone else dates)
        numbers = pd.Series([float(f"{time:.12g}") for time in times], dtype=float)
        return numbers if (numbers % 1).any() or numbers.abs().max() > 2**53 else numbers.astype("int64")

    @property
    def step(self) -> str:
        """What one is called."""
        if self.months:
            return {1: "month", 3: "quarter", 12: "year"}.get(self.months, "step")
        if self.slots is not None and self.tick == 1 and len(self.slots) < 7:
            return "working day"
        names = {1: "second", 60: "minute", 3600: "hour", DAY: "day", WEEK: "week"}
        return names.get(round(self.tick * DAY), "step") if self.is_date else "step"

    def _on_the_wall(self, times: Floats) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.shown(times)).tz_localize(None)

    def _by_months(self, times: Floats) -> "Calendar | None":
        months, wall = round(self.tick / MONTH), self._on_the_wall(times)
        day = 31 if wall.is_month_end.mean() >= MOSTLY else int(np.bincount(wall.day).argmax())
        on_the_day = np.mean(np.abs(wall.day - np.minimum(day, wall.days_in_month)) <= 3)
        return replace(self, months=months, day=day) if months and on_the_day >= MOSTLY else None

    def _by_week(self, times: Floats) -> "Calendar | None":
        """The times of the week that recur. A clock that ticks through them all is even, unless it ticks in days."""
        if self.tick > 7.1 or self.tick * DAY < 60 or (weeks := np.ptp(times) / 7) < FEWEST_WEEKS - 0.5:
            return None
        slots, counts = np.unique(_seconds(self._on_the_wall(times)) % WEEK, return_counts=True)
        recur = counts >= max(0.3 * weeks, 2)
        is_even = self.tick < 1 and recur.sum() * self.tick > 6.99
        if counts[recur].sum() < 0.95 * len(times) or is_even:
            return None
        return replace(self, slots=slots[recur])


def _seconds(wall: pd.DatetimeIndex) -> Floats:
    return np.asarray(np.rint(as_numbers(pd.Series(wall)) * DAY))
