"""Whether rows belong together, in time or in groups. Shuffling such rows flatters every score."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from swarmfit.analysis import quick
from swarmfit.analysis.series import autocorrelation, find_steps
from swarmfit.arrays import Floats, Indices
from swarmfit.data.clocks import find_clock, runs_one_way
from swarmfit.data.families import find_families
from swarmfit.data.splits import number_rows
from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import note
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.study.checks.check import Check
from swarmfit.study.checks.evidence import Columns
from swarmfit.tuning.dataset import FEWEST_GROUPS, prepare
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.screening import JUDGE, shuffled_residuals

# Does some work and gives its result: here, or in another process.
Ask = Callable[[Callable[[], Any]], Any]

# Autocorrelations: of errors that follow on, of an input that drifts, and of errors that no longer follow on.
RUNS, DRIFTING, SETTLED = 0.4, 0.9, 0.15
ONE_WAY = 0.8  # leaves room for a table that is sorted within groups
FEWEST_ROWS, MOST_ROWS = 30, 2500
FEWEST_STUDIES = 8
UNEVEN = 0.25  # how much the sizes of blocks vary, when nobody planned them


def series_check(columns: Columns, target: str) -> Check | None:
    """By a column that keeps time, or by inputs that wander smoothly from row to row."""
    clock = find_clock(columns.frame.drop(columns=target))
    if clock and not _dates_studies(columns, clock):
        return Check("time", (clock,), note("clock", column=clock))
    # All rows count here, also those in which the target was not measured.
    inputs = {name: columns.values[name][:MOST_ROWS] for name in columns.numbers if name != target}
    moving = {name: known for name, values in inputs.items() if _moves(known := values[~np.isnan(values)])}
    smooth = [name for name, values in moving.items() if _wanders(values)]
    if smooth and 3 * len(smooth) >= len(moving):
        return Check("time", (), note("smooth_inputs", columns=smooth))
    return None


def _dates_studies(columns: Columns, clock: str) -> bool:
    """A year of publication comes in long and uneven blocks, with other columns that change just where it does."""
    sizes = np.unique(columns.values[clock], return_counts=True)[1]
    if columns.kinds[clock] == "date" or np.median(sizes) < 4 or sizes.std() < UNEVEN * sizes.mean():
        return False
    return clock in (_families(columns, list(columns.kinds)) or ())


def _moves(values: Floats) -> bool:
    return (
        len(values) >= FEWEST_ROWS
        and np.mean(np.diff(values) != 0) > 0.5
        and len(np.unique(values)) > min(len(values) / 4, 40)
    )


def _wanders(values: Floats) -> bool:
    """A column that the table is sorted by is smooth too, as is any that follows it."""
    if autocorrelation(values) < DRIFTING or runs_one_way(values, ONE_WAY):
        return False
    return bool(abs(np.corrcoef(quick.ranks(values), np.arange(len(values)))[0, 1]) < 0.9)


def grouping_check(columns: Columns, data: DataSettings, ask: Ask) -> Check | None:
    """By inputs that rows share, or else by runs in the errors of a model that is given shuffled rows."""
    if shared := _families(columns, list(data.inputs)):
        varying = [name for name in data.inputs if name not in shared]
        count = len(np.unique(_labels(columns, shared)))
        return Check("groups", shared, note("families", groups=count, varying=varying))
    y = columns.values[data.target]
    rows = np.flatnonzero(~np.isnan(y))[:MOST_ROWS]
    if len(rows) < 50 or not data.inputs or autocorrelation(y[rows]) < RUNS:
        return None
    if label := next((name for name in data.inputs if _names_studies(columns, name, rows, y[rows])), None):
        return Check("groups", (label,), note("stacked", groups=columns.distinct[label]))
    with suppress(InputError):  # the same fault is reported when the rows are prepared
        problem = pose([Request(prepare(columns.frame.iloc[rows].reset_index(drop=True), data, "nothing"), JUDGE)])
        if not _is_sorted_by_target(problem.rows.x, y[rows]) and len(problem.rows) == len(rows):
            found = _runs_check(columns, rows, ask(partial(_errors, problem)))
            return None if found and found.kind == "time" and _is_listed_design(problem.rows.x) else found
    return None


def _names_studies(columns: Columns, name: str, rows: Indices, y: Floats) -> bool:
    """A reference comes in uneven blocks, one for each value. Unlike a setting, it has no smooth effect."""
    values = np.nan_to_num(columns.values[name][rows], nan=-1.0)
    levels, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    is_blocks = np.count_nonzero(np.diff(values)) + 1 == len(levels) and FEWEST_STUDIES <= len(levels) <= len(y) / 3
    if not is_blocks or sizes.std() < UNEVEN * sizes.mean() or (levels % 1).any():
        return False
    means = np.bincount(places, y) / sizes
    return columns.kinds[name] == "category" or bool(np.mean(np.diff(means, 2) ** 2) > 2 * means.var())


def _families(columns: Columns, names: list[str]) -> tuple[str, ...] | None:
    names = [name for name in names if columns.distinct[name] > 1]
    if len(names) < 3 or sum(columns.distinct[name] < 0.7 * min(len(columns.frame), 5000) for name in names) < 2:
        return None
    shared = find_families(np.column_stack([columns.values[name] for name in names]))
    return None if shared is None else tuple(names[place] for place in shared)


def _labels(columns: Columns, names: tuple[str, ...]) -> Indices:
    return number_rows(np.nan_to_num(np.column_stack([columns.values[name] for name in names]), nan=np.inf))


def _runs_check(columns: Columns, rows: Indices, errors: Floats) -> Check | None:
    """Errors that keep a level through each block of rows and then jump come from stacked studies, not from time."""
    if (runs := autocorrelation(errors)) <= RUNS:
        return None
    for name, values in columns.values.items():
        starts = np.flatnonzero(np.diff(np.nan_to_num(values[rows]))) + 1
        is_blocks = FEWEST_GROUPS <= len(starts) + 1 <= min(len(rows) / 3, 1.1 * columns.distinct[name])
        if is_blocks and _is_stack(errors, starts):
            return Check("groups", (name,), note("stacked", groups=len(starts) + 1))
    if len(starts := find_steps(errors)) + 1 >= FEWEST_GROUPS and _is_stack(errors, starts):
        return Check("groups", (), note("stacked", groups=len(starts) + 1), blocks=tuple(rows[starts].tolist()))
    return Check("time", (), note("error_runs", runs=runs))


def _is_stack(errors: Floats, starts: Indices) -> bool:
    """A drift can be cut into level blocks too, but then each is much like the one before."""
    blocks = np.split(errors, starts)
    means, rest = np.array([block.mean() for block in blocks]), np.concatenate([each - each.mean() for each in blocks])
    jumps = np.median(np.abs(np.diff(means))) / max(2 * rest.std(), 1e-12)
    # Beside large jumps, small ones go unseen and leave some runs.
    return bool(autocorrelation(rest) < SETTLED * np.clip(jumps, 1, 2) and (jumps > 1 or autocorrelation(means) < 0.2))


def _is_sorted_by_target(x: Floats, y: Floats) -> bool:
    """Sorting leaves runs in the errors too. A target that grows over time differs in having an input that drifts."""
    drifts = (autocorrelation(each) > DRIFTING for each in x.T if len(np.unique(each)) > 2)
    return runs_one_way(y, ONE_WAY, fewest_moves=1) and not any(drifts)


def _is_listed_design(x: Floats) -> bool:
    """Its errors run because neighbouring rows have like settings. Unlike a plant's, those never come back later."""
    settings = number_rows(x)
    has_levels = x.shape[1] > 1 and all(len(np.unique(column)) <= len(x) / 5 for column in x.T)
    is_nested = np.median(np.count_nonzero(np.diff(x, axis=0), axis=1)) <= 1
    return bool(has_levels and is_nested and np.count_nonzero(np.diff(settings)) <= 1.05 * settings.max())


def _errors(problem: Problem) -> Floats:
    with one_blas_thread():
        errors, x = shuffled_residuals(problem), problem.rows.x
    # What is left of a noise-free curve or grid is smooth too. Neither has two inputs that change in most rows.
    free_inputs = sum(len(np.unique(column)) > len(x) / 2 for column in x.T)
    return errors if errors.std() > 0.02 or (free_inputs > 1 and errors.std() > 1e-5) else 0 * errors
