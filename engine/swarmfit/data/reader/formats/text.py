"""Delimited text: decode it, find its separator and split it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from swarmfit.errors import InputError

from ..grid import Grid
from ..limits import MAX_COLUMNS, check_extent, check_shape
from ..options import WHITESPACE
from ..reading import Reading
from ..spellings import is_value, tidy

# A short, mostly numeric file fits dozens of code pages; naming the likely ones makes the choice a sound one.
# GB2312 is the everyday part of GBK. The whole of GBK would also claim "°C" as Windows-1252 writes it.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb2312", "cp1252"]
# In order of preference. Spaces also occur inside cells, so they must fit clearly better to win.
SEPARATOR_WEIGHTS = {"\t": 1.0, ";": 1.0, "|": 1.0, ",": 1.0, "，": 1.0, WHITESPACE: 0.8}
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 200_000
NOT_TEXT = "The file is not a text table, or it needs another encoding."
WIDE_GAP = re.compile(r"\s{2,}|\t")


def read_text(data: bytes, reading: Reading) -> Grid:
    text = tidy(_decode(data, reading).lstrip("\ufeff"))
    if re.search(r"[\x01-\x08]|\0[^\0]\0[^\0]\0", text[:SAMPLE_CHARACTERS]):
        raise InputError(NOT_TEXT)
    if re.match(r'\s*(<[?!]|<html|<table|\{\s*"|\[\s*[\[{])', text, re.IGNORECASE):
        raise InputError("The file holds HTML, XML or JSON. Save the table as CSV or xlsx.")
    check_shape(text.count("\n") // 3, 1)  # a quick first check, which allows for blank lines
    separator = reading.asked.separator
    if hint := re.match(r'"?sep=([^"\r\n])"?(?=[\r\n])', text):  # Excel's way to name the separator
        separator, text = separator or hint[1], text[hint.end() :]
    lines = _lines(text[:SAMPLE_CHARACTERS])
    sample = list(islice((line for line in lines if line.strip() and line[:2] != "# "), SAMPLE_LINES))
    separator = separator or _find_separator(sample)
    reading.used["separator"] = separator
    reading.row_noun = "line"
    lines = _lines(text)
    if separator == WHITESPACE and _is_aligned(sample):
        lines, separator = (WIDE_GAP.sub("\t", line.strip()) for line in lines), "\t"
    return Grid.from_rows(_numbered_rows(lines, separator, reading), reading.asked.transpose)


def _decode(data: bytes, reading: Reading) -> str:
    from charset_normalizer import from_bytes

    if encoding := reading.asked.encoding:
        reading.used["encoding"] = encoding
        try:
            return data.decode(encoding)
        except UnicodeError:
            raise InputError(f"The file is not {encoding} text. Set another encoding.") from None
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    # Text is seldom valid UTF-8 by chance, yet the ranking takes "Δp" for Chinese. Zero bytes belong to UTF-16.
    match = min(matches, key=lambda each: each.encoding != "utf_8" or b"\0" in data, default=None)
    if match is None:
        raise InputError(NOT_TEXT)
    reading.used["encoding"] = encoding = match.encoding.replace("_", "-")
    if not encoding.startswith("utf"):
        reading.tell("encoding_guessed", encoding=encoding)
    return str(match)


def _lines(text: str) -> Iterator[str]:
    # StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WHITESPACE:
        lines, separator = (line.strip().replace("\t", " ").replace(" ± ", "±") + "\n" for line in lines), " "
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _numbered_rows(lines: Iterable[str], separator: str, reading: Reading) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line it starts on. A stray quote is refused, as it would swallow rows."""
    pending: list[str] = []
    number = 1
    wrapped = []

    def tracked() -> Iterator[str]:
        for line in lines:
            if len(line) > SAMPLE_CHARACTERS and separator != WHITESPACE:
                check_extent(1, line.count(separator), reading.asked.transpose)
            pending.append(line)
            yield line

    try:
        for row in _split(tracked(), separator):
            if len(pending) > 1:
                if sum(line.count('"') for line in pending) % 2:
                    raise csv.Error
                wrapped.append(number)
            if len(row) > MAX_COLUMNS:
                check_extent(1, len(row), reading.asked.transpose)
            if row:
                yield number, row
            number += len(pending)
            pending.clear()
    except csv.Error:
        raise InputError(f"Line {number} has an unclosed quote or a huge value.") from None
    if wrapped:
        reading.tell("wrapped_value", line=wrapped[0])


def _find_separator(sample: list[str]) -> str:
    cells = [line.strip() for line in sample]
    # Under a single name, 1,5 is one number and not two.
    if len(cells) > 1 and not re.search(r"[\t;|,]", cells[0]) and all(map(is_value, cells[1:])):
        spaced = " " in cells[0] and all(" " in cell for cell in cells[1:])
        if not spaced and not is_value(cells[0]):
            return "\t"
    return max(SEPARATOR_WEIGHTS, key=lambda separator: SEPARATOR_WEIGHTS[separator] * _fit(sample, separator))


def _fit(sample: list[str], separator: str) -> float:
    """From 0 to 1: how evenly a separator splits the lines, leaving no two numbers in one cell."""
    try:
        rows = [row for line in sample for row in _split([line], separator) if len(row) > 1]
    except csv.Error:
        return 0.0
    if not rows or (separator == WHITESPACE and not any(map(is_value, rows[-1] + rows[len(rows) // 2]))):
        return 0.0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even[-20:] for cell in row[:50]]
    glued = sum(not is_value(cell) and sum(map(is_value, re.split(r"[\s,;|]+", cell))) > 1 for cell in cells)
    return (count + len(rows)) / (2 * len(sample)) * (1 - glued / len(cells))


def _is_aligned(sample: list[str]) -> bool:
    """Whether wide gaps mark the columns, so that single spaces belong to names and values."""
    sample = list(dropwhile(lambda line: not WIDE_GAP.search(line.strip()), sample))  # titles
    wide = {len(WIDE_GAP.split(line.strip())) for line in sample}
    return (
        len(wide) == 1
        and wide != {1}
        and len({len(line.split()) for line in sample}) > 1
        and not any('"' in line for line in sample)
    )
