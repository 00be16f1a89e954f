"""The unit at the end of a column's name, as in 'Strength (MPa)'."""

import re

_BRACKETED = re.compile(r"[(\[]([^()\[\],]{1,12})(?:,[^()\[\]]*)?[)\]]\s*$")
# Brackets also hold labels: an abbreviation, an age or a year, a word for how the value was got.
_LABEL = re.compile(
    r"[A-Z]{2,}|\d+|\d+[ -]?(d|h|days?)|-|(?i:mean|avg|average|max|total|log|log10|ln|raw|true|actual|measured|"
    r"observed|target|output|test|train|lab|y)"
)
_UNIT_IN_CAPITALS = re.compile(r"[KMG](W|WH|J|V|N|PA|B)|PP[MB]|PSI|RPM|MPG|NTU|USD|EUR|GBP|CNY|JPY|HV|HB|HRC")


def unit_of(name: str) -> str:
    """Empty where there is none. A number without its unit misleads less than one with a wrong unit."""
    found = _BRACKETED.search(name)
    words = found[1].strip() if found else ""
    return "" if _LABEL.fullmatch(words) and not _UNIT_IN_CAPITALS.fullmatch(words) else words
