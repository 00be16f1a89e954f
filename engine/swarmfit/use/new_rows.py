"""A file of rows to predict, read as the model's own table was."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from swarmfit.arrays import Indices
from swarmfit.data.cells import Kind
from swarmfit.data.encoding import Column
from swarmfit.data.gaps import Encoded
from swarmfit.data.reader import loose_name, read_table
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.series.ageing import Stale
from swarmfit.notes import Note, note


class NewRows(NamedTuple):
    frame: pd.DataFrame
    as_written: pd.DataFrame  # to give back beside the predictions
    notes: list[Note]


def read_new_rows(models: Sequence[FittedModel], source: str | os.PathLike[str] | bytes, **options: Any) -> NewRows:
    columns = {column.source: column for model in models for column in reversed(model.preparation.columns)}
    # What a series is put in order by, and what a check compares with, need be no input.
    others = [Column(model.data.target, "number") for model in models]
    others += [model.past.clock for model in models if model.past and model.past.clock]
    columns, habits = {column.source: column for column in others} | columns, models[0].habits
    kinds = {name: "duration" if name in habits.durations else _kind(column) for name, column in columns.items()}
    levels = {name: column.levels for name, column in columns.items() if kinds[name] == "category"}
    options["missing"] = (*habits.missing, *(options.get("missing") or ()))
    table = read_table(source, kinds=kinds, levels=levels, day_first_if_unsure=habits.day_first, **options)

    frame, known = table.frame.copy(), {loose_name(name): column for name, column in columns.items()}
    for name in frame.columns:  # a model from the library may hold these in pandas' own types
        if (column := known.get(loose_name(name))) and column.kind == "duration":
            frame[name] = pd.to_timedelta(frame[name], unit="h")
        elif column and column.zone and name in table.zoned:
            frame[name] = frame[name].dt.tz_localize("UTC")
    return NewRows(frame, table.as_written, [each for each in table.remarks if each.kind != "missing_code"])


def as_inputs(
    models: Sequence[FittedModel], frame: pd.DataFrame, rows: Indices | None = None
) -> tuple[list[tuple[Encoded, Stale]], list[Note]]:
    """Each model's reading of the frame. If only some `rows` are wanted, the rest are their history."""
    read = [model.read(frame) for model in models]
    if rows is not None:
        return [(encoded.take(rows), stale.take(rows)) for encoded, stale, _ in read], []
    return [(encoded, stale) for encoded, stale, _ in read], [each for *_, notes in read for each in notes]


def _kind(column: Column) -> Kind:
    """Codes such as 1.5 were read as numbers, whichever decimal mark they had."""
    codes = pd.to_numeric(pd.Series(column.levels, dtype="str"), errors="coerce")
    were_numbers = (codes % 1).any() and [f"{code:.15g}" for code in codes] == list(column.levels)
    return "number" if were_numbers else column.kind


def by_position(
    frame: pd.DataFrame, notes: list[Note], model: FittedModel, is_named: bool
) -> tuple[pd.DataFrame, list[Note]]:
    """A model that was fitted on an array takes its columns in their order."""
    if is_named or frame.shape[1] != len(model.data.inputs):
        return frame, notes
    return frame.set_axis(model.data.inputs, axis=1), [*notes, note("by_position")]
