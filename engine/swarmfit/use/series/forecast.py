"""The next steps of a series."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.series.past import Past
from swarmfit.notes import Note, note
from swarmfit.use.answers import Requirement, answers, beside, cautions, side_by_side
from swarmfit.words import count, listing

MOST_STEPS = 10_000
USUAL_STEPS = {"year": 5, "quarter": 8, "month": 24, "week": 26, "day": 28, "working day": 20, "hour": 48}


class Forecast(NamedTuple):
    times: pd.Series
    table: pd.DataFrame  # the answers
    notes: list[Note]


def past_of(model: FittedModel) -> Past:
    if model.past:
        return model.past
    if model.data.validation == "time":
        raise InputError("This model was saved without the end of its series. Fit it again to forecast with it.")
    raise InputError("Only a model of rows in time order can forecast. Fit one for later rows, with a time column.")


def usual_steps(model: FittedModel) -> int:
    """No further than was tried."""
    past = past_of(model)
    return min(USUAL_STEPS.get(past.calendar.step, 24), max(len(past.log) // 4, 1))


def future_inputs(model: FittedModel) -> list[str]:
    return [name for name in model.preparation.needs if name not in (model.data.target, model.preparation.time_column)]


def history(model: FittedModel) -> tuple[pd.Series, pd.Series]:
    """The times and values of the latest measurements."""
    past = past_of(model)
    log = past.log.take(np.flatnonzero(~np.isnan(past.log.y)))
    return _shown(past, log.times), pd.Series(log.y)


def next_times(model: FittedModel, steps: int) -> pd.Series:
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= MOST_STEPS:
        raise InputError(f"The steps of a forecast are a whole number from 1 to {MOST_STEPS:,}, not {steps!r}.")
    past = past_of(model)
    return _shown(past, past.calendar.following(int(steps)))


def _shown(past: Past, times: np.ndarray) -> pd.Series:
    if past.clock and past.clock.kind == "duration":
        return pd.Series(pd.to_timedelta(times, unit="s"), name=past.clock.source)
    return past.calendar.shown(times).rename(past.clock.source if past.clock else "Row")


def forecast(
    model: FittedModel,
    steps: int,
    inputs: pd.DataFrame | None = None,
    level: float = 0.95,
    requirement: Requirement | None = None,
) -> Forecast:
    """`inputs` has what is known of those steps: by their times if it has the time column, or else in their order."""
    past, times = past_of(model), next_times(model, steps)
    frame, notes = _future(model, times, inputs)
    absent = [name for name in future_inputs(model) if name not in frame or frame[name].isna().all()]
    frame = frame.assign(**dict.fromkeys(absent, np.nan))
    # An earlier value of an input is read from the rows before, so where there are such, the last one is held.
    held = absent if model.preparation.reach else []
    rows, stale, said = model.read(frame, held)
    notes += [
        each for each in said if each.kind not in ("follows_on", "stale") and each.values.get("column") not in absent
    ]
    if absent:
        notes.append(note("inputs_held" if held else "inputs_unknown", inputs=absent))
    if not past.calendar.is_regular:
        notes.append(note("uneven_steps"))

    # What is so of every row is said once, in a note.
    table = answers(model, rows, level, requirement, stale)
    is_given = ~np.isin(model.preparation.owners, absent)
    table["Caution"] = model.cautions(rows._replace(doubt=rows.doubt * is_given))
    notes += cautions(model, table, level)
    if absent:
        assumed = f"Assumed values of {listing(absent, most=3)}"
        table["Caution"] = [f"{assumed}; {other}" if other else assumed for other in table["Caution"]]
    return Forecast(times, table, notes)


def forecasts(
    models: Sequence[FittedModel],
    steps: int,
    inputs: pd.DataFrame | None,
    level: float,
    wanted: Sequence[Requirement | None],
) -> dict[str, Forecast]:
    pairs = zip(models, wanted, strict=True)
    return {model.target: forecast(_in_step(model, models), steps, inputs, level, own) for model, own in pairs}


def to_fill_in(models: Sequence[FittedModel], steps: int) -> pd.DataFrame:
    """The next times, and an empty column for each input."""
    names = dict.fromkeys(name for model in models for name in future_inputs(model))
    return next_times(_in_step(models[0], models), steps).to_frame().assign(**names)


def _in_step(model: FittedModel, models: Sequence[FittedModel]) -> FittedModel:
    """Targets that were last measured at different times are all forecast from the latest of those."""
    past, latest = past_of(model), max((past_of(each) for each in models), key=lambda each: each.log.times[-1])
    if past.log.times[-1] == latest.log.times[-1]:
        return model
    blank = replace(past.log.take(slice(-1, None)), times=latest.log.times[-1:])
    return replace(model, past=replace(past, log=past.log + replace(blank, values=blank.values * np.nan)))


def as_table(forecasts: Mapping[str, Forecast]) -> tuple[pd.DataFrame, list[Note]]:
    """The times, and then each target's answers."""
    first = next(iter(forecasts.values()))
    table = beside(first.times.to_frame(), side_by_side({name: each.table for name, each in forecasts.items()}))
    return table, [note for each in forecasts.values() for note in each.notes]


def _future(model: FittedModel, times: pd.Series, inputs: pd.DataFrame | None) -> tuple[pd.DataFrame, list[Note]]:
    clock = past_of(model).clock
    frame = times.to_frame() if clock else pd.DataFrame(index=times.index)
    if inputs is None:
        return frame, []
    wanted = future_inputs(model)
    inputs, notes = model.preparation.named(inputs, [clock.source] if clock else [])
    if wanted and not set(wanted) & set(inputs):
        raise InputError(f"The future inputs have none of {listing(wanted, 12)}. They have {listing(inputs, 12)}.")
    if clock and clock.source in inputs:
        calendar = past_of(model).calendar
        places = pd.Index(np.rint(calendar.counts(_every_time(clock.numbers(inputs[clock.source])[:, 0]))) - 1)
        if places.has_duplicates:
            raise InputError(f"Row {places.duplicated().argmax() + 1} of the future inputs repeats an earlier step.")
        inputs = inputs.set_axis(places)
    if len(lacking := frame.index.difference(inputs.index)):
        raise InputError(
            f"The future inputs lack {count(len(lacking), 'step')} of the {len(frame):,}, first that of "
            f"{str(times[lacking[0]]).removesuffix(' 00:00:00')}. Add them, or ask for fewer steps."
        )
    return frame.join(inputs.reindex(frame.index)[[name for name in wanted if name in inputs]]), notes


def _every_time(times: np.ndarray) -> np.ndarray:
    if np.isnan(times).any():
        raise InputError(f"Row {np.isnan(times).argmax() + 1} of the future inputs has no time that can be read.")
    return times
