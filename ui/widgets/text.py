"""Streamlit reads Markdown nearly everywhere, so whatever may hold a user's words passes through here."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, icons, emoji and arrows are found after escapes are undone. An invisible joiner breaks them up.
_TRIGGERS = re.compile(r":(?=\S)|@|(?<=www)\.|-(?=[->])|[<>~](?=[-=])", re.IGNORECASE)
# The reader's options, as the Data screen labels them.
READING_LABELS = {
    "sheet": "Sheet or matrix",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "day_first": "Dates",
    "transpose": "Measurements are in",
    "header_row": "Row with the names",
}
_OPTION = re.compile(rf"\b((?:[Ss]et(?: another)?|fit|or) )({'|'.join(READING_LABELS)})\b")


def plain(value: object) -> str:
    unlinked = _TRIGGERS.sub("\\g<0>\u2060", " ".join(str(value).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unlinked)


def advice(message: str) -> str:
    """A note or a refusal, with any option that it names called as its control is."""
    return plain(_OPTION.sub(lambda found: f"{found[1]}“{READING_LABELS[found[2]]}”", message))
