"""A study that has no table yet: its inputs as they were typed, and its target's name."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from swarmfit.data.cells import kind_of
from swarmfit.errors import InputError
from swarmfit.use.design.goal import Goal

COLUMNS = {"Input": "str", "Lowest": "float", "Highest": "float", "Step": "float", "Or levels": "str"}


@dataclass(frozen=True)
class FirstPlan:
    rows: tuple[dict[str, Any], ...] = field(default_factory=tuple)  # with no empty cell
    target: str = "Result"
    total: float | None = None  # of the numbers, for a mixture
    runs: int = 10

    @property
    def goal(self) -> Goal:
        """Raises InputError while the rows cannot be used."""
        rows = {str(row["Input"]).strip(): row for row in self.rows if row.get("Input")}
        if len(rows) < sum(bool(row.get("Input")) for row in self.rows) or self.target in rows:
            raise InputError("A name is used twice.")
        levels = {name: row["Or levels"].split(",") for name, row in rows.items() if row.get("Or levels")}
        numbers = {name: row for name, row in rows.items() if name not in levels}
        mixture = [(dict.fromkeys(numbers, 1), self.total, self.total)] if numbers and self.total is not None else []
        return Goal.checked(
            {
                "bounds": {name: (row.get("Lowest"), row.get("Highest")) for name, row in numbers.items()},
                "steps": {name: row["Step"] for name, row in numbers.items() if row.get("Step")},
                "allowed": {name: [level.strip() for level in own if level.strip()] for name, own in levels.items()},
                "constraints": mixture,
            }
        )

    def is_filled_in(self, table: pd.DataFrame) -> bool:
        """Whether this table grew from the plan's run sheet, and so should have its limits."""
        try:
            goal = self.goal
        except InputError:
            return False
        names = {*goal.bounds, *goal.allowed, self.target}
        return len(names) > 1 and names <= set(table.columns) and kind_of(table[self.target]) == "number"
