"""The rows of a table that bring a model a measurement that it has not had."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, Indices
from swarmfit.data.cells import as_numbers, kind_of
from swarmfit.data.gaps import Encoded
from swarmfit.data.splits import number_rows
from swarmfit.errors import InputError
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.series.ageing import Stale
from swarmfit.fitted.series.log import Log
from swarmfit.notes import Note, note
from swarmfit.words import listing


class News(NamedTuple):
    """In time order."""

    places: Indices  # in the table
    rows: Encoded
    stale: Stale
    actual: Floats
    times: Floats | None  # if the table has them
    log: Log | None  # all that a series has had, with the table
    notes: list[Note]


def measured_in(model: FittedModel, frame: pd.DataFrame) -> Floats:
    """The target in each row, or NaN."""
    frame, name = model.preparation.named(frame, [model.data.target])[0], model.data.target
    return as_numbers(model.preparation.cleaned(frame.reindex(columns=[name]))[name])


def news_in(model: FittedModel, frame: pd.DataFrame, follows_on: bool) -> News:
    """Rows with no time are taken to come next if they are said to follow on."""
    named, name = model.preparation.named(frame, [model.data.target])[0], model.data.target
    if name not in named:
        raise InputError(f"The measurements need the column {name!r}. The table has {listing(frame, 12)}.")
    if kind_of(named[name]) != "number":
        raise InputError(f"The target must be a column of numbers, and {name!r} is not.")
    if np.isinf(y := measured_in(model, frame)).any():
        raise InputError(f"{name!r} is infinite in row {np.isinf(y).argmax() + 1}.")

    if (follower := model.follower) is None:
        every, notes = model.preparation.new_rows(frame)
        places = np.flatnonzero(~np.isnan(y) & ~_is_known(model, every, y))
        rows, stale, times, log = every.take(places), Stale.none(len(places)), None, None
    else:
        joined, notes = follower.join(frame, follows_on)
        if joined.is_astray.any() and model.preparation.reach:
            raise InputError(
                f"Row {joined.is_astray.argmax() + 1} is earlier than the model's last row, but differs from the row "
                "that it has for that time. Correct its time, or fit the whole log again."
            )
        places = np.flatnonzero(joined.is_news)
        places, log = places[np.argsort(joined.places[places])], joined.log
        if not follows_on:  # with no times, rows from before its memory can only be told by their values
            places = places[~_is_known(model, log.rows.take(joined.places[places]), y[places])]
        if not (joined.places[places] < model.preparation.reach).any():
            notes = [each for each in notes if each.kind != "looks_back"]
        rows, stale = follower.read(log, joined.places[places])
        times = log.times[joined.places[places]] if follower.has_clock(frame) else None
    if known := np.sum(~np.isnan(y)) - len(places):
        notes.append(note("already_known", rows=known))
    return News(places, rows, stale, y[places], times, log, notes)


def _is_known(model: FittedModel, rows: Encoded, y: Floats) -> np.ndarray:
    """Whether the model was fitted on a row just like each. A gap was filled in its own way, so it is not compared."""
    predictor, is_known = model.predictor, np.zeros(len(y), dtype=bool)
    ours, theirs = predictor.known, predictor.scaling.apply(rows.x)
    is_given = rows.doubt == 0
    if isinstance(blend := predictor.response, Blend):
        ours = np.c_[blend.rows.x[:, : theirs.shape[1]], blend.rows.y]
        theirs, is_given = np.c_[theirs, np.nan_to_num(predictor.scaled_target(y))], np.c_[is_given, ~is_known]
    patterns = number_rows(is_given.astype(float))
    for pattern in np.unique(patterns):
        some = np.flatnonzero(patterns == pattern)
        if (given := is_given[some[0]]).sum() > 1 or given.all():
            mix = np.random.default_rng(0).uniform(1, 2, len(given)) * given
            known, new = np.sort(ours @ mix), theirs[some] @ mix
            is_known[some] = np.searchsorted(known, new + 1e-11) > np.searchsorted(known, new - 1e-11)
    return is_known
