"""Notes on how a file was read."""

from swarmfit.notes.wording import Wording

WORDINGS: dict[str, Wording] = {}
