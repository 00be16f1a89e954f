"""Rows that summarise the rows above them. Their values tell, whatever their label says."""

import re
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..grid import Grid
from ..spellings import is_value
from .statistics import Floats, Sample, rough_numbers, rounding, running

SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|sd|std\.?( ?dev\.?)?|standard deviation|合计|总计|平均值?):?",
    re.IGNORECASE,
)
FOOT_ROWS = 20
GROUP_ROWS = 200


class Label(IntEnum):
    """How a row's label stands out from those above it."""

    USUAL = 0  # S12 after S11, or a category seen before
    NONE = 1  # the table has no labels
    NEW = 2  # like every other in a column of names
    ODD = 3
    TELLING = 4  # a word such as "Mean"


# The odds of a coincidence that are small enough to leave a row out.
MOST_CHANCE = {Label.NONE: 1e-5, Label.NEW: 1e-3, Label.ODD: 0.02, Label.TELLING: 1.0}
FEWEST_SAMPLES = {Label.NONE: 5, Label.NEW: 4, Label.ODD: 3, Label.TELLING: 2}


class Rows:
    """A grid's numbers, parsed only as far as the search needs."""

    def __init__(self, grid: Grid, value_columns: NDArray[np.bool_]) -> None:
        self.grid, self.columns = grid, np.flatnonzero(value_columns)
        self.label_columns = np.flatnonzero(~value_columns | (np.arange(grid.width) == grid.filled[0].argmax()))

    def texts(self, rows: slice, columns: NDArray[np.intp]) -> pa.Array:
        return self.grid.texts.take(self.grid.positions[rows][:, columns].ravel())

    def numbers(self, rows: slice, columns: NDArray[np.intp]) -> Floats:
        return rough_numbers(self.texts(rows, columns)).reshape(-1, len(columns))

    def slack(self, rows: slice, columns: NDArray[np.intp]) -> Floats:
        return rounding(self.texts(rows, columns)).reshape(-1, len(columns))

    @cached_property
    def values(self) -> Floats:
        return np.column_stack([self.numbers(slice(None), column) for column in self.columns[:, None]])

    def chance(self, row: int, sample: Sample, label: Label) -> float | None:
        return sample.chance(self.values[row], self.slack(slice(row, row + 1), self.columns)[0], label > Label.ODD)

    def labels(self, rows: slice, above: slice) -> list[Label]:
        grid, found = self.grid, [[Label.NONE] for _ in self.grid.lines[rows]]
        for column in self.label_columns[:, None]:
            seen = self.texts(above, column).to_pylist()
            shapes = set(map(_shape, seen))
            is_patterned = 2 * len(shapes) <= len(seen) or len(shapes) == 1
            for labels, text in zip(found, self.texts(rows, column).to_pylist(), strict=True):
                if _shape(text) not in shapes:
                    is_telling = SUMMARY.fullmatch(text)
                    labels.append(Label.TELLING if is_telling else Label.ODD if is_patterned or not text else Label.NEW)
                elif text and not is_value(text):
                    labels.append(Label.USUAL)
        labels = [max(each) if max(each) > Label.NONE else min(each) for each in found]
        last = grid.lines[above][-1]
        if (np.diff(grid.lines[above][-3:]) == 1).all() and grid.lines[rows][0] > last + 1:  # set apart by a gap
            return [max(label, Label.ODD) if label else label for label in labels]
        return labels


def _shape(text: str) -> str:
    return "0" if is_value(text) else re.sub(r"\d+", "0", text)


def start_of_summaries(grid: Grid, value_columns: NDArray[np.bool_]) -> int:
    """Where the statistics at the foot of a table begin, or its length if there are none."""
    rows = Rows(grid, value_columns)
    for start in _likely_starts(rows):
        labels = rows.labels(slice(start, None), slice(max(start - GROUP_ROWS, 0), start))
        # A last sample that happens to be average is less conspicuous than the statistics after it.
        if min(labels) == Label.USUAL or min(labels[0], Label.ODD) < min(max(labels), Label.ODD):
            continue
        sample = Sample(rows.values[:start])
        if (first := rows.chance(start, sample, labels[0])) is None or start < FEWEST_SAMPLES[labels[0]]:
            continue
        chances = [first, *(rows.chance(row, sample, labels[row - start]) for row in range(start + 1, len(grid)))]
        agreed = [chance for chance in chances if chance is not None]
        # A statistic that is not known here goes with the others, if its label sets it apart.
        strangers = [label for label, chance in zip(labels, chances, strict=True) if chance is None]
        if strangers and (min(strangers) < Label.NEW or len(strangers) > len(agreed) - (min(strangers) == Label.NEW)):
            continue
        # Where every label is new, rows that prove nothing are more likely samples.
        doubts = sum(label < Label.ODD and (chance or 1) > 0.1 for label, chance in zip(labels, chances, strict=True))
        odds = np.prod([chance for chance in agreed if chance < 0.1]) * 30.0**doubts
        if odds <= MOST_CHANCE[labels[0]] and (first < 0.1 or labels[0] >= Label.ODD):
            return start
    return len(grid)


