"""A guess at the column to predict: the last one of numbers, unless the values speak against it."""

import re
from itertools import pairwise

import numpy as np

from swarmfit.data.clocks import CALENDAR
from swarmfit.study.checks.evidence import Columns, Evidence
from swarmfit.study.checks.idle import IDENTIFIER, may_count
from swarmfit.study.checks.leaks import PREDICTION

NAMED = re.compile(r"^(target|response|output|outcome|label)\b|目标|输出", re.IGNORECASE)
SPREAD = re.compile(
    r"(?<![a-z])(sd|std(ev)?|se|sem|err|std_?err|uncertainty|deviation|ci)(?![a-z])|±|标准差", re.IGNORECASE
)
FEWEST_ROWS = 20


def likely_target(columns: Columns) -> str | None:
    fair = [name for name in columns.numbers if not _is_bookkeeping(columns, name)] or columns.numbers
    if len(fair) < 2:
        return next(iter(fair), None)
    if len(named := list(filter(NAMED.search, fair))) == 1:
        return named[0]
    left = list(fair)
    while len(left) > 1 and _is_a_setting(columns, left[-1], left[:-1]):
        left.pop()
    if len(left) == 1 and _is_a_setting(columns, left[0], []):
        return fair[-1]
    first, *middle, last = left if len(left) > 1 else left * 2
    evidence = Evidence(columns, first)
    if len(evidence.rows) < FEWEST_ROWS or not middle or not evidence.is_measured(first):
        return last
    # Some tables lead with their target. Then the columns between explain the first, and not the last.
    by_first, by_last = evidence.explained(first, middle), Evidence(columns, last).explained(last, middle)
    ends_in_settings = len(left) < len(fair)
    return first if by_first > 0.25 and (by_last < 0.02 or (ends_in_settings and by_first > by_last + 0.1)) else last


def error_column(columns: Columns, target: str) -> str | None:
    """One that is named as a spread, and also after the target; or as nothing but a spread, and stands next to it."""
    after_target = dict(pairwise(columns.kinds)).get(target)
    for name in columns.numbers:
        values, words = columns.values[name], _words(name)
        if name != target and SPREAD.search(name) and columns.distinct[name] > 1 and np.nanmin(values) >= 0:
            # Se is also selenium.
            is_bare = not words and name == after_target and "Se" not in name
            if is_bare or (words and words == _words(target)):
                return name
    return None


def _words(name: str) -> set[str]:
    """Less its unit, and whatever says that it is a mean or a spread."""
    bare = SPREAD.sub(" ", re.sub(r"[(\[].*?[)\]]", " ", name.casefold()))
    return set(re.findall(r"[^\W_]+", bare)) - {"mean", "avg", "average", "standard", "error", "dev", "of"}


def _is_bookkeeping(columns: Columns, name: str) -> bool:
    if columns.distinct[name] < 2 or PREDICTION.search(name) or SPREAD.search(name) or CALENDAR.search(name):
        return True
    values = columns.values[name]
    return may_count(columns, name) and bool(IDENTIFIER.search(name) or np.median(np.diff(values)) == 1)


def _is_a_setting(columns: Columns, name: str, others: list[str]) -> bool:
    """It is a flag, it changes only between long blocks of rows, or its few levels owe nothing to the other columns."""
    evidence, levels = Evidence(columns, name), columns.distinct[name]
    if len(evidence.rows) < FEWEST_ROWS or levels > len(evidence.rows) / 4:
        return False
    if levels <= 3 or np.count_nonzero(np.diff(columns.values[name])) < min(1.1 * levels, len(evidence.rows) / 8):
        return True
    # The target itself may be the column before it, and would explain it.
    return levels <= 12 and len(others) > 2 and evidence.explained(name, others[1:-1]) < 0.01 and _is_balanced(evidence)


def _is_balanced(evidence: Evidence) -> bool:
    """Grades and counts thin out towards their ends, while a design's levels are used alike."""
    sizes = np.unique(evidence.y, return_counts=True)[1]
    return bool(sizes.min() > 0.4 * sizes.mean())
