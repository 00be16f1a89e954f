"""What a user chose for a table, kept apart from what the checks suggest. A suggestion fills only the rest."""

from dataclasses import dataclass, field, replace
from typing import Any

from swarmfit.fitted.roles import DataSettings

# These make sense only together, so choosing one chooses them all.
SPLIT = ("validation", "group_by", "blocks", "time_column")


@dataclass(frozen=True)
class Choices:
    fields: dict[str, Any] = field(default_factory=dict)  # of DataSettings, other than the target and the inputs
    off: frozenset[str] = frozenset()
    # A target and an input that overrules a check. For another target, that input might be a leak.
    on: frozenset[tuple[str, str]] = frozenset()

    def after(self, before: DataSettings, now: DataSettings, suggested: DataSettings) -> "Choices":
        """With whatever differs between two settings for one target."""
        changed = {name for name, value in now if value != getattr(before, name)} - {"target", "inputs"}
        changed |= set(SPLIT) if changed & set(SPLIT) else set()
        added, removed = set(now.inputs) - set(before.inputs), set(before.inputs) - set(now.inputs)
        on = self.on - {(now.target, name) for name in removed}
        return replace(
            self,
            fields=self.fields | {name: getattr(now, name) for name in changed},
            off=self.off - added | removed & set(suggested.inputs),
            on=on | {(now.target, name) for name in added - set(suggested.inputs)},
        )

    def over(self, suggested: DataSettings, columns: list[str]) -> DataSettings:
        """A choice that names the target waits until there is another."""
        target, fields = suggested.target, dict(self.fields)
        if target in (fields.get("time_column"), *fields.get("group_by", ())):
            fields = {name: value for name, value in fields.items() if name not in SPLIT}
        if fields.get("blocks") and suggested.blocks:  # they are row numbers, so they follow the table
            fields["blocks"] = suggested.blocks
        for name in ("other_targets", "categories", "blank_is_zero"):
            if fields.get(name):
                fields[name] = [column for column in fields[name] if column != target]
        wanted = set(suggested.inputs) - self.off | {name for own, name in self.on if own == target}
        inputs = [name for name in columns if name in wanted and name not in fields.get("other_targets", ())]
        return suggested.changed(inputs=inputs, **fields)
