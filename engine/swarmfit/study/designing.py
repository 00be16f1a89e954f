"""A study's part in designing: which of its models are used, and how a filled run sheet joins its table."""

from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd

from swarmfit.data.reader import Table
from swarmfit.errors import InputError
from swarmfit.fitted.preparation import by_loose_names
from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import note
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.measured import why_not
from swarmfit.use.design.recipes import Recipes, best_recipes
from swarmfit.use.design.space.levers import Lever, as_points
from swarmfit.words import listing

FRONT_POINTS, RECIPES = 11, 5
CONTINUED = ", continued"


def designers(results: Results) -> list[str]:
    """One target's methods that can design, with the tuned one that did best on validation first."""
    tuned = sorted(results.tuned, key=lambda pair: pair[1].parts["validation"].error)
    return [task.method for task, run in tuned if run.model]


def usual_count(goal: Goal) -> int:
    return FRONT_POINTS if len(goal.aims) == 2 else RECIPES


def recommendation(results: Results, goal: Goal | None) -> Recipes | None:
    models = [view.model(designers(view)[0]) for view in results.by_target.values()]
    if not (goal and goal.wants_something) or any(map(why_not, models)):
        return None
    return best_recipes(models, goal, usual_count(goal))


def unmeasured(source: Source, data: DataSettings) -> pd.DataFrame:
    """The inputs of the table's rows that have no result."""
    frame = source.cleaned(data)
    return frame.loc[source.frame[list(data.targets)].isna().all(axis=1), list(data.inputs)]


def columns_to_fill(data: DataSettings) -> list[str]:
    """What a new row needs beside its inputs."""
    needed = [*data.targets, data.weight_by, *data.group_by, data.time_column]
    return [name for name in dict.fromkeys(needed) if name and name not in data.inputs]


class Continued(NamedTuple):
    source: Source
    goal: Goal  # with the runs that are still under way


def continued(source: Source, data: DataSettings, goal: Goal, sheet: Table) -> Continued:
    """Rows with a result join the table, unless it has them already. The others are under way."""
    rows, _ = by_loose_names(sheet.frame, list(source.frame.columns))
    if absent := [name for name in data.inputs if name not in rows]:
        raise InputError(f"The run sheet lacks {listing(absent, 12)}. It has {listing(sheet.frame.columns, 12)}.")
    rows, own = rows.reindex(columns=source.frame.columns), source.frame.iloc[: len(source.frame) - source.test_rows]
    inputs, targets, pending = list(data.inputs), list(data.targets), pd.DataFrame(list(goal.pending))
    levers = [Lever.of(name, pd.concat([own[name], rows[name]])) for name in (*inputs, *targets)]

    def keys(table: pd.DataFrame, columns: int) -> pd.Series:
        """A spreadsheet keeps fifteen digits at best."""
        cells = as_points(levers[:columns], table).tolist()
        return pd.Series([" ".join(f"{cell:.12g}" for cell in row) for row in cells], table.index, dtype="str")

    has_result, settings = rows[targets].notna().any(axis=1), keys(rows, len(inputs))
    new = rows[has_result & ~keys(rows, len(levers)).isin(keys(own, len(levers)))]
    if not has_result.any():
        raise InputError(f"No row of the run sheet has a value of {listing(targets)}. Fill it in first.")
    if new.empty:
        raise InputError("The table has every result of that run sheet already.")
    # A row of the table that was waiting for this result gives way to it.
    superseded = own[targets].isna().all(axis=1) & keys(own, len(inputs)).isin(settings)
    frame = pd.concat([own[~superseded], new, source.frame.iloc[len(own) :]], ignore_index=True)
    waiting = pending[~keys(pending, len(inputs)).isin(settings)]
    notes = [each for each in source.notes if each.kind not in ("runs_added", "runs_known")]
    notes += [note("runs_added", rows=len(new))]
    notes += [note("runs_known", rows=known)] if (known := has_result.sum() - len(new)) else []
    notes += [note("of_run_sheet", note=each) for each in sheet.remarks]
    name = PurePath(source.name).stem.removesuffix(CONTINUED) + CONTINUED + ".csv"
    return Continued(
        replace(source, name=name, frame=frame, notes=tuple(notes), checks={}, tables=()),
        goal.changed(pending=pd.concat([waiting, rows.loc[~has_result, inputs]])),
    )
