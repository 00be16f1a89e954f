"""How numbers, dates and missing values are written. The patterns suit both `re` and Arrow's RE2."""

import re
import unicodedata
from datetime import timedelta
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
LETTER = "[A-Za-zÀ-ÖØ-öø-ӿ一-鿿]"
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
# A number from a spreadsheet's cell is marked so, lest 1.234 be taken for 1234.
STORED = r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})e0$"
KEPT_AS_TEXT = r'^(?:\'|=")(.*?)"?$'  # how spreadsheets stop a code from becoming a number
BELOW, ABOVE = "(?:<=?|[≤⩽＜])", "(?:>=?|[≥⩾＞])"
SPREAD = f"(?:±|\\+/?-) ?{NUMBER}"
TIMES_TEN = r" ?[x×*·] ?10(?:\^|\*\*)\(?([-+]?[0-9]+)\)?"

_UNITS = ("w(?:ks?|eeks?)", "d(?:ays?)?", "h(?:rs?|ours?)?", "min(?:s|utes?)?", "s(?:ecs?|econds?)?")
_AMOUNT = r"\d+(?:[.,]\d+)?"
_ELAPSED = r"\d+:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?h)?"
_SPAN = f"{_AMOUNT} ?(?:{'|'.join(_UNITS)})"
# 85:00:00, "3 days, 13:00:00", "1 h 30 min" or PT1H30M. An m is a minute only beside another unit.
DURATION = _ascii(
    rf"-?(?:(?:{_SPAN},? )?{_ELAPSED}|(?:{_SPAN},? ?)+(?:{_AMOUNT} ?m(?: ?{_SPAN})?)?|{_AMOUNT} ?m ?{_SPAN}"
    rf"|P(?:\d+D)?T(?:{_AMOUNT}[HMS])+)"
)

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

_MEASURE = rf"{NUMBER}(?:d[-+]?\d+|{TIMES_TEN})?(?: ?{SPREAD})?"
_VALUE = re.compile(
    rf"[-−(']?(?:{CURRENCY} ?)?{_MEASURE}\s?(?:[-%)]|{CURRENCY})?|{DATE}|-?(?:\d+ days?,? )?{_ELAPSED}",
    re.IGNORECASE | re.ASCII,
)
LIMIT = re.compile(rf"(?:{BELOW}|{ABOVE}) ?{NUMBER}|{BELOW} ?[A-Za-z.]{{2,6}}")


def tidy(text: str) -> str:
    """One spelling for accents as macOS stores them, and for digits from East Asian keyboards."""
    if text.isascii():
        return text
    return re.sub(
        "[０-９．－＋％]", lambda wide: unicodedata.normalize("NFKC", wide[0]), unicodedata.normalize("NFC", text)
    )


def elapsed(span: timedelta) -> str:
    """As a spreadsheet shows it, with a unit that tells it from a time of day."""
    minutes, seconds = divmod(abs(span).total_seconds(), 60)
    clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").removesuffix(".")
    return f"{'-' * (span < timedelta(0))}{clock} h"


def as_typed(text: str) -> str:
    return re.sub(STORED, r"\1", text)


def is_value(text: str) -> bool:
    """Whether a cell holds a number, a date or a time."""
    return len(text) < 60 and _VALUE.fullmatch(text) is not None
