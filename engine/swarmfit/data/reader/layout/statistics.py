"""Whether a row of numbers is a statistic of other rows, and how likely that is to be chance."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..spellings import GAP

Floats = NDArray[np.float64]
BARE = r"^-?\d*\.?\d+(?:[eE][-+]?\d+)?$"


def rough_numbers(texts: pa.Array) -> Floats:
    """NaN for anything else. The last mark is taken as the decimal one, which is enough to compare cells."""
    try:
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        texts = _bare(texts)
        numbers = pc.if_else(pc.match_substring_regex(texts, BARE), texts, None).cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) < 1e100, values, np.nan)


def rounding(texts: pa.Array) -> Floats:
    """How far each number may be from the one that it was rounded from."""

    def step(text: str) -> float:
        digits, _, exponent = text.lower().partition("e")
        power = int(exponent) if exponent.lstrip("+-").isdecimal() and len(exponent) < 5 else 0
        return 10.0 ** min(power - len(digits.partition(".")[2]), 100)

    return np.array([0.501 * step(text) for text in _bare(texts).to_pylist()])


def _bare(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring(pc.replace_substring_regex(texts, f"±.*|{GAP}|[%$€£¥₹+]", ""), ",", ".")
    return pc.replace_substring_regex(pc.replace_substring(texts, "−", "-"), r"\.(\d{3})\.", r"\1.")


def running(values: Floats) -> Iterator[Floats]:
    """The sum, mean, extremes and deviations of the rows down to each one."""
    counts = np.cumsum(~np.isnan(values), axis=0)
    with np.errstate(all="ignore"):
        sums = np.nancumsum(values, axis=0)
        means = sums / counts
        squares = np.nancumsum(values**2, axis=0) - sums * means
        deviations = [np.sqrt(squares / (counts - lost)) for lost in (0, 1)]
    yield from (sums, means, np.fmin.accumulate(values), np.fmax.accumulate(values), *deviations)


@dataclass
class Sample:
    values: Floats  # rows by columns

    def chance(self, row: Floats, slack: Floats, is_labelled: bool) -> float | None:
        """How often a sample would agree with a statistic as well as this row does. None if it does not agree."""
        used = ~np.isnan(row) & (self.counts > 1)
        used &= ~((row == self.values[-1] + 1) & self.is_counter)  # a running number may run on
        if not used.any():
            return None
        middles, orders, others = self.statistics
        # A sample can easily be a value seen before, or the centre of a design.
        is_centre = self.is_stepped & (slack >= self.finest)
        by_width = np.minimum(2 * slack / np.where(self.spread > 0, self.spread, slack), 1)
        ties = (self.values == row).sum(axis=0) / np.maximum(self.counts, 1)
        by_middle = np.where(is_centre, 1, np.maximum(by_width, ties))
        by_tie = np.maximum(by_middle, 1 / np.maximum(self.counts, 1))
        if (self.values[:, used] == row[used]).all(axis=1).any() and not is_labelled:
            by_tie = np.ones_like(by_tie)
        agrees = [(np.abs(table - row) <= slack + 1e-9 * np.abs(row)) for table in (middles, orders, others)]
        # Under "Total", some columns may be summed and others averaged.
        mixed = agrees[0][0] | agrees[2][0]
        chances = [
            min(tries * float(odds[used].prod()), 1)
            for rows, odds, tries in (
                (agrees[0], by_middle, 1),
                (agrees[1], by_tie, 3),
                (agrees[2], by_width, 8),
                (mixed[None], by_middle, 2),
            )
            if rows[:, used].all(axis=1).any()
        ]
        return min(chances, default=None)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.asarray((~np.isnan(self.values)).sum(axis=0))

    @cached_property
    def is_counter(self) -> NDArray[np.bool_]:
        return np.asarray((np.diff(self.values, axis=0) == 1).all(axis=0))

    @cached_property
    def spread(self) -> Floats:
        return np.asarray(np.fmax.reduce(self.values) - np.fmin.reduce(self.values))

    @cached_property
    def is_stepped(self) -> NDArray[np.bool_]:
        """Columns of a few levels, each used more than once."""
        distinct = 1 + (np.diff(np.sort(self.values, axis=0), axis=0) > 0).sum(axis=0)
        return np.asarray(distinct <= np.minimum(self.counts / 2, 12))

    @cached_property
    def finest(self) -> Floats:
        """The rounding of a number with one more decimal than the column's own."""
        is_exact = [(np.abs(np.nan_to_num(self.values - self.values.round(n))) < 1e-12).all(axis=0) for n in range(7)]
        return np.asarray(0.05 * 10.0 ** -np.argmax([*is_exact, np.ones_like(is_exact[0])], axis=0))

    @cached_property
    def statistics(self) -> tuple[Floats, Floats, Floats]:
        """Means, values in order, and the rest with the sum first. Each has a row for a statistic."""
        values, counts = self.values, self.counts
        with warnings.catch_warnings(action="ignore"):
            mean, orders = np.nanmean(values, axis=0), np.nanpercentile(values, [0, 25, 50, 75, 100], axis=0)
            others = [np.nansum(values, axis=0), counts, self.spread, orders[3] - orders[1]]
            for deviation in (np.nanstd(values, axis=0, ddof=lost) for lost in (0, 1)):
                error = deviation / np.sqrt(counts)
                others += [deviation, deviation**2, deviation / mean, 100 * deviation / mean, error, 1.96 * error]
            return np.array([mean, np.exp(np.nanmean(np.log(values), axis=0))]), orders, np.array(others)
