"""Columns that describe nothing: constants, names, and counters that are no cause."""

import re

import numpy as np

from swarmfit.analysis import quick
from swarmfit.analysis.series import autocorrelation
from swarmfit.arrays import Floats
from swarmfit.notes import Note, note
from swarmfit.study.checks.evidence import Columns, Evidence

IDENTIFIER = re.compile(
    r"(?<![a-z])(id|index|no|nr|number|serial|row|sample|run)\W*$|^#$|^unnamed|序号|编号", re.IGNORECASE
)
FEWEST_ROWS = 6
MANY_LEVELS = 30
# In twice the log likelihood, what a counter must add to the other inputs.
MATTERS = 5.0


def says_nothing(columns: Columns, name: str, clock: str | None = None) -> Note | None:
    """Whatever the target."""
    values, distinct = columns.values[name], columns.distinct[name]
    if distinct < 2:
        return note("constant", column=name)
    if columns.kinds[name] == "category":
        rows = np.sum(~np.isnan(values))
        is_a_name = distinct == rows >= FEWEST_ROWS or distinct > max(MANY_LEVELS, rows / 2)
        return note("row_names", column=name) if is_a_name else None
    pair = quick.standardised(np.column_stack([values, columns.values[clock]])) if clock else np.empty((0, 0))
    if pair.shape[1] == 2 and abs(np.mean(pair.prod(axis=1))) > 0.99999:
        return note("restates_clock", column=name, clock=clock)
    return None


def may_count(columns: Columns, name: str) -> bool:
    """Whole numbers, no two alike, that mostly step by one or are named as an identifier."""
    values = columns.values[name][:5000]
    values = values[~np.isnan(values)]
    if (
        columns.kinds[name] != "number"
        or not FEWEST_ROWS <= len(values) == columns.distinct[name]
        or np.any(values % 1)
    ):
        return False
    return bool(IDENTIFIER.search(name) or np.median(np.diff(np.sort(values))) <= 2)


def no_cause(evidence: Evidence, name: str, others: list[str]) -> Note | None:
    """A counter is a cause, as a curing day is, if the target follows a plain curve of it beside the other inputs."""
    known = np.flatnonzero(~np.isnan(evidence[name]))
    rows = known[np.argsort(evidence[name][known])]
    if len(rows) < FEWEST_ROWS:
        return None
    counter, y, x = evidence[name][rows], evidence.y[rows], evidence.x(others)[rows]
    is_named, elsewhere = bool(IDENTIFIER.search(name)), quick.explained(x, y)
    if _is_sorted(y) and (is_named or elsewhere > 0.3 or _steps_at_random(y)):
        return note("counts_sorted_rows", column=name, target=evidence.target)

    u = (counter - counter[0]) / np.ptp(counter)
    curves = np.column_stack([u, np.log(u + 1 / len(u)), u**2, u**3, np.sqrt(u)])
    tried = (quick.misses(x, y[:, None], curves[:, :terms])[:, 0] for terms in (1, 2, 5))
    misses = min(tried, key=lambda each: float(each @ each))
    before, after = quick.error(x, y), float(np.sqrt(np.mean(misses**2)))
    # Rows stacked study by study also differ along a counter, but in steps, which a curve leaves runs beside.
    is_plain = autocorrelation(misses) < 0.4 or after < 0.2 * before or (elsewhere < 0.1 and not is_named)
    if is_plain and quick.gain(before, after, len(y)) > MATTERS and (not is_named or after < 0.6 * before):
        return None
    return note("identifier" if is_named else "counter", column=name)


def _is_sorted(y: Floats) -> bool:
    """Allowing for a row or two that were added later."""
    moves = np.sign(np.diff(y))
    return bool(min(np.sum(moves > 0), np.sum(moves < 0)) <= len(y) // 30) and len(y) >= 10


def _steps_at_random(y: Floats) -> bool:
    """Sorted values are unevenly spaced, while a curve's steps change gradually."""
    steps = np.abs(np.diff(y))
    return bool(np.mean(np.abs(np.diff(steps)) / np.maximum(steps[1:] + steps[:-1], 1e-300)) > 0.42)
