"""Predictions beside the measurements that came later: whether the model still keeps its promise."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.analysis.drift import FEWEST_ROWS, find_drift
from swarmfit.analysis.metrics import covered
from swarmfit.analysis.series import autocorrelation
from swarmfit.arrays import Floats, thinned
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.notes import Note, note
from swarmfit.use.series.news import News, measured_in, news_in

SHARED_ROWS = 200
# An input has moved when its mean is this many training deviations away, or its scatter this many times as large.
MOVED, SCATTERED = 1.0, 2.0


class Check(NamedTuple):
    """Of the rows with a measurement that the model has not had, in time order."""

    times: pd.Series  # or their row numbers
    actual: Floats
    predicted: Distribution
    start: int | None  # the first of them at which it had drifted
    verdict: Note

    @property
    def drifted(self) -> bool:
        return self.start is not None


def check(model: FittedModel, frame: pd.DataFrame, level: float = 0.95) -> Check | None:
    """None if the table has no measurement that is new to the model."""
    if np.isnan(measured_in(model, frame)).all() or not len((news := news_in(model, frame, follows_on=False)).places):
        return None
    predicted, past = model.predictor.predict(*news.rows).widened(news.stale.growth), model.past
    times = pd.Series(news.places + 1, name="Row")
    if past and past.clock and news.times is not None:
        times = past.calendar.shown(news.times).rename(past.clock.source)
    drift = None
    if len(times) >= FEWEST_ROWS:
        scores = predicted.normal_scores(news.actual)
        drift = find_drift(scores, _shared(model, news), runs_of(model), model.predictor.calibration.rows)

    since = np.arange(drift.start if drift else 0, len(times))
    errors = news.actual[since] - predicted.mean[since]
    found = {
        "target": model.target,
        "rows": len(since),
        "error": float(np.sqrt(np.mean(errors**2))),
        "promised": float(np.sqrt(np.mean(predicted.std[since] ** 2))),
        "held": float(covered(news.actual[since], predicted.take(since).interval(level)).mean()),
        "percent": 100 * level,
    }
    if drift is None:
        kind = "no_drift" if len(times) >= FEWEST_ROWS else "too_few_to_check"
        return Check(times, news.actual, predicted, None, note(kind, **found))
    when = str(times[drift.start]).removesuffix(" 00:00:00")
    when = when if times.dtype.kind == "M" else f"{'row' if news.times is None else times.name} {when}"
    moved = _moved(model, news, since)
    cause = note("inputs_moved", inputs=moved) if moved else note("no_input_moved")
    verdict = note(f"drift_{drift.kind}", since=when, bias=abs(float(errors.mean())), note=cause, **found)
    return Check(times, news.actual, predicted, drift.start, verdict)


def checks(models: Sequence[FittedModel], frame: pd.DataFrame, level: float = 0.95) -> dict[str, Check]:
    """Of each target that can be checked. Rows to predict may hold anything under its name, and that is no fault."""
    found = {}
    for model in models:
        with suppress(InputError):
            found[model.target] = check(model, frame, level)
    return {target: each for target, each in found.items() if each}


def runs_of(model: FittedModel) -> float:
    """How closely one error follows another, besides any wandering that the model allows for.

    With a target that is known late, errors overlap, and as many of them as it is late are worth one.
    """
    if not (model.past and model.misses):
        return 0.0
    overlap = (model.rows_late - 1) / (model.rows_late + 1)
    return overlap if model.predictor.wanders else max(overlap, autocorrelation(model.misses.scores))


def _shared(model: FittedModel, news: News) -> float:
    """The share of their variance that the errors have in common, by the model's own doubt and by a stale value."""
    later = np.arange(len(news.places) // 2, len(news.places))
    some = later[thinned(len(later), SHARED_ROWS)]
    own = 1 - np.clip(model.predictor.shared_error(news.rows.x[some]).mean(), 0, 1)
    return float(1 - own * np.mean(news.stale.growth[some] ** -2.0))


def _moved(model: FittedModel, news: News, since: np.ndarray) -> list[str]:
    """The furthest first. Time is meant to move, and earlier values only repeat the others."""
    predictor, preparation = model.predictor, model.preparation
    x, known = predictor.scaling.apply(news.rows.x[since]), predictor.known
    unit = np.where(np.ptp(known, axis=0), known.std(axis=0), np.inf)
    shifts = np.abs(x.mean(axis=0) - known.mean(axis=0)) / unit / np.hypot(MOVED, 2.5 / np.sqrt(len(x)))
    sizes, owners = np.maximum(shifts, x.std(axis=0) / unit / SCATTERED), np.array(preparation.owners)
    names = [each.name for each in preparation.columns if not each.back and each.source != preparation.time_column]
    moves = {name: sizes[owners == name].max() for name in names}
    return sorted((name for name in names if moves[name] > 1), key=lambda name: -moves[name])
