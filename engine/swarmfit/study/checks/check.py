"""Something about a table that could flatter a score, and the one change that deals with it."""

from dataclasses import dataclass
from typing import Any, Literal

from swarmfit.study.spec import DataSettings

# The first three start switched off. An exact formula stays on, since it may be what the user wants learned.
Kind = Literal["idle", "leak", "target", "formula", "time"]


@dataclass(frozen=True)
class Check:
    kind: Kind
    columns: tuple[str, ...]  # for "time", the column that holds it, if one does
    reason: str

    def is_heeded(self, data: DataSettings) -> bool:
        return data.validation == "time" if self.kind == "time" else not set(self.columns) & set(data.inputs)

    def note(self, data: DataSettings) -> str:
        heeded, it = self.is_heeded(data), "They are" if len(self.columns) > 1 else "It is"
        if self.kind == "time":
            shuffled = "Rows are shuffled all the same, which flatters the scores for later rows."
            return f"{self.reason} {'Models are tested in time order, on later rows.' if heeded else shuffled}"
        if heeded:
            return f"{self.reason} {it} switched off."
        risk = (
            "which may add only noise" if self.kind == "idle" else "so the scores hold only if that is known in advance"
        )
        return f"{self.reason} {it} switched on, {risk}."

    def toggle(self, data: DataSettings) -> tuple[str, dict[str, Any]]:
        """A label, and the changes that heed this check or, if it is heeded, overrule it."""
        heeded = self.is_heeded(data)
        if self.kind == "time":
            if heeded:
                return "Shuffle instead", {"validation": "random"}
            return "Use time order", {"validation": "time", "time_column": next(iter(self.columns), None)}
        if heeded:
            return "Switch on", {"inputs": (*data.inputs, *self.columns)}
        return "Switch off", {"inputs": tuple(name for name in data.inputs if name not in self.columns)}
