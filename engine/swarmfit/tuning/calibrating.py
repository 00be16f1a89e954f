"""Intervals, sized on rows that neither tuned nor fitted the model that predicts them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from swarmfit.arrays import Flags, Floats, Fold, Folds, Indices, thinned
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.calibration import Calibration, rows_needed
from swarmfit.fitted.distribution import Distribution
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.baselines import Learner
from swarmfit.tuning.problem import CALIBRATION_ROWS, Problem, Recipe, Screened, Tuned

FEWEST_TO_RETUNE = 3
# In time order, each trial predicts this share of the rows in one go, from all before. They start at these shares.
REACH = 0.25
STARTS = (0.35, 0.45, 0.55, 0.65, 0.75)


class Calibrated(NamedTuple):
    """Of one target."""

    calibration: Calibration
    places: Indices  # among its training rows, those that were held out
    held_out: Distribution
    evaluations: int
    widening: float  # of the intervals, at the far end of a trial in time order


class _HeldOut(NamedTuple):
    """In the latent units of the leading member."""

    rows: Indices
    centre: Floats
    spread: Floats
    evaluations: int


def calibrate(
    method: Recipe | Learner,
    retunes: bool,
    tuned: Tuned,
    problem: Problem,
    screened: Screened,
    workers: Workers,
    monitor: Monitor,
) -> dict[str, Calibrated]:
    light = Tuned(tuned.members, searched=tuned.searched, local=tuned.local)
    seconds = 0.0 if isinstance(method, Learner) else method.seconds(problem.settings, *problem.rows.x.shape)[1]

    def hold_out(folds: Folds, monitor: Monitor) -> _HeldOut:
        """After a cancel, the parameters stay as they were tuned."""
        done: list[_HeldOut] = []
        while len(done) < len(folds):
            task = partial(_predict_fold, method, retunes and not monitor.cancelled(), light, problem)
            done += workers.map(task, folds[len(done) :][: workers.count], seconds * retunes)
            monitor.advance(len(done) / len(folds))
        rows, centres, spreads, evaluations = zip(*done, strict=True)
        return _HeldOut(np.concatenate(rows), np.concatenate(centres), np.concatenate(spreads), sum(evaluations))

    held, found = hold_out(screened.folds, monitor), {}
    for name, own in problem.rows_of_targets.items():
        target, is_own = tuned.mapped(problem.targets[name]), np.isin(held.rows, own)
        latent = target.transform.forward(problem.rows.y, target.power) if target.transform else problem.rows.y
        rows, centre, spread = held.rows[is_own], held.centre[is_own], held.spread[is_own]
        # Copies and outliers have no say, unless no other row was held out.
        says = screened.sound[rows] | ~screened.sound[rows].any()
        calibration, widening = Calibration.fit(latent[rows[says]], centre[says], spread[says], problem.is_series), 1.0
        if problem.is_series and not monitor.cancelled():
            predict = partial(hold_out, monitor=monitor.silent())
            calibration, widening = _for_later_rows(calibration, predict, problem, latent, screened.kept)
        held_out = calibration.apply(centre, spread, target)
        found[name] = Calibrated(calibration, rows - own[0], held_out, held.evaluations, widening)
    return found


def _predict_fold(method: Recipe | Learner, retunes: bool, tuned: Tuned, problem: Problem, fold: Fold) -> _HeldOut:
    inner, held = problem.take(fold[0]), problem.rows.take(fold[1])
    if isinstance(method, Learner):
        return _HeldOut(fold[1], *method.learn(inner).predict(held.x, held.weights), 0)
    can_retune = len(np.unique(inner.scheme.groups)) >= FEWEST_TO_RETUNE + inner.scheme.gap
    retuned = method.retune(tuned, inner) if retunes and can_retune else tuned
    blend = Blend(retuned.members, inner.rows, tuned.local, reference=tuned.members[0])
    return _HeldOut(fold[1], *blend.predict(held.x, held.weights), retuned.evaluations)


def _for_later_rows(
    calibration: Calibration, predict: Callable[[Folds], _HeldOut], problem: Problem, latent: Floats, kept: Flags
) -> tuple[Calibration, float]:
    """Tried further ahead than the folds reach.

    Where time is an input, a trend goes astray, so the width grows with the distance ahead. One trend is one piece
    of evidence, however many rows follow it. So several are tried, and the worst sets the rate.
    """
    starts = STARTS[-1:] if problem.time is None else STARTS
    trials = [trial for start in starts if all(map(len, trial := _trial(start, problem.scheme.gap, kept)))]
    if len(latent) < 4 * rows_needed(0.95) or not trials:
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
