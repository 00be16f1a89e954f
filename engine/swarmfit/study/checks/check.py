"""Something about a table that could flatter a score, and the one change that deals with it."""

from dataclasses import dataclass
from typing import Any, Literal

from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import Note, note

# The first three start switched off. An exact formula stays on, since it may be what the user wants learned.
Kind = Literal["idle", "leak", "target", "formula", "time"]


@dataclass(frozen=True)
class Check:
    kind: Kind
    columns: tuple[str, ...]  # for "time", the column that holds it, if one does
    reason: Note

    def is_heeded(self, data: DataSettings) -> bool:
        return data.validation == "time" if self.kind == "time" else not set(self.columns) & set(data.inputs)

    def note(self, data: DataSettings) -> Note:
        if self.kind == "time":
            return note("in_time_order" if self.is_heeded(data) else "shuffled", note=self.reason)
        outcome = "switched_off" if self.is_heeded(data) else "idle_on" if self.kind == "idle" else "leak_on"
        return note(outcome, note=self.reason, columns=len(self.columns))

    def toggle(self, data: DataSettings) -> dict[str, Any]:
        """The changes that heed this check or, if it is heeded, overrule it."""
        if self.kind == "time":
            in_order = {"validation": "time", "time_column": next(iter(self.columns), None)}
            return {"validation": "random"} if self.is_heeded(data) else in_order
        if self.is_heeded(data):
            return {"inputs": (*data.inputs, *self.columns)}
        return {"inputs": tuple(name for name in data.inputs if name not in self.columns)}