def _likely_starts(rows: Rows) -> list[int]:
    """A quick test on two columns, which clears most tables: some row at the foot is a statistic of those above."""
    top = max(len(rows.grid) - FOOT_ROWS, 2)
    if top >= len(rows.grid):
        return []
    foot = rows.numbers(slice(top - 1, None), rows.columns)
    variety = (np.diff(np.sort(foot, axis=0), axis=0) > 0).sum(axis=0) + 100 * ~np.isnan(foot[-1])
    probes = np.argsort(variety, kind="stable")[-2:]
    values = np.column_stack([rows.numbers(slice(None), column) for column in rows.columns[probes, None]])
    statistics = np.array([each[top - 1 : -1] for each in running(values)])[:, :, None]  # statistic, start, row, column
    cells, slack = values[top:], rows.slack(slice(top, None), rows.columns[probes])
    is_off = np.abs(statistics - cells) > slack + 1e-6 * np.abs(cells)
    agrees = (~is_off[:2].all(axis=0)).all(axis=-1) | (~is_off).all(axis=-1).any(axis=0)
    agrees &= ~np.isnan(cells).all(axis=1)
    agrees = np.triu(agrees)
    if agrees.any():  # a common value, such as the top of a scale, needs a label to be of interest
        recent = values[-GROUP_ROWS:]
        is_rare = ((recent[:, None] == cells).sum(axis=0) <= max(len(recent) / 50, 2)) & ~np.isnan(cells)
        is_odd = np.array(rows.labels(slice(top, None), slice(max(top - GROUP_ROWS, 0), top))) >= Label.ODD
        agrees &= is_rare.any(axis=1) | is_odd
    return [top + start for start in np.flatnonzero(agrees.any(axis=1)).tolist()]


def find_subtotals(grid: Grid, value_columns: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The mean or the sum that follows each group of samples, with any other statistics after it."""
    rows, found = Rows(grid, value_columns), np.zeros(len(grid), bool)
    head = slice(0, GROUP_ROWS)
    for column in rows.label_columns[:3, None]:
        texts = rows.texts(head, column).to_pylist()
        for mark in _marks(texts):
            cells = grid.column(int(column[0]))
            is_marked = (cells.str.contains(rf"(?:^| ){re.escape(mark)}(?: |$)") if mark else cells == "").to_numpy()
            if (subtotals := _after_groups(rows, np.flatnonzero(is_marked).tolist())) is not None:
                found[subtotals] = True
                return found
    return found


def _marks(labels: list[str]) -> list[str]:
    """The first few words, or blanks, that recur in a column with at least two rows before each but the last."""
    places: dict[str, list[int]] = {}
    for row, label in enumerate(labels):
        for word in set(label.split()) or {""}:
            places.setdefault(word, []).append(row)
    recurring = {word: rows for word, rows in places.items() if len(rows) > 1 and rows[0] > 1 and not is_value(word)}
    return sorted(word for word, rows in recurring.items() if (np.diff(rows[:-1] if rows[2:] else rows) > 2).all())[:8]


def _after_groups(rows: Rows, marked: list[int]) -> list[int] | None:
    found: list[int] = []
    start, odds, groups = 0, 1.0, 0
    for end in marked:
        if end - start < 2:  # a grand total, which is left to be judged against every sample
            continue
        values = rows.numbers(slice(start, end + 1), rows.columns)
        slack = rows.slack(slice(end, end + 1), rows.columns)[0]
        sums, means, *_ = (each[-1] for each in running(values[:-1]))
        is_off = np.abs(np.array([sums, means]) - values[-1]) > slack + 1e-6 * np.abs(values[-1])
        sample = Sample(values[:-1])
        if is_off.all(axis=0).any() or (chance := sample.chance(values[-1], slack, True)) is None:
            if end < marked[-1]:
                return None
            break
        group, start = slice(start, end), end + 1
        while start < len(rows.grid) and start not in marked:
            label = rows.labels(slice(start, start + 1), group)[0]
            if label < Label.NEW or (rows.chance(start, sample, label) or 1) > (label == Label.TELLING or 0.5):
                break
            start += 1
        found += range(end, start)
        odds, groups = odds * chance, groups + 1
    return found if groups > 1 and odds < 1e-3 else None
