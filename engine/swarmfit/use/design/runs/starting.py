"""The first experiments, while there are too few rows for a model: they fill the allowed region evenly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from swarmfit.arrays import Floats, thinned
from swarmfit.errors import InputError
from swarmfit.notes import note
from swarmfit.use.design.goal import Goal
from swarmfit.use.design.outcomes import require_count
from swarmfit.use.design.runs.batch import MOST_RUNS, REASON, Batch, as_listed
from swarmfit.use.design.runs.choosing import most_spread
from swarmfit.use.design.runs.pools import listed_pool, under_way, unstarted
from swarmfit.use.design.searching import scattered
from swarmfit.use.design.space.bounding import search_region
from swarmfit.use.design.space.levers import Lever, Ruler, as_points, as_table, with_new_levels
from swarmfit.words import listing

POOL, MOST_CANDIDATES = 3000, 10_000


def first_experiments(
    goal: Goal, count: int, candidates: pd.DataFrame | None = None, done: pd.DataFrame | None = None, seed: int = 0
) -> Batch:
    """The inputs are the columns of the rows `done` or of the candidates, and whatever the goal gives a range."""
    levers = levers_of(goal, candidates if done is None else done)
    rows = np.empty((0, len(levers))) if done is None else as_points(levers, done)
    if candidates is None and (idle := [each.name for each in levers if _has_no_range(each, goal)]):
        raise InputError(f"With no rows to go by, {listing(idle)} needs both bounds, or a fixed value.")
    return spread_out(levers, rows[~np.isnan(rows).any(axis=1)], goal, count, candidates, seed)


def levers_of(goal: Goal, table: pd.DataFrame | None) -> list[Lever]:
    levers = {str(name): Lever.of(str(name), cells) for name, cells in (() if table is None else table.items())}
    for name in (*goal.bounds, *goal.allowed, *goal.fixed):
        levels = [*goal.allowed.get(name, ()), *([goal.fixed[name]] if name in goal.fixed else ())]
        kind = Lever(name, "category" if any(isinstance(level, str) for level in levels) else "number")
        levers[name] = levers.get(name, kind).including(levels)
    if not levers:
        raise InputError("With no fitted model, give each input its bounds or its allowed levels, or give candidates.")
    # A few round values say little of whether others are possible.
    return [replace(lever, whole=False, coded=True) for lever in levers.values()]


def spread_out(
    levers: Sequence[Lever], rows: Floats, goal: Goal, count: int, candidates: pd.DataFrame | None, seed: int
) -> Batch:
    require_count(count, MOST_RUNS)
    levers = with_new_levels(levers, goal, candidates)
    started, notes = under_way(levers, goal)
    if candidates is None:
        region, said = search_region(levers, rows, goal.changed(extrapolate=True), "measured")
        pool = unstarted(scattered(region, max(POOL, 5 * count), np.random.default_rng(seed)), started, count)
    else:
        pool, places, said = listed_pool(levers, goal, candidates, started, count)
        pool, places = pool[some := thinned(len(pool), MOST_CANDIDATES)], places[some]
    chosen = most_spread(pool, np.vstack([rows, started]), Ruler(levers, np.ptp(pool, axis=0)), count)
    inputs = as_table(levers, pool[chosen])
    return Batch(
        inputs if candidates is None else as_listed(inputs, candidates, places[chosen]),
        pd.DataFrame({REASON: [str(note("run_spread"))] * count}),
        [note("space_filling"), *notes, *said],
    )


def _has_no_range(lever: Lever, goal: Goal) -> bool:
    is_given = lever.name in goal.fixed or None not in goal.bounds.get(lever.name, [None])
    return not is_given and (not lever.levels if lever.is_category else lever.held is None and lever.low == lever.high)
