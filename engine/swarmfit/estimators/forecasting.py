"""Intervals for rows in time order, tried further ahead than the calibration folds reach."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from swarmfit.arrays import Flags, Floats, Fold, Folds, thinned
from swarmfit.fitted.calibration import Calibration, rows_needed
from swarmfit.tuning.calibrating import HeldOut
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.training import CALIBRATION_ROWS

# Each trial predicts this share of the rows in one go, from all that come before. They start at these shares.
REACH = 0.25
STARTS = (0.35, 0.45, 0.55, 0.65, 0.75)


def for_later_rows(
    calibration: Calibration, predict: Callable[[Folds], HeldOut], problem: Problem, latent: Floats, kept: Flags
) -> tuple[Calibration, float]:
    """The calibration, and how many times wider it has become at the far end of a trial.

    Where time is an input, a trend goes astray, so the width grows with the distance ahead. One trend is one piece
    of evidence, however many rows follow it. So several are tried, and the worst sets the rate.
    """
    if len(latent) < 4 * rows_needed(0.95):
        return calibration, 1.0
    starts = STARTS[-1:] if problem.time is None else STARTS
    trials = [trial for start in starts if all(map(len, trial := _trial(start, problem.scheme.gap, kept)))]
    if not trials:
        return calibration, 1.0
    far = predict(trials)
    if problem.time is None:
        widening = calibration.shortfall(latent[far.rows], far.centre, far.spread)
        return calibration.widened(widening), widening

    time, drift = problem.rows.x[:, problem.time], 0.0
    places = np.split(np.arange(len(far.rows)), np.cumsum([len(later) for _, later in trials])[:-1])
    for (rows, later), own in zip(trials, places, strict=True):
        ahead = time[later] - time[rows].max()
        drift = max(drift, calibration.drift_needed(latent[later], far.centre[own], far.spread[own], ahead))
    usual = float(np.median(calibration.spreads(far.centre, far.spread)))
    return replace(calibration, drift=drift), float(np.hypot(1.0, drift * REACH * np.ptp(time) / usual))


def _trial(start: float, gap: int, kept: Flags) -> Fold:
    first = int(start * len(kept))
    rows, later = np.arange(max(first - gap, 0)), np.arange(first, min(first + int(REACH * len(kept)) + 1, len(kept)))
    later = later[kept[later]]
    return rows[kept[rows]], later[thinned(len(later), CALIBRATION_ROWS)]
