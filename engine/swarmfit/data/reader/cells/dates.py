"""Dates written as text. Numeric spellings are rewritten to ISO, which pandas parses in bulk."""

import re
import warnings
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


def parse_dates(name: str, cells: Texts, reading: Reading) -> "pd.Series[pd.Timestamp] | None":
    """The cells that are dates, or None if the column is not one of dates."""
    texts = cells.str.lower()
    texts = texts[texts.str.fullmatch(DATE)]
    if 2 * len(texts) <= len(cells):
        return None
    for pattern, replacement in REWRITES:
        texts = texts.str.replace(pattern, replacement, regex=True)
    year_last = texts[texts.str.match(YEAR_LAST)]
    dates = _parse(texts.drop(year_last.index))
    if len(year_last):
        orders = {
            True: _parse(year_last.str.replace(YEAR_LAST, r"\3-\2-\1", regex=True)),
            False: _parse(year_last.str.replace(YEAR_LAST, r"\3-\1-\2", regex=True)),
        }
        # Times such as 18.00.00 and codes such as 10-20-30 only look like dates.
        if len(orders[True].index.union(orders[False].index)) + len(dates) < 0.75 * len(texts):
            return None
        dates = pd.concat([dates, orders[_day_first(name, cells, orders, reading)]])
    if 2 * len(dates) <= len(cells):
        return None
    if texts.str.contains(rf":\d\d(?:\.\d+)? ?{ZONE}$").any():
        reading.tell("zoned_times", column=name)
    return dates


def numbers_as_dates(name: str, numbers: "pd.Series[Any]", reading: Reading) -> "pd.Series[Any]":
    """Under the name "date", 45292 (a spreadsheet's day count) and 20240101 are dates too."""
    known = numbers.dropna()
    if not re.search(r"(?<![a-z])(date(time)?|datum)(?![a-z])|日期", name.lower()) or known.empty:
        return numbers
    if known.between(20_000, 70_000).all():
        dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    elif known.between(19_000_101, 21_001_231).all():
        dates = pd.to_datetime(numbers.astype("str").str.removesuffix(".0"), format="%Y%m%d", errors="coerce")
    else:
        return numbers
    if dates.count() < len(known):
        return numbers
    reading.tell(
        "numbers_as_dates", column=name, number=float(known.iloc[0]), date=f"{dates.dropna().iloc[0]:%Y-%m-%d}"
    )
    return dates.dt.as_unit("us")


def _day_first(name: str, cells: Texts, orders: "dict[bool, pd.Series[pd.Timestamp]]", reading: Reading) -> bool:
    day_first = reading.asked.day_first
    # A date that is valid in one order only shows which order the column is in.
    proofs = {first: orders[first].index.difference(orders[not first].index) for first in orders}

    def cell(line: int) -> str:
        return f"{listing([cells.loc[line]])} on {reading.place(line)}"

    if day_first is None:
        if len(proofs[True]) and len(proofs[False]):
            raise InputError(
                f"{listing([name])} has the day first in {cell(proofs[True][0])} and the month first in "
                f"{cell(proofs[False][0])}. Correct the dates, or set day_first."
            )
        if len(proofs[True]) or len(proofs[False]):
            day_first = len(proofs[True]) > 0
        elif not len(doubtful := orders[True].index[orders[True] != orders[False]]):
            return True
        elif "." in cells.loc[doubtful[0]][:3]:  # dates with dots have the day first wherever they are used
            day_first = True
        else:
            raise InputError(f"{cell(doubtful[0])} of {listing([name])} could be day or month first. Set day_first.")
    elif len(proofs[not day_first]) and not len(proofs[day_first]):
        raise InputError(f"{cell(proofs[not day_first][0])} of {listing([name])} does not fit day_first.")
    # Columns that differ in their order leave no one setting to report.
    agrees = reading.used.get("day_first", day_first) == day_first
    reading.used["day_first"] = day_first if agrees else None
    return day_first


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
