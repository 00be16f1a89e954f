"""Dates written as text. Numeric spellings are rewritten to ISO, which pandas parses in bulk."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import pandas as pd

from swarmfit.errors import InputError
from swarmfit.words import listing

from ..reading import Reading
from ..spellings import DATE, MONTH, ZONE, Texts

YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})"
REWRITES = (
    (r"^(\d\d?[-/.]\d\d?[-/.])([0-6]\d)\b", r"\1~20\2"),
    (r"^(\d\d?[-/.]\d\d?[-/.])([7-9]\d)\b", r"\1~19\2"),
    (rf"^({MONTH})[- /]?([0-6]\d)$", r"\1 20\2"),
    (rf"^({MONTH})[- /]?([7-9]\d)$", r"\1 19\2"),
    ("~", ""),  # kept the century apart from the group number above
    (r"^(\d{4})[/.年](\d\d?)[/.月](\d\d?)日?", r"\1-\2-\3"),
    (r"^(\d\d)/(\d{4})$", r"\2-\1"),
    (r" (\d\d?)\.(\d\d)\.(\d\d)$", r" \1:\2:\3"),
    (r" (\d\d?)\.(\d\d)$", r" \1:\2"),
)


@dataclass(frozen=True)
class Dates:
    """The cells of a column that are dates. Those with the year last are read both ways, keyed by "day first"."""

    cells: Texts
    settled: "pd.Series[pd.Timestamp]"
    orders: "dict[bool, pd.Series[pd.Timestamp]]"
    is_zoned: bool

    def proofs(self, day_first: bool) -> "pd.Index[int]":
        """A date that is valid in one order only shows which order the column is in."""
        return self.orders[day_first].index.difference(self.orders[not day_first].index)

    def count(self) -> int:
        return len(self.settled) + len(self.orders[True]) + len(self.proofs(False))


def find_dates(cells: Texts) -> Dates | None:
    """None if the column is not one of dates."""
    alike = int(cells.str.lower().str.fullmatch(DATE).sum())
    if 2 * alike <= len(cells):
        return None
    dates = _read(cells)
    # Times such as 18.00.00 and codes such as 10-20-30 only look like dates.
    return dates if dates.count() >= 0.75 * alike and 2 * dates.count() > len(cells) else None


def known_dates(cells: Texts) -> Dates:
    """Whatever can be read as a date, in a column that is known to hold them."""
    dates = _read(cells)
    numbers = cells[cells.str.fullmatch(r"[0-9]{5,8}(?:[.,][0-9]+)?")].str.replace(",", ".").astype(float)
    return Dates(cells, pd.concat([dates.settled, _from_numbers(numbers).dropna()]), dates.orders, dates.is_zoned)


def _read(cells: Texts) -> Dates:
    texts = cells.str.lower()
    texts = texts[texts.str.fullmatch(DATE)]
    for pattern, replacement in REWRITES:
        texts = texts.str.replace(pattern, replacement, regex=True)
    year_last = texts[texts.str.match(YEAR_LAST)]
    settled = _parse(texts.drop(year_last.index))
    orders = {
        day_first: _parse(year_last.str.replace(YEAR_LAST, order, regex=True)) if len(year_last) else settled.iloc[:0]
        for day_first, order in ((True, r"\3-\2-\1"), (False, r"\3-\1-\2"))
    }
    return Dates(cells, settled, orders, bool(texts.str.contains(rf":\d\d(?:\.\d+)? ?{ZONE}$").any()))


def parse_dates(columns: dict[str, Dates], reading: Reading) -> "dict[str, pd.Series[pd.Timestamp]]":
    """Dates such as 01/02/2024 follow the option, or else their column, the other columns or the training table."""
    proven = {first for dates in columns.values() for first in (True, False) if len(dates.proofs(first))}
    parsed, used = {}, set()
    for name, dates in columns.items():
        day_first = _day_first(name, dates, next(iter(proven)) if len(proven) == 1 else None, reading)
        used |= {day_first} - {None}
        parsed[name] = pd.concat([dates.settled, dates.orders[day_first is not False]])
        if dates.is_zoned:
            reading.tell("zoned_times", column=name)
    # Columns that differ in their order leave no one setting to report.
    reading.used["day_first"] = used.pop() if len(used) == 1 else None
    return parsed


def numbers_as_dates(name: str, numbers: "pd.Series[Any]", reading: Reading) -> "pd.Series[Any]":
    """Under the name "date" or "month", 45292 (a spreadsheet's day count), 20240101 and 202401 are dates too."""
    if not re.search(r"(?<![a-z])(date(time)?|datum|(year.?)?month|yyyymm)(?![a-z])|日期", name.lower()):
        return numbers
    known, dates = numbers.dropna(), _from_numbers(numbers)
    if known.empty or dates.count() < len(known):
        return numbers
    reading.tell(
        "numbers_as_dates", column=name, number=float(known.iloc[0]), date=f"{dates.dropna().iloc[0]:%Y-%m-%d}"
    )
    return dates


def _from_numbers(numbers: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    numbers = numbers.mask(numbers.between(190_001, 210_012), 100 * numbers + 1)  # a month, by its first day
    counts, packed = (numbers.where(numbers.between(*span)) for span in ((20_000, 70_000), (19_000_101, 21_001_231)))
    counted = pd.to_datetime(counts, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")
    texts = packed.astype("str").str.removesuffix(".0")
    return counted.fillna(pd.to_datetime(texts, format="%Y%m%d", errors="coerce").dt.as_unit("us"))


def _day_first(name: str, dates: Dates, common: bool | None, reading: Reading) -> bool | None:
    """None where the order makes no difference."""
    asked, trained, orders = reading.asked.day_first, reading.known.day_first, dates.orders
    proofs = {first: dates.proofs(first) for first in orders}

    def cell(line: int) -> str:
        return f"{listing([dates.cells.loc[line]])} on {reading.place(line)}"

    def tell(kind: str, line: int, day_first: bool) -> None:
        date = f"{orders[day_first].loc[line]:%Y-%m-%d}"
        reading.tell(kind, column=name, cells=reading.quote(dates.cells.loc[[line]]), date=date)

    if not len(orders[True]) and not len(orders[False]):
        return None
    if asked is not None:
        if len(proofs[not asked]) and not len(proofs[asked]):
            raise InputError(f"{cell(proofs[not asked][0])} of {listing([name])} does not fit day_first.")
        return asked
    if len(proofs[True]) and len(proofs[False]):
        raise InputError(
            f"{listing([name])} has the day first in {cell(proofs[True][0])} and the month first in "
            f"{cell(proofs[False][0])}. Correct the dates, or set day_first."
        )
    for day_first, lines in proofs.items():
        if len(lines):
            if trained not in (None, day_first):
                tell("date_order_differs", lines[0], day_first)
            return day_first
    if not len(doubtful := orders[True].index[orders[True] != orders[False]]):
        return None
    if "." in dates.cells.loc[doubtful[0]][:3] and trained is None:  # dots go with the day first wherever they are used
        return True
    if (guess := trained if common is None else common) is None:
        raise InputError(f"{cell(doubtful[0])} of {listing([name])} could be day or month first. Set day_first.")
    tell("date_order_guessed", doubtful[0], guess)
    return guess


def _parse(texts: Texts) -> "pd.Series[pd.Timestamp]":
    def parse(texts: Texts, form: str) -> "pd.Series[pd.Timestamp]":
        dates = pd.to_datetime(texts.str.upper(), format=form, errors="coerce", utc=True)
        return dates.dt.tz_localize(None).dt.as_unit("us").dropna()

    dates = parse(texts, "ISO8601")
    rest = texts.drop(dates.index)
    # The flexible parser is slow and swaps day and month at will, so it gets only what needs it.
    worded = rest.str.contains(MONTH) | rest.str.match(r"\d{4}-(?:0?\d|1[0-2])-.*:")
    with warnings.catch_warnings(action="ignore"):
        return pd.concat([dates, parse(rest[worded], "mixed")])
