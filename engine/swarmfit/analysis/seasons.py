"""The tick of a series, and the seasons that it repeats in."""

from collections.abc import Iterable

import numpy as np
from scipy.special import fdtrc

from swarmfit.arrays import Floats

YEAR = 365.2425
# A day, a week and a year where time counts days; the first is a year where it counts years.
CALENDAR = (1.0, 7.0, YEAR)
# Where time only counts the rows: quarters, weekdays, months and hours.
COUNTED = (4.0, 12.0, 24.0)
MOST_SEASONS = 2
MOST_HARMONICS = 6
LATEST_ROWS = 4000
BY_CHANCE = 0.01


def find_tick(time: Floats) -> float:
    """The usual step. Months differ in length, so it is the mean over all the ticks that the rows span."""
    steps = np.diff(np.unique(time))
    ticks = steps / steps[steps < 1.25 * np.quantile(steps, 0.2)].mean()
    is_even = np.abs(ticks - ticks.round()).max() < 0.25 and ticks.min() > 0.5
    tick = float(steps.sum() / ticks.round().sum() if is_even else np.median(steps))
    return next((size for size in (YEAR / 12, YEAR / 4, YEAR) if abs(tick / size - 1) < 0.01), tick)


def find_seasons(time: Floats, y: Floats, tick: float, cycle: float | None) -> tuple[float, ...]:
    """Periods in ticks, the shortest first. `time` is in the user's units, as is `cycle`, the spectrum's own peak."""
    ticks = (time[-LATEST_ROWS:] - time[0]) / tick
    usual = [size / tick for size in CALENDAR] + list(COUNTED) * bool(abs(tick - 1) < 1e-6)
    usual = [round(size) if abs(size - round(size)) < 0.02 else size for size in usual]
    found = _clear_in_steps(ticks, y[-LATEST_ROWS:], [size for size in usual if 2 <= size <= np.ptp(ticks) / 1.9])
    if cycle:
        peak = cycle / tick
        blur = 0.25 * peak / np.ptp(ticks)  # how far a peak can lie from its period, as a share of that
        if not any(abs(size / peak / max(round(size / peak), 1) - 1) < blur for size in found):
            alike = [size for size in usual if abs(size / peak - 1) < blur]
            found += alike[:1] or [peak] * _is_no_accident(ticks, y[-LATEST_ROWS:], peak)
    return tuple(sorted(map(float, found[:MOST_SEASONS])))


def _clear_in_steps(ticks: Floats, y: Floats, periods: Iterable[float]) -> list[float]:
    """Those that explain the steps from row to row, in which a wandering level is only noise. The surest first."""
    steps, left = np.diff(y), list(periods)
    design = np.ones((len(steps), 1))
    found: list[float] = []
    while left:
        wider = [np.hstack([design, np.diff(_waves(ticks, period), axis=0)]) for period in left]
        chances = [_chance(steps, design, each) for each in wider]
        if min(chances) > BY_CHANCE / len(left):
            break
        design = wider[best := int(np.argmin(chances))]
        found.append(left.pop(best))
    return [
        size for size in found if not any(size < other <= 2 * MOST_HARMONICS and other % size == 0 for other in found)
    ]


def _is_no_accident(ticks: Floats, y: Floats, period: float) -> bool:
    """A random walk's spectrum has peaks too. In steps of an eighth of the cycle, one must beat every other period."""
    size = max(int(period / 8 * len(y) / (np.ptp(ticks) + 1)), 1)
    ticks, y = (each[len(y) % size :].reshape(-1, size).mean(axis=1) for each in (ticks, y))
    angles, level = 2 * np.pi * ticks / period, np.ones((len(y) - 1, 1))
    wave = np.diff([np.sin(angles), np.cos(angles)]).T
    return _chance(np.diff(y), level, np.hstack([level, wave])) < BY_CHANCE / len(y)


def _waves(ticks: Floats, period: float) -> Floats:
    angles = 2 * np.pi / period * np.outer(ticks, np.arange(1, min(period // 2, MOST_HARMONICS) + 1))
    return np.hstack([np.sin(angles), np.cos(angles)])


def _chance(y: Floats, narrow: Floats, wide: Floats) -> float:
    """Of so large a gain from the wider design, by the F test."""
    fits = [np.linalg.lstsq(design, y, rcond=0.02) for design in (narrow, wide)]
    before, after = (np.sum((y - design @ fit[0]) ** 2) for design, fit in zip((narrow, wide), fits, strict=True))
    added, freedom = int(fits[1][2] - fits[0][2]), len(y) - int(fits[1][2])
    if min(added, freedom) < 1 or before <= 1e-18 * (y @ y):
        return 1.0
    return float(fdtrc(added, freedom, max(before - after, 0) / added / max(after / freedom, 1e-300)))
