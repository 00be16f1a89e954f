"""The recipes that a batch may be chosen from, when the user lists them, and the runs under way."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from swarmfit.arrays import Flags, Floats, Indices
from swarmfit.errors import InputError
from swarmfit.fitted.preparation import by_loose_names
from swarmfit.notes import Note, note
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.space.bounding import stated_region
from swarmfit.use.design.space.levers import Lever, as_points
from swarmfit.words import listing


def under_way(levers: Sequence[Lever], goal: Goal) -> tuple[Floats, list[Note]]:
    if not goal.pending:
        return np.empty((0, len(levers))), []
    points, notes = _read(levers, goal, pd.DataFrame(list(goal.pending)))
    whole = ~np.isnan(points).any(axis=1)
    return points[whole], notes + ([] if whole.all() else [note("pending_incomplete", rows=np.sum(~whole))])


def listed_pool(
    levers: Sequence[Lever], goal: Goal, candidates: pd.DataFrame, started: Floats, count: int
) -> tuple[Floats, Indices, list[Note]]:
    """The candidates that are complete, within the goal's limits and not under way; and their places in the list."""
    points, notes = _read(levers, goal, candidates)
    if absent := [lever.name for lever, own in zip(levers, points.T, strict=True) if len(own) and np.isnan(own).all()]:
        raise InputError(f"The candidates have no values of {listing(absent, 12)}. Give every input that is not fixed.")
    whole = np.isfinite(points).all(axis=1)
    admitted = whole & stated_region(levers, goal).admits(np.where(np.isfinite(points), points, 0.0))
    is_open = admitted & ~_is_among(points, started)
    reasons = {"incomplete": ~whole, "excluded": whole & ~admitted, "started": admitted & ~is_open}
    left_out = [note(f"candidates_{why}", rows=rows.sum()) for why, rows in reasons.items() if rows.any()]
    if is_open.sum() < count:
        said = " ".join(map(str, left_out))
        raise InputError(f"Only {is_open.sum():,} of the candidates can be chosen, not {count:,}. {said}".strip())
    return points[is_open], np.flatnonzero(is_open), notes + left_out


def unstarted(pool: Floats, started: Floats, count: int) -> Floats:
    """Of recipes drawn from the allowed region."""
    if len(pool := pool[~_is_among(pool, started)]) < count:
        raise InputError(f"The limits leave only {len(pool):,} different runs to choose, not {count:,}. Ask for fewer.")
    return pool


def _is_among(points: Floats, others: Floats) -> Flags:
    known = set(map(tuple, others.tolist()))
    return np.array([tuple(point) in known for point in points.tolist()], dtype=bool)


def _read(levers: Sequence[Lever], goal: Goal, table: pd.DataFrame) -> tuple[Floats, list[Note]]:
    """A column may be left out if the goal fixes it, or if it is held anyway."""
    table, notes = by_loose_names(table, [lever.name for lever in levers])
    points = as_points(levers, table)
    usual = {each.name: each.number(goal.fixed[each.name]) if each.name in goal.fixed else each.held for each in levers}
    for place, (name, value) in enumerate(usual.items()):
        points[:, place] = points[:, place] if name in table or value is None else value
    return points, notes
