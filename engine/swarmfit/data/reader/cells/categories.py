"""Columns of labels: codes that look like numbers, labels that look missing, and ticks."""

import re
from collections.abc import Collection

from ..reading import Reading
from ..spellings import KEPT_AS_TEXT, LETTER, MISSING, STORED, Texts

BLANK = "blank"  # the other level of a column of ticks
DASHES = ("-", "–", "—")
TICK = re.compile(r"[xXvVyY×✓✔✅☑√*●•○]|(?i:yes|true)")
# 08 is a quantity under a name that has a unit, or that names a part of the clock or the calendar.
QUANTITY_NAME = re.compile(
    r"(?i)[(\[].*[°%/].*[)\]]|^(hours?|hr|hh|min(ute)?s?|sec(ond)?s?|days?|dd|weeks?|months?|mm|years?|time|age)(?![a-z])"
)
CYCLES = {(0, 23), (1, 24), (0, 59), (1, 28), (1, 29), (1, 30), (1, 31)}
FEW_LEVELS, MANY_LEVELS = 12, 200


def are_codes(name: str, numerals: Texts, words: Texts) -> bool:
    """Whether a column that is mostly numerals holds labels all the same."""
    if not numerals.str.isdigit().all():
        return _has_worded_level(numerals, words)
    return _are_padded(name, numerals) or _have_lettered_fellows(numerals, words) or _has_worded_level(numerals, words)


def _are_padded(name: str, digits: Texts) -> bool:
    is_padded = digits.str.match(r"0\d")
    if not is_padded.any() or QUANTITY_NAME.search(name):
        return False
    widths = digits.str.len()
    if is_padded.sum() == 1 and (widths < widths[is_padded].min()).sum() > 1:  # one 07 among 5 and 8 is a slip
        return False
    if (widths > 2).any():
        return True
    values = digits.astype(int)
    return not ((values.min(), values.max()) in CYCLES and values.nunique() > 20)


def _have_lettered_fellows(digits: Texts, words: Texts) -> bool:
    """A356 beside 6061, or 316L beside 304. A lone 12o among measurements is a slip."""
    if words.empty:
        return False
    lettered = words[words.str.fullmatch(rf"[^ ]*\d[^ ]*|{LETTER}+ \d+") & words.str.contains(rf"{LETTER}|\d-\d")]
    if lettered.empty:
        return False
    widths = digits.str.len()
    is_regular = widths.min() == widths.max() > 2
    if 2 * digits.nunique() <= len(digits):
        return bool(is_regular or len(lettered) > 1 or lettered.str.match(LETTER).all())
    is_variant = lettered.str.replace("[A-Z]+$", "", regex=True).isin(digits)
    return bool(is_regular and (is_variant | lettered.str.fullmatch(r"[A-Z]+[- ]?\d{2,}[A-Z]*")).all())


def _has_worded_level(numerals: Texts, words: Texts) -> bool:
    """RT beside 40 and 60: a word that recurs as the few numbers do. An abbreviation like n.d. is an excuse."""
    if len(words) < 2:
        return False
    counts, recurring = numerals.value_counts(), words[~words.str.contains(r"\.|^#")].value_counts()
    is_few = len(counts) <= FEW_LEVELS and counts.median() > 1
    return bool(is_few and (recurring >= max(2, counts.median() / 2)).any())


def as_categories(name: str, cells: Texts, gaps: Collection[object], reading: Reading) -> tuple[Texts, Texts]:
    """The labels, and the markers that were read as missing. `gaps` are the markers found among numbers."""
    levels = reading.known.levels.get(name, ())
    codes = reading.missing
    distinct = cells.unique().tolist()
    if len(distinct) > MANY_LEVELS and not levels:  # the rest of a column of identifiers need no second look
        is_special = cells.str.lower().isin({"", *MISSING, *codes}) | cells.str.contains("^[=']|e0$")
        distinct = list(dict.fromkeys([*distinct[:MANY_LEVELS], *cells[is_special].unique()]))
    texts = [text for text in distinct if text and text.lower() not in codes]
    marks = [text for text in texts if text.lower() in MISSING]
    labels = [text for text in texts if text not in marks]
    if name in reading.known.levels:
        labels += [mark for mark in marks if mark in levels]
    else:
        labels += [mark for mark in marks if mark not in gaps and _is_like(mark, labels)]

    spelt = _spellings(labels, levels)
    if renamed := [text for text in labels if spelt[text] in levels and spelt[text].lower() != text.lower()]:
        reading.tell("level_matched", column=name, text=renamed[0], level=spelt[renamed[0]])
    unticked = [text for text in ("", *DASHES) if text not in spelt and text not in codes]
    if BLANK in levels or (not levels and _are_ticks(spelt, cells, unticked, name in reading.known.kinds)):
        if not levels:
            spelt = dict.fromkeys(spelt, spelt[labels[0]])
        if cells.isin(unticked).any():
            reading.tell("ticks", column=name)
        spelt |= dict.fromkeys(unticked, BLANK)

    lost = [text for text in marks if text not in spelt]
    changes = {text: spelt.get(text) for text in distinct if spelt.get(text) != text}
    if not changes:
        return cells, cells.iloc[:0]
    is_changed = cells.isin(list(changes))
    return cells.mask(is_changed, cells[is_changed].map(changes).astype("str")), cells[cells.isin(lost)]


def _is_like(mark: str, labels: list[str]) -> bool:
    """Whether a marker is spelt as the column's labels are: Na by Li, NA by EU, - by +."""
    if mark in ("Na", "Nan"):
        return not labels or not all(label.islower() for label in labels)
    if mark in ("NA", "na"):
        shape = "[A-Z]{1,5}" if mark == "NA" else "[a-z]{1,2}"
        return any(len(label) == 2 for label in labels) and all(re.fullmatch(shape, label) for label in labels)
    return not mark.strip("-–") and any(not label.strip("+") for label in labels)


def _spellings(labels: list[str], levels: tuple[str, ...]) -> dict[str, str]:
    """Each label as typed, unless it is a known level that a spreadsheet or another hand has respelt."""

    def key(text: str) -> str:
        return text.lstrip("0") if text.isdigit() else "x" if BLANK in levels and TICK.fullmatch(text) else text.lower()

    # Programs differ in how they capitalise truth values.
    if all(label.lower() in ("true", "false") for label in [*labels, *(set(levels) - {BLANK})]):
        return {label: label.lower() for label in labels}
    spelt = {label: label for label in labels}
    for label in labels:
        if label[0] in "='" or label.endswith("e0"):
            spelt[label] = re.sub(STORED, r"\1", re.sub(KEPT_AS_TEXT, r"\1", label)) or label
        if levels and (spelt[label].isdigit() or BLANK in levels) and spelt[label] not in levels:
            alike = [level for level in levels if key(level) == key(spelt[label])]
            spelt[label] = alike[0] if len(alike) == 1 else spelt[label]
    return spelt


def _are_ticks(spelt: dict[str, str], cells: Texts, unticked: list[str], is_known: bool) -> bool:
    """One label, or nothing. A word must be left out more than once, or it may be a constant with a gap."""
    if len(spelt) > 3 or len({label.lower() for label in spelt.values()}) != 1:
        return False
    blanks = int(cells.isin(unticked).sum())
    return blanks > 0 if all(map(TICK.fullmatch, spelt)) else blanks > 1 and not is_known
