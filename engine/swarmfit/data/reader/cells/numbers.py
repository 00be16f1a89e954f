"""Numbers written as text, with either decimal mark, thousands separators, signs and units."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from swarmfit.errors import InputError
from swarmfit.words import listing

from ..reading import Reading
from ..spellings import COMMA_NUMBER, CURRENCY, EITHER_NUMBER, GAP, KEPT_AS_TEXT, NUMBER, POINT_NUMBER, TIMES_TEN, Texts
from .qualifiers import SPREADS, Qualifiers

OTHER_MARK = {".": ",", ",": "."}
REWRITES = (
    (KEPT_AS_TEXT, r"\1"),
    ("[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),  # negative amounts in accounts
    (r"^([\d.,]+)-$", r"-\1"),
    (r"^([-+]?\d*[.,]\d*)[dD]([-+]?\d+)$", r"\1e\2"),  # Fortran's exponent
    (r"^([-+]?\d+)[dD]([-+]\d+)$", r"\1e\2"),
    (r"^([-+]?\d?\.\d{3,})([-+][1-3]\d\d)$", r"\1e\2"),  # which drops its letter at three digits
    (f"{TIMES_TEN}$", r"e\1"),
    (rf"^(-?)({CURRENCY}) ?(.*)$", r"\1\3 \2"),
)
# A single letter that touches the number, as in 1A, is more often a label than a unit.
UNIT = rf"{GAP}?(?:[%‰°µ]|{CURRENCY}|[A-Za-z]{{2}})[^\d ]{{0,8}}[23]?| [A-Za-z][^\d ]{{0,8}}[23]?"
MAY_BE_NUMBER = r"[<≤⩽＜]|(?:[^A-Za-z0-9]*|ca?\. ?|approx\.? ?|about ?)[0-9][^:]*$"


@dataclass(frozen=True)
class Numerals:
    """The cells of a column that are numbers, sorted by the decimal mark that they show."""

    texts: Texts
    shown: dict[str, Texts]
    either: Texts
    unit: str = ""
    qualifiers: Qualifiers = field(default_factory=Qualifiers)


def plain_numbers(cells: Texts) -> "pd.Series[float] | None":
    """The fast path, for a column of bare numbers that leaves no doubt about its decimal mark."""
    texts = pa.array(cells)
    is_filled = pc.not_equal(texts, "")
    try:
        values = pc.if_else(is_filled, texts, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    finite = values[np.isfinite(values)]
    if len(finite) != pc.sum(is_filled).as_py() or not len(finite):
        return None
    if pc.any(pc.match_substring(texts, ".")).as_py():
        head = texts[:200]
        is_sure = pc.and_not(pc.match_substring(head, "."), pc.match_substring_regex(head, f"^{EITHER_NUMBER}$"))
        return pd.Series(values, cells.index) if pc.any(is_sure).as_py() else None
    # Padded and very long whole numbers may be codes.
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.not_equal(texts, "0"))
    return None if pc.any(is_padded).as_py() or np.abs(finite).max() >= 2**53 else pd.Series(values, cells.index)


def are_inexact(texts: Texts, rows: int) -> bool:
    """Whether whole numbers have more digits than a column of `rows` can keep. One with gaps has to be floats."""
    if texts.str.len().max() < 16:
        return False
    if not texts.str.fullmatch(r"-?\d{15,}[1-9]0*").any() or not texts.str.fullmatch(r"-?\d+").all():
        return False
    return len(texts) < rows or _cast(texts).abs().max() >= 2**63


def as_texts(values: "pd.Series[float]") -> Texts:
    return values.astype("str").str.removesuffix(".0").fillna("")


def find_numerals(name: str, cells: Texts, is_sure: bool = False) -> Numerals:
    """`is_sure` says that the column is one of numbers, however few of its cells are."""
    is_number, unit, qualifiers = cells.str.fullmatch(NUMBER), "", Qualifiers()
    if not is_number.all():
        # Most columns of labels and dates are cleared by this one pattern.
        rest = cells[~is_number & cells.str.match(MAY_BE_NUMBER)]
        if len(rest):
            rest, unit = _bare(name, rest, int(is_number.sum()), 0 if is_sure else len(cells), qualifiers)
            rest = rest[rest.str.fullmatch(NUMBER)]
        cells = pd.concat([cells[is_number], rest]).sort_index() if len(rest) else cells[is_number]
    point, comma = cells.str.fullmatch(POINT_NUMBER), cells.str.fullmatch(COMMA_NUMBER)
    either = cells[cells.str.fullmatch(EITHER_NUMBER)]
    return Numerals(cells, {".": cells[~comma], ",": cells[~point]}, either, unit, qualifiers)


def _bare(name: str, texts: Texts, numbers: int, cells: int, qualifiers: Qualifiers) -> tuple[Texts, str]:
    """Texts without what surrounds their numbers, and their unit. Of the column's `cells`, `numbers` are bare."""
    if texts.str.contains("[⁰¹²³⁴-⁹]$").any():
        texts = texts.str.replace("10([⁻⁰¹²³⁴-⁹]+)$", r"10^\1", regex=True)
        texts = texts.mask(texts.str.contains(r"10\^"), texts.str.normalize("NFKC"))
    for pattern, replacement in REWRITES:
        texts = texts.str.replace(pattern, replacement, regex=True)
    texts = qualifiers.strip(texts, SPREADS)
    with_unit = f"{NUMBER}(?:{UNIT})"
    if not cells or numbers or texts.str.fullmatch(f"{with_unit}|{NUMBER}").any():
        texts = qualifiers.strip_limits(texts)
    if 2 * numbers > cells or not cells:
        texts = qualifiers.centre_ranges(texts)
    measured = texts[texts.str.fullmatch(with_unit)]
    units = measured.str.replace(f"^{NUMBER}{GAP}?", "", regex=True).unique()
    # Differing units, or one on a few cells that the name lacks, cannot be dropped without changing what is meant.
    is_usual = 2 * len(measured) > (cells or numbers + len(measured))
    if len(units) == 1 and (is_usual or units[0] in re.split(r"[\s()\[\]_,]", name)[1:]):
        return texts.str.removesuffix(units[0]).str.strip(), units[0]
    return texts, ""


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
        values[name] = numerals.qualifiers.apply(name, _parse(name, numerals, mark or ".", reading), reading)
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
