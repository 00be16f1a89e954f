"""Check a table, and choose the settings that it starts with."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from swarmfit.analysis.series import autocorrelation
from swarmfit.arrays import Floats
from swarmfit.data.cells import as_numbers
from swarmfit.data.clocks import runs_one_way
from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import ModelSettings
from swarmfit.notes import note
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.study.checks.check import Check
from swarmfit.study.checks.columns import column_checks, likely_target
from swarmfit.study.source import Source
from swarmfit.tuning.dataset import prepare, require_columns
from swarmfit.tuning.posing import Request, pose
from swarmfit.tuning.problem import Problem
from swarmfit.tuning.screening import shuffled_residuals

# Does some work and gives its result: here, or in another process.
Ask = Callable[[Callable[[], Any]], Any]

IN_TIME_ORDER = 0.4
ONE_WAY = 0.8  # leaves room for a table that is sorted within groups
DRIFTING = 0.9
JUDGE = ModelSettings(model="gpr")
ORDER_ROWS = (50, 2500)


def suggest(source: Source, target: str | None = None, ask: Ask = lambda work: work()) -> DataSettings:
    """Every column is an input, but for those that the checks switch off. The checks stay with the source."""
    target = target or likely_target(source.frame)
    if target is None:
        raise InputError("The table has no column of numbers to predict.")
    require_columns(source.frame, [target])
    checks = source.checks[target] if target in source.checks else tuple(column_checks(source.frame, target))
    data = DataSettings(target=target, inputs=tuple(name for name in source.frame.columns if name != target))
    for check in checks:
        changed = data if check.kind == "formula" or check.is_heeded(data) else data.changed(**check.toggle(data))
        data = changed if changed.inputs else data
    if target not in source.checks and data.validation != "time" and (order := _order_check(source, data, ask)):
        checks, data = (*checks, order), data.changed(validation="time")
    source.checks[target] = checks
    return data


def with_targets(
    source: Source, data: DataSettings, others: Sequence[str], ask: Ask = lambda work: work()
) -> DataSettings:
    """Further targets leave the inputs, and so does whatever gives one of them away."""
    off = set(others)
    for name in others:
        suggest(source, name, ask)
        off |= {column for check in source.checks[name] if check.kind == "leak" for column in check.columns}
    return data.changed(other_targets=others, inputs=[name for name in data.inputs if name not in off])


def _order_check(source: Source, data: DataSettings, ask: Ask) -> Check | None:
    """A sorted design has a smooth target too, but only a series leaves runs in a shuffled model's errors."""
    y = as_numbers(source.frame[data.target])
    rows = np.flatnonzero(np.isfinite(y[: len(y) - source.test_rows]))[: ORDER_ROWS[1]]
    if len(rows) < ORDER_ROWS[0] or not data.inputs or autocorrelation(y[rows]) < IN_TIME_ORDER:
        return None
    with suppress(InputError):  # the same fault is reported when the rows are prepared
        problem = pose([Request(prepare(source.frame.iloc[rows].reset_index(drop=True), data, "nothing"), JUDGE)])
        if (
            not _is_sorted_by_target(problem.rows.x, y[rows])
            and (runs := ask(partial(_error_runs, problem))) > IN_TIME_ORDER
        ):
            return Check("time", (), note("error_runs", runs=runs))
    return None


def _is_sorted_by_target(x: Floats, y: Floats) -> bool:
    """Sorting leaves runs in the errors too. A target that grows over time differs in having an input that drifts."""
    drifts = (autocorrelation(each) > DRIFTING for each in x.T if len(np.unique(each)) > 2)
    return runs_one_way(y, ONE_WAY, fewest_moves=1) and not any(drifts)


def _error_runs(problem: Problem) -> float:
    with one_blas_thread():
        residuals, x = shuffled_residuals(problem), problem.rows.x
    # What is left of a noise-free curve or grid is smooth too. Neither has two inputs that change in most rows.
    free_inputs = sum(len(np.unique(column)) > len(x) / 2 for column in x.T)
    return autocorrelation(residuals) if residuals.std() > 0.02 or (free_inputs > 1 and residuals.std() > 1e-5) else 0.0
