"""Check a table, and choose the settings that it starts with. A test file has no say."""

from collections.abc import Sequence

from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import note
from swarmfit.parallel.blas import one_blas_thread
from swarmfit.study.checks.check import Check
from swarmfit.study.checks.evidence import Columns, Evidence
from swarmfit.study.checks.idle import may_count, no_cause, says_nothing
from swarmfit.study.checks.leaks import leak_checks
from swarmfit.study.checks.order import Ask, grouping_check, series_check
from swarmfit.study.checks.target import error_column, likely_target
from swarmfit.study.source import Source
from swarmfit.tuning.dataset import require_columns

FEWEST_ROWS = 5


def suggest(source: Source, target: str | None = None, ask: Ask = lambda work: work()) -> DataSettings:
    """Every column is an input, but for those that the checks switch off. The checks stay with the source."""
    require_columns(source.frame, [target])
    if target not in source.checks:
        with one_blas_thread():
            columns = Columns(source.frame.iloc[: len(source.frame) - source.test_rows])
            if (target := target or likely_target(columns)) is None:
                raise InputError("The table has no column of numbers to predict.")
            source.checks[target] = source.checks.get(target) or _checks(columns, target, ask)
    return _heeding(list(source.frame.columns), target, source.checks[target])


def with_targets(
    source: Source, data: DataSettings, others: Sequence[str], ask: Ask = lambda work: work()
) -> DataSettings:
    """Further targets leave the inputs, and so does whatever gives one of them away."""
    off = set(others)
    for name in others:
        data = data.changed(**data.stating_errors(dict(suggest(source, name, ask).errors)))
        off |= {column for check in source.checks[name] if check.kind == "leak" for column in check.columns}
    inputs, group_by = ([name for name in names if name not in off] for names in (data.inputs, data.group_by))
    return data.changed(other_targets=others, inputs=inputs, group_by=group_by or data.group_by)


def _heeding(names: list[str], target: str, checks: Sequence[Check]) -> DataSettings:
    """The last input is never switched off."""
    data = DataSettings(target=target, inputs=tuple(name for name in names if name != target))
    for check in checks:
        changed = data.changed(**check.toggle(data)) if check.starts_heeded and not check.is_heeded(data) else data
        data = changed if changed.inputs else data
    return data


def _checks(columns: Columns, target: str, ask: Ask) -> tuple[Check, ...]:
    series, evidence, names = series_check(columns, target), Evidence(columns, target), list(columns.kinds)
    clock = next(iter(series.columns), None) if series else None
    errors = error_column(columns, target)
    inputs = [name for name in names if name not in (target, clock, errors)]
    idle = {name: reason for name in inputs if (reason := says_nothing(columns, name, clock))}
    can_judge = len(evidence.rows) >= FEWEST_ROWS and columns.kinds[target] == "number"
    counters = [name for name in inputs if name not in idle and may_count(columns, name)]
    others = [name for name in inputs if name not in idle and name not in counters]
    idle |= {name: reason for name in counters if can_judge and (reason := no_cause(evidence, name, others))}

    checks = [series] if series else []
    checks += [Check("errors", (errors,), note("states_errors", column=errors, target=target))] if errors else []
    checks += [Check("idle", (name,), reason) for name, reason in idle.items()]
    if can_judge:
        checks += leak_checks(evidence, [name for name in inputs if name not in idle], bool(series))
    if can_judge and not series and (grouping := grouping_check(columns, _heeding(names, target, checks), ask)):
        checks.append(grouping)
    return tuple(checks)
