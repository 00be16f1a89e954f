"""Notes on a fit."""

from swarmfit.notes.wording import Wording

WORDINGS: dict[str, Wording] = {}
