"""What can be told of a table's columns without a model."""

import re

import numpy as np
import pandas as pd

from swarmfit.analysis.leaks import exact_parts, score_as_prediction
from swarmfit.data.cells import as_numbers, kind_of
from swarmfit.data.clocks import find_clock
from swarmfit.data.encoding import MOST_CATEGORIES
from swarmfit.notes import Note, note
from swarmfit.study.checks.check import Check

SAMPLE = 3000
NEAR_COPY = 0.8
MOST_TARGETS = 4

PREDICTION = re.compile(r"(?<![a-z])(pred(ict(ed|ion)?)?|fitted|estimated?|hat)(?![a-z])|预测", re.IGNORECASE)
IDENTIFIER = re.compile(r"(?<![a-z])(id|index|no|nr|serial|row|sample|run)\W*$|^#$|^unnamed|序号|编号", re.IGNORECASE)


def number_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if kind_of(frame[name]) == "number"]


def likely_target(frame: pd.DataFrame) -> str | None:
    """The last column of numbers, passing over predictions, counters and constants."""
    numbers = number_columns(frame)
    fair = (name for name in reversed(numbers) if not PREDICTION.search(name) and not _idle_reason(frame[name]))
    return next(fair, numbers[-1] if numbers else None)


def column_checks(frame: pd.DataFrame, target: str) -> list[Check]:
    checks, clock = [], find_clock(frame.drop(columns=target))
    if clock:
        checks.append(Check("time", (clock,), note("clock", column=clock)))
    others = [name for name in frame.columns if name not in (target, clock)]
    for name in others:
        if reason := _idle_reason(frame[name]) or _restates(frame, name, clock):
            checks.append(Check("idle", (name,), reason))
    idle = {name for check in checks for name in check.columns}
    numbers = [name for name in number_columns(frame) if name in others and name not in idle]

    known = frame[np.isfinite(as_numbers(frame[target]))]
    sample = known.iloc[:: max(1, len(known) // SAMPLE)]
    y, columns = as_numbers(sample[target]), {name: as_numbers(sample[name]) for name in numbers}
    # A table can give its target away twice over, so look again without the columns found.
    while (check := _formula(target, y, columns)) and check.kind == "leak":
        checks.append(check)
        columns = {name: values for name, values in columns.items() if name not in check.columns}
    if twins := [name for name in _fellow_targets(frame, target) if name in columns]:
        checks.append(Check("target", tuple(twins), note("fellow_targets", columns=twins, target=target)))
    near = NEAR_COPY if len(y) >= 20 else 0.98  # over a few rows, two rising columns can agree by luck
    for name in (name for name in columns if name not in twins):
        if (score := score_as_prediction(columns[name], y)) > (0.0 if PREDICTION.search(name) else near):
            checks.append(Check("leak", (name,), note("near_copy", column=name, target=target, score=score)))
    explained = {name for each in checks for name in each.columns}
    return [*checks, check] if check and not explained & set(check.columns) else checks


def _idle_reason(column: pd.Series) -> Note | None:
    known, name = column.dropna(), str(column.name)
    distinct, kind = known.nunique(), kind_of(column)
    if distinct < 2:
        return note("constant", column=name)
    if kind == "category" and (distinct == len(known) > 5 or distinct > max(MOST_CATEGORIES, len(known) / 4)):
        return note("row_names", column=name)
    if kind == "number" and distinct == len(known) > 5:
        values = as_numbers(known)
        if values[0] in (0, 1) and np.all(np.diff(values) == 1):
            return note("counter", column=name)
        if IDENTIFIER.search(name) and np.all(values == np.round(values)):
            return note("identifier", column=name)
    return None


def _restates(frame: pd.DataFrame, name: str, clock: str | None) -> Note | None:
    if clock and kind_of(frame[name]) != "category":
        pair = pd.DataFrame({"a": as_numbers(frame[name]), "b": as_numbers(frame[clock])})
        if abs(pair["a"].corr(pair["b"])) > 0.99999:
            return note("restates_clock", column=name, clock=clock)
    return None


def _formula(target: str, y: np.ndarray, columns: dict[str, np.ndarray]) -> Check | None:
    # Columns with many gaps would leave too few whole rows to judge by.
    names = [name for name, values in columns.items() if np.isfinite(values).mean() > 0.8] if len(y) else []
    if not names:
        return None
    x = np.column_stack([columns[name] for name in names])
    whole = np.isfinite(x).all(axis=1)
    places, factors = exact_parts(x[whole], y[whole]) if whole.any() else (np.array([]), np.array([]))
    if not len(parts := tuple(names[place] for place in places)):
        return None
    # A sum, a difference, a mean or a change of units is bookkeeping. Any other formula may be the law sought.
    if np.ptp(np.abs(factors)) < 0.01 * np.abs(factors).max():
        is_sum = np.allclose(factors, 1, atol=0.01) and len(parts) > 1
        return Check("leak", parts, note("exact_sum" if is_sum else "exactly_given", target=target, columns=parts))
    return Check("formula", parts, note("exact_line", target=target, columns=parts))


def _fellow_targets(frame: pd.DataFrame, target: str) -> list[str]:
    """The last few columns, if they and the target share a stem of a name, or gaps, that no other column has."""
    numbers = number_columns(frame)
    gaps = frame[target].isna()

    def named_alike(name: str) -> bool:
        stem, own = (re.sub(r"\W*\d+$|\s*[(\[].*", "", each).lower() for each in (name, target))
        last, own_last = (re.split(r"[_ ]", each)[-1] for each in (stem, own))
        return stem == own or (last == own_last and len(last) > 3)

    for alike in (lambda name: gaps.any() and frame[name].isna().equals(gaps), named_alike):
        group = [name for name in numbers if name == target or alike(name)]
        if 1 < len(group) <= min(MOST_TARGETS, len(numbers) / 2) and group == numbers[-len(group) :]:
            return [name for name in group if name != target]
    return []
