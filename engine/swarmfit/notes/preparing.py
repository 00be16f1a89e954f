"""Notes on a table's columns and rows."""

from swarmfit.notes.wording import Wording

WORDINGS: dict[str, Wording] = {}
