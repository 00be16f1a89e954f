"""Whatever was dropped, filled, guessed or doubted. A note is an id and its values until it is shown.

Files store kinds and the names of their values, so those never change. The wording can.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from swarmfit.notes import designing, fitting, preparing, reading, series
from swarmfit.notes.wording import Weight, Wording, fill

WORDINGS: dict[str, Wording] = (
    reading.WORDINGS | preparing.WORDINGS | fitting.WORDINGS | designing.WORDINGS | series.WORDINGS
)


class Note(NamedTuple):
    kind: str
    values: dict[str, Any]  # only what JSON can hold, and under "note" another note
    weight: int

    def __str__(self) -> str:
        inner = {"note": Note(*self.values["note"])} if "note" in self.values else {}
        return fill(WORDINGS[self.kind].one, self.values | inner)


def note(kind: str, /, **values: Any) -> Note:
    """One that passes on another note weighs at least as much as that."""
    values = {name: _plain(value) for name, value in values.items()}
    return Note(kind, values, max(WORDINGS[kind].weight, values["note"].weight if "note" in values else Weight.DETAIL))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value) if type(value) is tuple else value


def sentences(notes: Iterable[Note]) -> list[str]:
    """The grave ones first. Several of a kind become one sentence, where the kind has a wording for that."""
    groups: dict[str, dict[str, Note]] = {}
    for each in sorted(notes, key=lambda each: -each.weight):
        groups.setdefault(each.kind if WORDINGS[each.kind].several else str(each), {})[str(each)] = each
    return [_merged(*alike.values()) for alike in groups.values()]


def _merged(first: Note, *others: Note) -> str:
    if not others:
        return str(first)
    values = {name: [each.values[name] for each in (first, *others)] for name in first.values}
    return fill(WORDINGS[first.kind].several, values)
