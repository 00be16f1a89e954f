"""Numbers written as text, with either decimal mark, thousands separators, signs and units."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from swarmfit.errors import InputError
from swarmfit.words import listing

from ..reading import Reading
from ..spellings import COMMA_NUMBER, CURRENCY, EITHER_NUMBER, GAP, NUMBER, POINT_NUMBER, Texts

OTHER_MARK = {".": ",", ",": "."}
REWRITES = (
    (r'^(?:\'|=")(.*?)"?$', r"\1"),  # how spreadsheets keep a number as text
    ("[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),  # negative amounts in accounts
    (r"^([\d.,]+)-$", r"-\1"),
    (r"^(-?[\d.]+)[dD]([-+]\d+)$", r"\1e\2"),  # Fortran's exponent
    (rf"^(-?)({CURRENCY}) ?(.*)$", r"\1\3 \2"),
)
# A single letter that touches the number, as in 1A, is more often a label than a unit.
UNIT = rf"{GAP}?(?:[%‰°µ]|{CURRENCY}|[A-Za-z]{{2}})[^\d ]{{0,8}}[23]?| [A-Za-z][^\d ]{{0,8}}[23]?"


@dataclass(frozen=True)
class Numerals:
    """The cells of a column that are numbers, sorted by the decimal mark that they show."""

    texts: Texts
    shown: dict[str, Texts]
    either: Texts
    unit: str = ""


def plain_numbers(cells: Texts) -> "pd.Series[float] | None":
    """The fast path, for a column of bare numbers that leaves no doubt about its decimal mark."""
    head = cells.iloc[:200]
    try:
        values = _cast(cells.where(cells != ""))
    except pa.ArrowInvalid:
        return None
    if (np.isfinite(values) != (cells != "")).any():
        return None
    has_point = head.str.contains(".", regex=False)
    sure = (has_point & ~head.str.fullmatch(EITHER_NUMBER)).any() or not cells.str.contains(".", regex=False).any()
    return values if sure else None


def find_numerals(cells: Texts) -> Numerals:
    is_number, unit = cells.str.fullmatch(NUMBER), ""
    if not is_number.all():
        rest = cells[~is_number]
        for pattern, replacement in REWRITES:
            rest = rest.str.replace(pattern, replacement, regex=True)
        measured = rest[rest.str.fullmatch(f"{NUMBER}(?:{UNIT})")]
        units = measured.str.replace(f"^{NUMBER}{GAP}?", "", regex=True).unique()
        # Differing units, or one on a few cells only, cannot be dropped without changing what is meant.
        if len(units) == 1 and 2 * len(measured) > len(cells):
            unit = units[0]
            rest = rest.str.removesuffix(unit).str.strip()
        cells = cells.where(is_number, rest)
        cells = cells[cells.str.fullmatch(NUMBER)]
    point, comma = cells.str.fullmatch(POINT_NUMBER), cells.str.fullmatch(COMMA_NUMBER)
    return Numerals(cells, {".": cells[~comma], ",": cells[~point]}, cells[cells.str.fullmatch(EITHER_NUMBER)], unit)


def parse_numerals(columns: dict[str, Numerals], plain_points: int, reading: Reading) -> "dict[str, pd.Series[float]]":
    """Values such as 1,234 follow the option, or else their column, or else the other columns."""
    own = {name: _own_mark(numerals) for name, numerals in columns.items()}
    votes = Counter(mark for mark in [*own.values(), *["."] * plain_points] if mark)
    common = next(iter(votes)) if len(votes) == 1 else None
    marks, values = set(votes), {}
    for name, numerals in columns.items():
        mark = reading.asked.decimal or own[name]
        if mark is None and len(numerals.either):
            mark = _guess_mark(name, numerals.either, common, reading)
            marks.add(mark)
        values[name] = _parse(name, numerals, mark or ".", reading)
    for unit in dict.fromkeys(numerals.unit for numerals in columns.values() if numerals.unit):
        reading.tell("unit_dropped", columns=[name for name in columns if columns[name].unit == unit], unit=unit)
    reading.used["decimal"] = reading.asked.decimal or (None if len(marks) > 1 else next(iter(marks), "."))
    return values


def _own_mark(numerals: Numerals) -> str | None:
    mark = max(numerals.shown, key=lambda mark: len(numerals.shown[mark]))
    return mark if len(numerals.shown[mark]) else None


def _guess_mark(name: str, either: Texts, common: str | None, reading: Reading) -> str:
    with_comma = either[either.str.contains(",")]
    first = (with_comma if len(with_comma) else either).iloc[:1]
    line, text = first.index[0], first.iloc[0]
    written = "," if len(with_comma) else "."
    separator = reading.used.get("separator")
    doubt = f"{listing([text])} on {reading.place(line)} of {listing([name])}"
    # Semicolons go with decimal commas often enough to cast doubt on a point.
    if written == common or (written == "." and common is None and separator != ";"):
        return written
    mark = common or {",": ".", ";": written}.get(separator or "")
    if mark is None:
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"{doubt} could be {readings}. Set decimal to '.' or ','.")
    taken = text.replace(OTHER_MARK[mark], "").replace(mark, ".")
    reading.tell("decimal_guessed", column=name, cells=reading.quote(first), number=taken, other=OTHER_MARK[mark])
    return mark


def _parse(name: str, numerals: Numerals, mark: str, reading: Reading) -> "pd.Series[float]":
    def bare(texts: Texts, mark: str) -> Texts:
        return texts.str.replace(f"{GAP}|[+{OTHER_MARK[mark]}]", "", regex=True).str.replace(mark, ".")

    texts = bare(numerals.texts, mark)
    if len(odd := numerals.shown[OTHER_MARK[mark]]):
        texts.loc[odd.index] = bare(odd, OTHER_MARK[mark])
        cells, number = reading.quote(odd.iloc[:1]), texts.loc[odd.index[0]]
        reading.tell("other_decimal", column=name, mark=OTHER_MARK[mark], cells=cells, number=number)
    return _cast(texts)


def _cast(texts: Texts) -> "pd.Series[float]":
    """Arrow rounds correctly. Whole numbers stay exact, since long identifiers do not fit a float."""
    array = pa.array(texts)
    values = array.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if len(values) and 2**53 < np.abs(values).max() < 2**63 and texts.str.fullmatch(r"-?\d+").all():
        values = array.cast(pa.int64()).to_numpy(zero_copy_only=False)
    return pd.Series(values, index=texts.index)
