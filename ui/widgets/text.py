"""Streamlit reads Markdown nearly everywhere, so whatever may hold a user's words passes through here."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, icons, emoji and arrows are found after escapes are undone. An invisible joiner breaks them up.
_TRIGGERS = re.compile(r":(?=\S)|@|(?<=www)\.|-(?=[->])|[<>~](?=[-=])", re.IGNORECASE)


def plain(value: object) -> str:
    unlinked = _TRIGGERS.sub("\\g<0>\u2060", " ".join(str(value).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unlinked)
