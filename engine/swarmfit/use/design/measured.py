"""The rows that models were fitted to, back in the user's units. A saved model has no other table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats
from swarmfit.data.encoding import Column
from swarmfit.errors import InputError
from swarmfit.fitted.blend import Blend
from swarmfit.fitted.model import FittedModel
from swarmfit.use.design.goal import Goal, Limit
from swarmfit.use.design.space.levers import Lever, with_new_levels
from swarmfit.use.design.space.patterns import mixtures

# Scaling and undoing it leaves about this many digits as they were.
DIGITS = 12
# Keys that are no text cannot be a user's column. This one counts the rows that have the same inputs.
REPLICATE = 0.5


@dataclass(frozen=True, eq=False)
class Measured:
    levers: tuple[Lever, ...]
    points: Floats
    values: dict[str, Floats]  # by target; NaN where it was not measured

    @classmethod
    def of(cls, models: Sequence[FittedModel]) -> "Measured":
        for model in models:
            if objection := why_not(model):
                raise InputError(objection)
        levers: dict[str, Lever] = {}
        tables = [_table(model, place, levers) for place, model in enumerate(models)]
        rows = reduce(lambda a, b: a.merge(b, how="outer", on=list(a.columns.intersection(b.columns))), tables)
        rows = rows.iloc[np.argsort(rows[[~place for place in range(len(models))]].min(axis=1), kind="stable")]
        for column in (column for model in models for column in model.unused if not column.back):
            levers.setdefault(column.name, _unused(column))
        data = models[0].data
        ordered = [levers[name] for name in data.inputs if name in levers]
        ordered = [replace(each, coded=each.name in data.categories, tried=len(each.levels)) for each in ordered]
        usual = {
            each.name: each.held if each.name not in rows else rows[each.name].dropna().iloc[0] for each in ordered
        }
        points = rows.reindex(columns=list(usual)).fillna(usual).to_numpy(dtype=float)
        return cls(tuple(ordered), points, {model.target: rows[place].to_numpy() for place, model in enumerate(models)})

    def with_levels(self, goal: Goal, candidates: pd.DataFrame | None = None) -> "Measured":
        return replace(self, levers=with_new_levels(self.levers, goal, candidates))


def survey(models: Sequence[FittedModel]) -> tuple[tuple[Lever, ...], tuple[Limit, ...], dict[str, float]]:
    """What a goal can be stated in: the inputs, their constant sums, and the targets with a usual value of each."""
    measured = Measured.of(models)
    usual = {name: float(np.nanquantile(values, 0.5, method="lower")) for name, values in measured.values.items()}
    return measured.levers, tuple(mixtures(measured.levers, measured.points)), usual


def why_not(model: FittedModel) -> str:
    """Empty if recipes can be designed with it."""
    if model.preparation.reach:
        return "This model reads earlier rows of a series, which no recipe can set. Fit it with no delay or history."
    if not isinstance(model.predictor.response, Blend):
        return "This baseline cannot tell where it is unsure, so it cannot design. Use PSO-GPR or BSA-LSSVM."
    return ""


def _table(model: FittedModel, place: int, levers: dict[str, Lever]) -> pd.DataFrame:
    """Its inputs, its target under `place`, and its rows' order under `~place`. `levers` is added to."""
    predictor, blend, owners = model.predictor, model.predictor.response, np.array(model.preparation.owners)
    assert isinstance(blend, Blend)
    own = np.full(len(blend.rows), True) if blend.task is None else blend.rows.x[:, -1] == blend.task
    x, table = predictor.scaling.undo(blend.rows.x[own, : len(owners)]), pd.DataFrame()
    for column in model.preparation.columns:
        inputs = np.flatnonzero(owners == column.name)
        if column.kind == "category":
            lever = levers.get(column.name, Lever(column.name, "category", levels=column.levels))
            lever = levers[column.name] = lever.including(column.levels)
            table[column.name] = lever.numbers(pd.Series(column.levels))[_levels_of(column, x[:, inputs])]
            continue
        table[column.name] = values = _tidied(x[:, inputs[0]])
        low, high = (float(end[inputs[0]]) for end in (predictor.scaling.low, predictor.scaling.high))
        if not predictor.scaling.wild[inputs[0]]:  # an update may have gone further
            low, high = min(low, values.min()), max(high, values.max())
        # What stands in for a gap need not be whole.
        gaps = 0.0 if predictor.observed is None else 1 - predictor.observed[inputs[0]]
        whole = column.kind == "number" and bool(np.mean(values % 1 != 0) <= 1.2 * gaps < 0.5)
        held = high if column.kind == "date" else None
        levers.setdefault(column.name, Lever(column.name, column.kind, low, high, (), whole, held, column.zone))
    table[REPLICATE] = table.groupby(list(table.columns)).cumcount()
    table[place] = _tidied(predictor.target.centre + predictor.target.unit * blend.rows.y[own])
    table[~place] = np.arange(len(table)) / len(table)
    return table


def _levels_of(column: Column, x: Floats) -> np.ndarray:
    """The place of the level whose encoding each row is nearest to."""
    encodings = column.encode(pd.Series(column.levels)).x
    return np.asarray(np.argmin(np.sum(encodings**2, axis=1) - 2 * x @ encodings.T, axis=1))


def _tidied(values: Floats) -> Floats:
    size = np.abs(values).max()
    return np.round(values, DIGITS - int(np.ceil(np.log10(size)))) if size else values


def _unused(column: Column) -> Lever:
    if column.kind == "category":
        levels = column.levels or ("",)
        return Lever(column.name, "category", levels=levels, held=0.0)
    usual = column.fill[0]
    return Lever(column.name, column.kind, usual, usual, held=usual, zone=column.zone)
