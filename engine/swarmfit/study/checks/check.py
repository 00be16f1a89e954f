"""Something about a table that could flatter a score, and the one change that deals with it."""

from dataclasses import dataclass
from typing import Any, Literal

from swarmfit.fitted.roles import DataSettings
from swarmfit.notes import Note, note

# The first three start switched off. A "doubt" stays on, as does a "formula", which may be the law that is sought.
Kind = Literal["idle", "leak", "target", "doubt", "formula", "errors", "time", "groups"]


@dataclass(frozen=True)
class Check:
    kind: Kind
    columns: tuple[str, ...]  # for "time" and "groups", those that hold them, if any do
    reason: Note
    errors: tuple[float, float] | None = None  # a quick model's RMSE with the columns, and without
    blocks: tuple[int, ...] = ()  # for groups that no column makes

    @property
    def is_about_rows(self) -> bool:
        return self.kind in ("time", "groups")

    @property
    def starts_heeded(self) -> bool:
        return self.kind not in ("doubt", "formula")

    def is_heeded(self, data: DataSettings) -> bool:
        if self.is_about_rows:
            return data.validation in (self.kind, "time")
        if self.kind == "errors":
            return data.error_column in self.columns
        return not set(self.columns) & set(data.inputs)

    def note(self, data: DataSettings) -> Note:
        if self.is_about_rows:
            heeded = "in_time_order" if data.validation == "time" else "by_groups"
            ignored = "shuffled" if self.kind == "time" else "groups_shuffled"
            return note(heeded if self.is_heeded(data) else ignored, note=self.reason)
        if self.kind == "errors":
            return note("as_errors" if self.is_heeded(data) else "not_as_errors", note=self.reason)
        outcome = "switched_off" if self.is_heeded(data) else "idle_on" if self.kind == "idle" else "leak_on"
        return note(outcome, note=self.reason, columns=len(self.columns))

    def question(self, data: DataSettings) -> Note | None:
        """What only the user can say."""
        if self.errors is None:
            return None
        return note(
            "known_before", columns=self.columns, target=data.target, known=self.errors[0], unknown=self.errors[1]
        )

    def toggle(self, data: DataSettings) -> dict[str, Any]:
        """The changes that heed this check or, if it is heeded, overrule it."""
        if self.is_about_rows and self.is_heeded(data):
            return {"validation": "random"}
        if self.kind == "time":
            return {"validation": "time", "time_column": next(iter(self.columns), None)}
        if self.kind == "groups":
            return {"validation": "groups", "group_by": self.columns, "blocks": self.blocks}
        if self.kind == "errors":
            return data.stating_errors({data.target: None if self.is_heeded(data) else self.columns[0]})
        if self.is_heeded(data):
            return {"inputs": (*data.inputs, *self.columns)}
        return {"inputs": tuple(name for name in data.inputs if name not in self.columns)}
