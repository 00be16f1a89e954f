"""How numbers, dates and missing values are written. The patterns suit both `re` and Arrow's RE2."""

import re
import unicodedata
from typing import TypeAlias

import pandas as pd

Texts: TypeAlias = "pd.Series[str]"

MISSING = frozenset(
    {"na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "null", "(null)", "\\n", "missing", "(blank)"}
    | {"?", ".", "-", "--", "---", "–", "—"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among words these are categories, such as the admixture "None".
MISSING_AMONG_VALUES = MISSING | {"none", "nil"}

GAP = "[ '’\u00a0\u202f\u2009]"
CURRENCY = "[$€£¥₹]"


def _ascii(pattern: str) -> str:
    """Keep out the digits of other scripts, which Arrow cannot parse."""
    return pattern.replace(r"\d", "[0-9]")


def _number(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{thousands}\d{{2,3}})*{thousands}\d{{3}}|(?:{GAP}\d{{3}})+)"
    return _ascii(rf"[-+]?(?:(?:\d+|{grouped})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?")


POINT_NUMBER = _number(r"\.", ",")
COMMA_NUMBER = _number(",", r"\.")
NUMBER = f"(?:{POINT_NUMBER}|{COMMA_NUMBER})"
# 1,234 and 1.234 are each a number under both conventions, a thousand times apart.
EITHER_NUMBER = "[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d",
    r"\d{4}[-/]\d\d|\d\d/\d{4}",
    r"\d{4}年\d\d?月\d\d?日",
    rf"(?:[a-z]+,? )?(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?)?{MONTH}\.?[- /]?"
    r"(?:\d\d?(?:st|nd|rd|th)?,? )?(?:\d\d)?\d\d",
)
ZONE = r"(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)"
CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"
DATE = _ascii(rf"(?:{'|'.join(_DAYS)})(?:(?:t|,? +){CLOCK}(?: ?{ZONE})?)?")

_VALUE = re.compile(rf"[-−(']?(?:{CURRENCY} ?)?{NUMBER}\s?(?:[-%)]|{CURRENCY})?|{DATE}", re.IGNORECASE | re.ASCII)


def tidy(text: str) -> str:
    """One spelling for accents as macOS stores them, and for digits from East Asian keyboards."""
    if text.isascii():
        return text
    return re.sub(
        "[０-９．－＋％]", lambda wide: unicodedata.normalize("NFKC", wide[0]), unicodedata.normalize("NFC", text)
    )


def is_value(text: str) -> bool:
    """Whether a cell holds a number or a date."""
    return len(text) < 60 and _VALUE.fullmatch(text) is not None
