"""Intervals, sized on rows that neither tuned nor fitted the model that predicts them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from swarmfit.arrays import Flags, Floats, Fold, Folds, Indices, thinned
from swarmfit.data.splits import Scheme, number_rows
from swarmfit.fitted.blend import Blend, Member
from swarmfit.fitted.calibration import Calibration, rows_needed
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.predictor import Families
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor
from swarmfit.tuning.baselines import Learner
from swarmfit.tuning.problem import CALIBRATION_ROWS, FEW_GROUPS, Problem, Recipe, Screened, Tuned
from swarmfit.tuning.screening import calibration_folds
from swarmfit.tuning.series.origins import REACH, by_rolling_origins

FEWEST_TO_RETUNE = 3
# With more rows than this, the kind of row that the model is not wanted for is calibrated without tuning again.
CHEAP_ROWS = 400
# In time order, each trial predicts many rows in one go, from all before. They start at these shares of the rows.
STARTS = (0.35, 0.45, 0.55, 0.65, 0.75)


class Calibrated(NamedTuple):
    """Of one target."""

    calibration: Calibration
    places: Indices  # among its training rows, those that were held out
    held_out: Distribution
    evaluations: int
    widening: float  # of the intervals, at the far end of a trial in time order
    families: Families | None = None
    other_kind: tuple[Indices, Distribution] | None = None  # as `places` and `held_out`, for `families.other`


class _HeldOut(NamedTuple):
    """In the latent units of the leading member."""

    rows: Indices
    centre: Floats
    spread: Floats
    evaluations: int
    members: tuple[tuple[Member, ...], ...] = ()  # as each fold tuned them

    def where(self, flags: Flags) -> "_HeldOut":
        """Those that are flagged, among all the rows; or all, if none is."""
        some = flags[self.rows] | ~flags[self.rows].any()
        return _HeldOut(self.rows[some], self.centre[some], self.spread[some], self.evaluations)


def calibrate(
    method: Recipe | Learner,
    thoroughly: bool,
    tuned: Tuned,
    problem: Problem,
    screened: Screened,
    workers: Workers,
    monitor: Monitor,
) -> dict[str, Calibrated]:
    light = Tuned(tuned.members, searched=tuned.searched, local=tuned.local)
    seconds = 0.0 if isinstance(method, Learner) else method.seconds(problem.settings, *problem.size)[1]

    retunes = thoroughly and not screened.is_tuned_apart

    def hold_out(folds: Folds, monitor: Monitor, retunes: bool = retunes) -> _HeldOut:
        """After a cancel, the parameters stay as they were tuned."""
        done: list[_HeldOut] = []
        while len(done) < len(folds):
            task = partial(_predict_fold, method, retunes and not monitor.cancelled(), light, problem)
            done += workers.map(task, folds[len(done) :][: workers.count], seconds * retunes)
            monitor.advance(len(done) / len(folds))
        rows, centres, spreads, evaluations, members = zip(*done, strict=True)
        return _HeldOut(
            np.concatenate(rows), np.concatenate(centres), np.concatenate(spreads), sum(evaluations), sum(members, ())
        )

    held, found = hold_out(screened.folds, monitor), {}
    inputs = np.array(problem.family) if problem.family and thoroughly and not monitor.cancelled() else None
    groups, has_sibling, other = problem.scheme.groups, np.ones(len(problem.rows), dtype=bool), held
    if inputs is not None:
        groups = number_rows(problem.rows.x[:, inputs])
        scheme = (
            Scheme.of_settings(number_rows(problem.rows.x[:, : len(problem.names)]))
            if problem.by_groups
            else Scheme(groups)
        )
        folds = calibration_folds(problem, scheme, screened.kept)
        other = hold_out(folds, monitor.silent(), retunes and len(problem.rows) < CHEAP_ROWS)
        for rows, left_out in folds if problem.by_groups else screened.folds:
            has_sibling[left_out] = np.isin(groups[left_out], groups[rows])

    for name, own in problem.rows_of_targets.items():
        target, is_own = tuned.mapped(problem.targets[name]), np.isin(np.arange(len(problem.rows)), own)
        latent = target.transform.forward(problem.rows.y, target.power) if target.transform else problem.rows.y

        def sized(some: _HeldOut, is_new: bool, latent: Floats = latent) -> Calibration:
            """Copies and outliers have no say."""
            some = some.where(screened.sound)
            if is_new:
                return _for_new_groups(latent[some.rows], some, groups[some.rows], len(problem.family))
            some = some.where(has_sibling)
            return Calibration.fit(latent[some.rows], some.centre, some.spread, even=problem.is_series)

        mine = held.where(is_own)
        calibration, widening = sized(mine, problem.by_groups), 1.0
        if tuned.members and tuned.members[0].form.wander and not tuned.local and screened.stand_ins is None:
            calibration, widening = by_rolling_origins(tuned.members[0], held.members, problem, screened)
        elif problem.is_series and not monitor.cancelled():
            predict = partial(hold_out, monitor=monitor.silent())
            calibration, widening = _for_later_rows(calibration, predict, problem, latent, screened.kept)
        held_out = calibration.apply(mine.centre, mine.spread, target)
        found[name] = Calibrated(calibration, mine.rows - own[0], held_out, held.evaluations, widening)
        if inputs is not None:
            theirs = other.where(is_own).where(has_sibling | (not problem.by_groups))
            families = Families(inputs, sized(theirs, not problem.by_groups), other_is_new=not problem.by_groups)
            found[name] = found[name]._replace(
                held_out=families.apply(held_out, mine.spread, has_sibling[mine.rows] & (not problem.by_groups)),
                families=families,
                other_kind=(theirs.rows - own[0], families.other.apply(theirs.centre, theirs.spread, target)),
            )
    return found


def _for_new_groups(actual: Floats, held: _HeldOut, groups: Indices, inputs: int) -> Calibration:
    """A group's errors go together, so each group is one piece of evidence, as in Student's prediction interval."""
    count = max(len(np.unique(groups)), 3)
    # A few groups can be fitted too well by luck, and then a model is surer than it has any right to be.
    spread = np.maximum(held.spread, np.quantile(held.spread, 0.75 if count < FEW_GROUPS else 0))
    calibration = Calibration.fit(actual, held.centre, spread, even=count < FEW_GROUPS)
    terms = 1 + min(inputs, count // 3)
    return calibration.widened(_student(count, terms) / _student(max(len(groups), count), terms))


def _student(count: int, terms: int) -> float:
    return float(stdtrit(count - terms, 0.975) * np.sqrt(1 + terms / count))


def _predict_fold(method: Recipe | Learner, retunes: bool, tuned: Tuned, problem: Problem, fold: Fold) -> _HeldOut:
    inner, held = problem.take(fold[0]), problem.rows.take(fold[1])
    if isinstance(method, Learner):
        return _HeldOut(fold[1], *method.learn(inner).predict(held.x, held.weights), 0)
    can_retune = len(np.unique(inner.scheme.groups)) >= FEWEST_TO_RETUNE + inner.scheme.gap
    retuned = method.retune(tuned, inner) if retunes and can_retune else tuned
    blend = Blend(retuned.members, inner.rows, tuned.local, reference=tuned.members[0])
    return _HeldOut(fold[1], *blend.predict(held.x, held.weights), retuned.evaluations, (retuned.members,))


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
        drift = max(drift, calibration.drift_needed(latent[later], far.centre[own], far.spread[own], ahead, 0.9))
    usual = float(np.median(calibration.spreads(far.centre, far.spread)))
    return replace(calibration, drift=drift), float(np.hypot(1.0, drift * REACH * np.ptp(time) / usual))


def _trial(start: float, gap: int, kept: Flags) -> Fold:
    first = int(start * len(kept))
    rows, later = np.arange(max(first - gap, 0)), np.arange(first, min(first + int(REACH * len(kept)) + 1, len(kept)))
    later = later[kept[later]]
    return rows[kept[rows]], later[thinned(len(later), CALIBRATION_ROWS)]
