"""A model takes in new measurements. Its hyperparameters stay as they were tuned."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from swarmfit.analysis.drift import find_drift
from swarmfit.arrays import Flags, Floats
from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.predictor import Predictor
from swarmfit.fitted.tracking import Tracking
from swarmfit.models.form import Rows
from swarmfit.notes import Note, note
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.tuning.large import MOST_EXACT_ROWS
from swarmfit.use.series.checking import runs_of
from swarmfit.use.series.news import news_in

# A model grows to this many rows, or by a quarter if that is more. Then its oldest rows make way.
MOST_ROWS = 3000
AT_ONCE = 200
# A value this many spans of the known targets beyond them all is a slip of the keyboard or a code.
GROSS_SPANS = 3.0
# Tuning again is due when the errors are this many times what the fit promised, or the rows this many times as many.
WORN, GROWN = 1.5, 2.0
RECENT_ROWS = 60
# A level that wanders soon follows a jump of this many standard deviations, but the trend and season are bent by it.
BREAK = 10.0


class Update(NamedTuple):
    model: FittedModel
    rows: int  # that it took in
    notes: list[Note]


def update(model: FittedModel, frame: pd.DataFrame) -> Update:
    """The frame holds the target too. A series also remembers the rows that still await theirs."""
    news = news_in(model, frame, follows_on=True)
    floor, ceiling = model.settings.limits
    if (breaks := np.clip(news.actual, floor, ceiling) != news.actual).any():
        raise InputError(f"The target in row {news.places[breaks][0] + 1} breaks the limits stated for it.")
    if len(gross := np.sort(news.places[_is_gross(model, news.actual)])):  # later rows must not look back on them
        frame, name = model.preparation.named(frame, [model.data.target])[0], model.data.target
        without = update(model, frame.assign(**{name: frame[name].mask(frame.index.isin(gross))}))
        return without._replace(notes=[note("gross_news", count=len(gross), rows=gross + 1), *without.notes])

    notes, predictor, log = list(news.notes), model.predictor, news.log
    floor, ceiling = predictor.target.limits  # one that was only guessed from the rows gives way
    floor = None if floor is None or (news.actual < floor).any() else floor
    ceiling = None if ceiling is None or (news.actual > ceiling).any() else ceiling
    predictor = replace(predictor, target=replace(predictor.target, limits=(floor, ceiling)))
    waiting = model.rows_late - 1
    with one_blas_thread():
        for start in range(0, len(news.places), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            rows, growth = news.rows.take(some), news.stale.growth[some]
            predictor = _taken_in(predictor, rows, news.actual[some], growth, waiting, _most_rows(model))
    past = model.past.remembering(log, model.preparation.reach) if model.past and log else None
    updated = replace(model, predictor=predictor, past=past)
    notes.append(note("updated" if len(news.places) else "nothing_new", rows=len(news.places), target=model.target))
    if len(predictor.known) < len(model.predictor.known) + len(news.places):
        notes.append(note("rows_let_go", rows=len(predictor.known)))
    return Update(updated, len(news.places), notes + tuning_due(updated))


def update_all(models: Sequence[FittedModel], frame: pd.DataFrame) -> list[Update]:
    """Of several targets, the frame need hold only some."""
    frame = frame.reset_index(drop=True)
    names = [model.data.target for model in models]
    if absent := [name for name in names if name not in models[0].preparation.named(frame, names)[0]]:
        frame = frame if absent == names else frame.assign(**dict.fromkeys(absent, np.nan))
    return [update(model, frame) for model in models]


def tuning_due(model: FittedModel) -> list[Note]:
    if (tracking := model.predictor.tracking) is None:
        return []
    scores = (ndtri(0.975) * tracking.errors / tracking.reaches)[-RECENT_ROWS:]
    factor, is_broken = float(np.sqrt(np.mean(scores**2))), np.abs(scores).max() > BREAK
    if factor > WORN and (is_broken or find_drift(scores, 0.0, runs_of(model), model.predictor.calibration.rows)):
        return [note("tuning_due_errors", factor=factor, rows=len(scores))]
    return [note("tuning_due_rows", rows=tracking.rows)] * (0 < (GROWN - 1) * len(model.seen) < tracking.rows)


def _is_gross(model: FittedModel, actual: Floats) -> Flags:
    """Unless most are, and there are several: then it is the process that has moved."""
    predictor = model.predictor
    scaled, blend = predictor.scaled_target(actual), predictor.response
    known = blend.rows.y if isinstance(blend, Blend) else blend.median(predictor.known)
    low, high = min(known.min(), -1), max(known.max(), 1)
    is_far = np.abs(scaled - np.clip(scaled, low, high)) > GROSS_SPANS * (high - low)
    return np.asarray(is_far & (is_far.sum() < 3 or is_far.mean() < 0.5))


def _most_rows(model: FittedModel) -> int:
    if isinstance(blend := model.predictor.response, Blend) and not blend.local:
        return min(max(MOST_ROWS, len(model.seen) * 5 // 4), MOST_EXACT_ROWS)
    return sys.maxsize


def _taken_in(predictor: Predictor, rows: Encoded, y: Floats, growth: Floats, waiting: int, most: int) -> Predictor:
    """Each row is first predicted from those before it, so many rows at once give what one at a time would."""
    x, response = predictor.completed(rows), predictor.response
    if rows.doubt.any():
        growth = growth * np.maximum(predictor.predict(*rows).spread / predictor.predict(rows.x).spread, 1.0)
    known = np.vstack([predictor.known, x])
    if isinstance(response, Blend):
        longer = response.with_rows(Rows(x, predictor.scaled_target(y), growth**-2.0), most)
        own = np.arange(len(longer.rows) - len(y), len(longer.rows))
        centre, spread = (
            response.predict(x) if longer.local else longer.from_first_rows(np.maximum(own - waiting, 1), own)
        )
        response, known = longer, known[-len(longer.rows) :]
    else:
        centre, spread = response.predict(x)
    reaches = growth * predictor.calibration.spreads(centre, spread) * predictor.calibration.shape.reach
    # A slope in time would run on without end.
    steady = x * ((np.arange(x.shape[1]) != predictor.time) | (predictor.horizon == 0))
    tracking = predictor.tracking or Tracking.start(x.shape[1])
    tracking = tracking.after(steady, predictor.target.latent(y) - centre, reaches, waiting)
    return replace(predictor, response=response, known=known, tracking=tracking)
